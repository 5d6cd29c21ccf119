import { defineText } from '@/i18n/define'

export const { useText, text } = defineText('app', {
  meeting: ['会议', 'Meeting'],

  administration: ['管理', 'Administration'],
  more: ['更多', 'More'],
  sideNavigation: ['侧边导航', 'Sidebar'],
  topNavigation: ['顶部导航', 'Top navigation'],
  openPages: ['已打开的页面', 'Open pages'],
  closePage: ['关闭“{{name}}”', 'Close {{name}}'],
  toggleSidebar: ['展开或收起菜单', 'Open or close the menu'],
  account: ['账号菜单', 'Account menu'],
  signOut: ['退出登录', 'Sign out'],
  theme: ['主题', 'Theme'],
  theme_light: ['浅色', 'Light'],
  theme_dark: ['深色', 'Dark'],
  theme_night: ['夜间', 'Night'],
  theme_system: ['跟随系统', 'Sync with system'],

  title_401: ['您没有访问此页面的权限', 'You may not open this page'],
  advice_401: ['如有需要，请联系管理员为您开通。', 'If you need it, ask an administrator.'],
  title_404: ['页面不存在', 'There is no such page'],
  advice_404: ['请检查地址是否正确。', 'Please check the address.'],
  broken: ['页面加载失败', 'This page could not be loaded'],
})
