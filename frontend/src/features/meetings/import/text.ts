import { defineText } from '@/i18n/define'

export const { useText } = defineText('calendarImport', {
  importCalendar: ['导入日历', 'Import calendar'],
  about: [
    '从 Outlook、Google 日历、Apple 日历或腾讯会议导出 .ics 文件，预览后再导入。您将成为这些会议的主持人，每个会议都有新的会议号。',
    'Export an .ics file from Outlook, Google Calendar, Apple Calendar or Tencent Meeting, and preview it here. You host the meetings that you import, and each gets a new number.',
  ],
  file: ['日历文件', 'Calendar file'],
  chooseFile: ['选择 .ics 文件，最大 10 MB', 'Choose an .ics file of up to 10 MB'],
  fileTooLarge: [
    '文件超过 10 MB，请缩短日期范围后重新导出',
    'The file is over 10 MB; please export a shorter range of dates',
  ],
  reading: ['正在读取日历…', 'Reading the calendar…'],
  noEvents: ['此文件中没有日程，请选择其他文件。', 'This file has no events. Choose another one.'],
  nothingNew: ['此文件中没有可以导入的新日程。', 'This file has nothing new that can be imported.'],
  section_suggested: ['可以导入（{{total}}）', 'Ready to import ({{total}})'],
  section_optional: ['请您确认（{{total}}）', 'For you to decide ({{total}})'],
  section_past: ['已结束（{{total}}）', 'Already over ({{total}})'],
  section_skipped: ['不会导入（{{total}}）', 'Not imported ({{total}})'],
  section_failed: ['导入失败（{{total}}）', 'Failed ({{total}})'],
  section_imported: ['已导入（{{total}}）', 'Imported ({{total}})'],
  showMore: ['显示其余日程（{{total}}）', 'Show more ({{total}})'],
  exceptions: ['{{count}} 场已调整或取消', '{{count}} dates moved or deleted', '1 date moved or deleted'],
  invitees: ['{{count}} 位受邀者', '{{count}} invitees', '1 invitee'],
  invite: ['向受邀者发送邀请', 'Send invitations'],
  inviteAbout: [
    '不发送时，同事仍能在自己的日历中看到会议，外部受邀者不会收到新链接。',
    'Without them, colleagues still see the meetings in their calendars, and outside invitees do not get the new link.',
  ],
  tooMany: ['一次最多导入 {{max}} 个会议，请减少勾选。', 'One import adds at most {{max}} meetings. Tick fewer.'],
  importChosen: ['导入 {{count}} 个会议', 'Import {{count}} meetings', 'Import 1 meeting'],
  done: ['已导入 {{count}} 个会议', '{{count}} meetings were imported', '1 meeting was imported'],
  doneAbout: [
    '原日历不受影响，之后的修改也不会同步。',
    'Your other calendar is unchanged, and later changes there are not followed.',
  ],
})
