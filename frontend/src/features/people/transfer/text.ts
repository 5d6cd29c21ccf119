import { defineText } from '@/i18n/define'

export const { useText, text } = defineText('transfer', {
  transferMeetings: ['转交会议', 'Transfer meetings'],
  about: [
    '{{name}} 已停用，其会议无法开始。转交后，会议由新的主持人主持，参会人会收到更新。个人会议室和录制不转交。',
    '{{name}} is disabled, so their meetings do not open. The new host takes them over, and invitees get an update. The personal room and recordings stay.',
  ],
  newHost: ['新的主持人', 'New host'],
  transfer: ['转交', 'Transfer'],
  transferred: ['已转交 {{count}} 个会议', '{{count}} meetings transferred', 'One meeting transferred'],
  nothingToTransfer: ['{{name}} 没有可转交的会议', '{{name}} has no meetings to transfer'],
})
