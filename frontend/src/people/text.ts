import { defineText } from '@/i18n/define'

export const { useText, text } = defineText('people', {
  role_0: ['所有者', 'Owner'],
  role_1: ['管理员', 'Administrator'],
  role_10: ['企业管理员', 'Enterprise administrator'],
  role_2: ['成员', 'Member'],
  type_1: ['基本', 'Basic'],
  type_2: ['授权', 'Licensed'],
  type_3: ['本地部署', 'On-premises'],
  group: ['企业', 'Enterprise'],
  noGroup: ['未加入企业', 'No enterprise'],
  nobody: ['没有匹配的结果', 'Nothing matches'],
  seatsUsed: ['已用 {{used}}', '{{used}} in use'],
  seatsFree: ['剩余 {{free}} 个席位', '{{free}} available'],
  unlimited: ['席位不限', 'No limit'],
})
