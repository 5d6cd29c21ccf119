import { defineText } from '@/i18n/define'

export const { useText } = defineText('usageReport', {
  title: ['用量统计', 'Usage'],
  about: [
    '统计已结束的会议，计入主持人及其所在的企业和部门。',
    'A meeting counts once it has ended, for its host and their enterprise and department.',
  ],
  incomplete: [
    '正在统计历史会议，数据尚不完整。',
    'Earlier meetings are still being counted, so these figures will grow.',
  ],
  figure_meetings: ['会议场次', 'Meetings held'],
  figure_people: ['参会人次', 'Participants'],
  figure_minutes: ['参会分钟数', 'Participant minutes'],
  figure_peak: ['最高同时在线', 'Most at once'],
  peakAt: ['峰值时间', 'Time of the peak'],
  breakdown: ['用量排行', 'Who used it'],
  by_groups: ['企业', 'Enterprise'],
  by_departments: ['部门', 'Department'],
  by_hosts: ['主持人', 'Host'],
  top: ['按参会分钟数排名的前 100 项，完整数据请导出。', 'The 100 with the most minutes. The export has them all.'],
  nothing: ['这段时间没有数据', 'Nothing in this period'],
  nothingAdvice: ['请选择其他日期，或等待会议结束。', 'Choose other days, or wait for a meeting to end.'],
  noDepartments: ['这些会议的主持人都不属于任何部门。', 'None of the hosts is in a department.'],
})
