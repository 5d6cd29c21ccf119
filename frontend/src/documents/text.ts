import { defineText } from '@/i18n/define'

export const { text } = defineText('sharedDocument', {
  tooLarge: [
    '本次添加的内容太大，未能保存。请分几次添加',
    'That is too large to save at once. Add it in smaller pieces',
  ],
})
