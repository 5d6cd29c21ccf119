import { defineText } from '@/i18n/define'

export const { useText } = defineText('privacy', {
  exportData: ['导出个人数据', 'Export personal data'],
  erase: ['同时清除个人数据', 'Also erase their personal data'],
  eraseAbout: [
    '从参会记录、转写、留存的聊天、投票和问答中去除其身份信息，并删除其报名信息和未转交的录制。此操作不可恢复。',
    'Takes their identity out of attendance, transcripts, kept chat, polls and questions, and deletes their registrations and any recordings that are not handed over. This cannot be undone.',
  ],
  eraseKeeps: [
    '以下内容仍会保留：审计日志、法律保全中的内容、已有的备份、其发言和留言的文字（不再署名），以及他人录制中的声音、画面和姓名。',
    'These stay: the audit log, anything under a legal hold, existing backups, the words they said or wrote (without their name), and their voice, picture and name in other people’s recordings.',
  ],
  eraseAction: ['删除并清除', 'Delete and erase'],
  heldTitle: ['部分数据未清除', 'Some data was kept'],
  held: [
    '用户已删除。有 {{count}} 项记录处于法律保全中，已原样保留。',
    'The deletion is done. {{count}} records are under a legal hold, and were kept as they are.',
    'The deletion is done. One record is under a legal hold, and was kept as it is.',
  ],
})
