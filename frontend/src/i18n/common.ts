import { defineText } from './define'

export const { useText: useCommon, text: common } = defineText('common', {
  product: ['会议俱乐部', 'MeetClub'],
  ok: ['确定', 'OK'],
  cancel: ['取消', 'Cancel'],
  close: ['关闭', 'Close'],
  retry: ['重试', 'Try again'],
  loading: ['加载中', 'Loading'],
  copied: ['已复制', 'Copied'],
  copyFailed: ['无法复制，请手动选择文字', 'Could not copy; please select the text by hand'],
  home: ['返回首页', 'Back to home'],
  language: ['语言', 'Language'],
  illegalInput: ['输入的数据不合法', 'Illegal input'],
  showPassword: ['显示或隐藏密码', 'Show or hide'],

  prompt: ['提示', 'Prompt'],
  systemError: ['系统出错', 'System error'],
  pageExpired: ['当前页面已失效，请重新登录', 'The current page has expired, please log in again'],
  aborted: ['请求已取消', 'Request aborted'],
  networkError: ['网络错误', 'Network Error'],
  timeout: ['请求超时（{{ms}} 毫秒）', 'timeout of {{ms}} ms exceeded'],
  failedWithStatus: ['请求失败，状态码 {{status}}', 'Request failed with status code {{status}}'],

  joinMeeting: ['加入会议', 'Join a meeting'],
  numberOrLink: ['会议号或入会链接', 'Meeting number or link'],
  numberRequired: ['请输入会议号', 'Please input meeting number'],
  numberWrong: ['会议号参数错误', 'The meeting number parameter is wrong'],
  next: ['下一步', 'Continue'],
})
