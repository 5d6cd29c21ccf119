import { defineText } from '@/i18n/define'

export const { useText, text } = defineText('session', {
  signedOut: ['已退出登录', 'Logout successful'],
  captcha: ['图片验证码', 'Digits in the picture'],
  anotherCaptcha: ['换一张', 'Show another picture'],
  sendCode: ['获取验证码', 'Send a code'],
  resendIn: ['{{seconds}} 秒后重发', 'Again in {{seconds}} s'],
})
