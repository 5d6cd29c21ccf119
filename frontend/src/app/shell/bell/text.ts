import { defineText } from '@/i18n/define'

export const { useText } = defineText('bell', {
  notices: ['通知', 'Notices'],
  noticesUnread: ['通知，{{count}} 条未读', 'Notices, {{count}} unread'],
  received: ['{{when}} 收到', 'Received {{when}}'],
  markRead: ['标为已读', 'Mark as read'],
  markAllRead: ['全部已读', 'Mark all as read'],
  noNotices: ['暂无通知', 'No notices'],
  noNoticesAdvice: [
    '会议邀请、变更、未接呼叫和录制动态会在这里保留 30 天。',
    'Invitations, changes, missed calls and recordings are kept here for 30 days.',
  ],
})
