import { defineText } from '@/i18n/define'

export const { useText, text } = defineText('app', {
  meeting: ['会议', 'Meeting'],
  profile: ['个人资料', 'Profile'],
  settings: ['个人设置', 'Settings'],
  dashboard: ['首页', 'Home'],
  users: ['用户管理', 'Users'],
  groups: ['企业管理', 'Enterprises'],
  groupUsers: ['企业用户', 'Enterprise users'],
  groupSetting: ['企业设置', 'Enterprise settings'],
  accountSetting: ['账户设置', 'Account settings'],
  audit: ['审计日志', 'Audit log'],
  systemSettings: ['系统设置', 'System settings'],
  register: ['注册', 'Register'],

  administration: ['管理', 'Administration'],
  more: ['更多', 'More'],
  sideNavigation: ['侧边导航', 'Sidebar'],
  topNavigation: ['顶部导航', 'Top navigation'],
  openPages: ['已打开的页面', 'Open pages'],
  closePage: ['关闭“{{name}}”', 'Close {{name}}'],
  toggleSidebar: ['展开或收起菜单', 'Open or close the menu'],
  account: ['账号菜单', 'Account menu'],
  settingsPanel: ['外观设置', 'Appearance'],

  title_401: ['您没有访问此页面的权限', 'You may not open this page'],
  advice_401: ['如有需要，请联系管理员为您开通。', 'If you need it, ask an administrator.'],
  title_404: ['页面不存在', 'There is no such page'],
  advice_404: ['请检查地址是否正确。', 'Please check the address.'],
  broken: ['页面加载失败', 'This page could not be loaded'],
})
