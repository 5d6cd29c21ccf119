import { defineText } from '@/i18n/define'

export const { useText } = defineText('departments', {
  departments: ['部门管理', 'Departments'],
  about: [
    '每个企业有自己的部门，不属于企业的用户使用账户本身的部门。也可以通过导入或同步自动建立。',
    'Each enterprise has its own tree, and users in no enterprise have the account’s. An import or a sync can build them too.',
  ],
  whichTree: ['企业', 'Enterprise'],
  allTrees: ['全部企业', 'All enterprises'],
  name: ['部门名称', 'Department name'],
  add: ['添加部门', 'Add department'],
  addChild: ['添加下级部门', 'Add one beneath'],
  addUnder: ['在“{{name}}”下添加部门', 'Add a department under “{{name}}”'],
  rename: ['重命名', 'Rename'],
  move: ['移动', 'Move'],
  target_move: ['将“{{name}}”移到', 'Move “{{name}}” under'],
  about_move: ['它的成员和下级部门会一起移动。', 'Its people and the departments beneath it move with it.'],
  none_move: ['最上级', 'The top of the tree'],
  merge: ['合并', 'Merge'],
  target_merge: ['将“{{name}}”并入', 'Merge “{{name}}” into'],
  about_merge: [
    '“{{name}}”将不再存在，无法撤销。它的成员、下级部门、会议邀请和分享的录制都转给所选部门。',
    '“{{name}}” will be gone for good. Its people, subdepartments, invitations and shared recordings pass to the one you choose.',
  ],
  none_merge: ['选择部门', 'Choose a department'],
  deleteAbout: [
    '将删除“{{name}}”。它的成员和下级部门会移到上一级，发给它的会议邀请和分享随之失效。',
    '“{{name}}” will be deleted. Its people and subdepartments move up a level, and invitations and sharing with it end.',
  ],
  deleteTopAbout: [
    '将删除“{{name}}”。它的成员会保留，下级部门成为最上级，发给它的会议邀请和分享随之失效。',
    '“{{name}}” will be deleted. Its people stay, its subdepartments move to the top, and invitations and sharing with it end.',
  ],
})
