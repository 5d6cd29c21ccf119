import { defineText } from '@/i18n/define'

export const { useText } = defineText('ownData', {
  title: ['我的数据', 'Your data'],
  about: [
    '下载本系统保存的您的个人资料、会议、参会记录、录制列表、发言、聊天和操作日志。',
    'Download what is stored about you: your profile, meetings, attendance, list of recordings, transcript lines, chat and audit entries.',
  ],
})
