import { defineText } from '@/i18n/define'

export const { useText } = defineText('materials', {
  materials: ['会议资料', 'Materials'],
  about: [
    '您主持或参加过的会议留下的笔记、白板和聊天',
    'Notes, whiteboards and chat from meetings that you hosted or attended',
  ],
  search: ['搜索会议主题', 'Search by topic'],
  nothingYet: ['还没有会议资料', 'No materials yet'],
  nothingYetAdvice: [
    '在会议中打开“笔记”或“白板”，会后就能在这里找到。会前也可以从会议的菜单里先写笔记。',
    'Open Notes or Whiteboard in a meeting, and find them here afterwards. A meeting’s menu lets you start its notes beforehand.',
  ],
  upcoming: ['未召开', 'Not held yet'],
  confidential: ['保密会议，不能导出', 'Confidential, so nothing can be exported'],
  all: ['全部资料', 'All materials'],
  meetingPage: ['会议回顾', 'Recap'],
  deleteQuestion: [
    '“{{topic}}”（{{date}}）的笔记、白板和聊天记录将对所有人删除，无法恢复。',
    'The notes, whiteboards and chat of “{{topic}}” ({{date}}) will be deleted for everyone, for good.',
  ],
})
