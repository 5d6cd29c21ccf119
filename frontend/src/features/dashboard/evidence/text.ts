import { defineText } from '@/i18n/define'

export const { useText } = defineText('evidence', {
  verify: ['校验完整性', 'Verify'],
  verifyTitle: ['校验审计日志', 'Verify the audit log'],
  verifying: ['正在逐条校验…', 'Checking every entry…'],
  intact: ['审计日志完整', 'The audit log is intact'],
  checked: [
    '已校验 {{entries}} 条。哈希链始于第 {{oldest}} 条（{{since}}）。',
    'Entries checked: {{entries}}. The chain starts with entry {{oldest}}, of {{since}}.',
  ],
  broken: ['审计日志未通过校验', 'The audit log fails verification'],
  brokenAdvice: [
    '请立即保存一份数据目录的副本，并与备份或 Syslog 服务器上的日志比对。',
    'Keep a copy of the data folder now, and compare it with a backup or with the syslog receiver.',
  ],
  checkpoint: ['当前校验点', 'Newest checkpoint'],
  checkpointAbout: [
    '请保存在本服务器之外。即使有人改写了整个数据库，日后也能凭它发现。',
    'Keep it somewhere other than this server. With it you can tell later if somebody has rewritten the whole database.',
  ],
  earlier: ['比对以前的校验点', 'Compare with an earlier checkpoint'],
  earlierExample: ['编号:哈希值', 'number:hash'],
  compare: ['比对', 'Compare'],
  matches: ['与该校验点一致，此前的日志未被改写。', 'It matches: nothing up to that checkpoint has been rewritten.'],
  tooOld: [
    '该校验点早于日志的起点，无法比对。',
    'That checkpoint is from before the log starts, so it cannot be compared.',
  ],

  holds: ['法律保全', 'Legal holds'],
  holdsAbout: [
    '保全期间，相关的参会记录、录制、转写、会议资料、投票、问答和审计日志不会到期删除，也不能被清除。仅所有者可以解除。',
    'While a hold lasts, the attendance, recordings, transcripts, materials, polls, questions and audit entries that it covers do not expire and cannot be erased. Only the owner lifts one.',
  ],
  place: ['设置保全', 'Place a hold'],
  placed: ['已设置保全', 'The hold is in force'],
  searchHolds: ['搜索会议、人员或事由', 'Search meetings, people or reasons'],
  noHolds: ['暂无法律保全', 'No legal holds'],
  noHoldsAdvice: [
    '遇到诉讼或调查时，可对会议或人员设置保全。',
    'Place one on a meeting or a person when there is a dispute or an inquiry.',
  ],
  subject: ['保全对象', 'What is held'],
  meeting: ['会议', 'Meeting'],
  person: ['人员', 'Person'],
  number: ['会议号', 'Meeting number'],
  numberAbout: ['包括使用该会议号的每一场会议。', 'Every date on which it has met or will meet is covered.'],
  personAbout: [
    '包括其参会记录、录制，以及其参加过的会议所留存的内容。保全期间不能删除该用户。',
    'Their attendance and recordings are covered, and what is kept of the meetings they were in. They cannot be deleted meanwhile.',
  ],
  reason: ['事由', 'Reason'],
  placedBy: ['设置人', 'Placed by'],
  placedAt: ['设置时间', 'Placed'],
  actions: ['操作', 'Actions'],
  lift: ['解除', 'Lift'],
  liftTitle: ['解除法律保全', 'Lift the hold'],
  liftAbout: [
    '解除对“{{name}}”的保全后，已过保留期限且不在其他保全中的内容将很快被永久删除。',
    'When the hold on “{{name}}” is lifted, whatever is past its retention and under no other hold will soon be deleted for good.',
  ],
  lifted: ['已解除保全', 'The hold has been lifted'],
})
