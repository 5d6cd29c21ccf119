import { defineText } from '@/i18n/define'

export const { useText, text } = defineText('session', {
  tagline: ['自己的会议俱乐部，水印守护每一场会议', 'Your own meeting club, where a watermark guards every call'],
  signedOut: ['已退出登录', 'Logout successful'],
  sessionEnded: ['登录已失效，请重新登录', 'Your session was ended. Please sign in again'],
  noUser: ['验证失败，请重新登录。', 'Verification failed, please Login again.'],
  noRoles: ['获取用户信息失败：角色不能为空', 'getUserInfo: roles must be a non-null array!'],
  leaveTitle: ['离开会议', 'Leave the meeting'],
  leaveAbout: ['继续操作将离开当前会议。', 'Going on takes you out of this meeting.'],
  passkeyKnown: ['此设备上已有您的通行密钥', 'This device already has a passkey of yours'],
  passkeyDeclined: ['未完成通行密钥验证，请重试', 'The passkey was not confirmed. Please try again'],
  passwordRule: ['{{min}} 到 128 个字符', '{{min}} to 128 characters'],
  passwordRuleWithKinds: [
    '{{min}} 到 128 个字符，包含小写字母、大写字母、数字、符号中的至少 {{kinds}} 类',
    '{{min}} to 128 characters, with at least {{kinds}} of lower case, upper case, digits and symbols',
  ],
  captcha: ['图片验证码', 'Digits in the picture'],
  anotherCaptcha: ['换一张', 'Show another picture'],
  sendCode: ['获取验证码', 'Send a code'],
  resendIn: ['{{seconds}} 秒后重发', 'Again in {{seconds}} s'],
})
