import { defineText } from '@/i18n/define'

export const { useText, text } = defineText('session', {
  signedOut: ['已退出登录', 'Logout successful'],
})
