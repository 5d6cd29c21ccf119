import { defineText } from '@/i18n/define'

export const { useText, text } = defineText('desktop', {
  welcome: ['欢迎使用会议俱乐部', 'Welcome to MeetClub'],
  typeNumber: ['输入会议号', 'Enter a meeting number'],
  connection: ['连接方式', 'Connection'],
  choose: ['选择会议在哪里举行，之后可以随时更改。', 'Choose where your meetings run. You can change this later.'],
  company: ['连接公司服务器', 'Connect to your company’s server'],
  companyAbout: ['请向管理员索取服务器地址。', 'Your administrator knows its address.'],
  address: ['服务器地址', 'Server address'],
  connect: ['连接', 'Connect'],
  here: ['在这台电脑上主持', 'Host on this computer'],
  hereAbout: [
    '无需服务器。只要本应用在运行，同一局域网的同事就能用浏览器加入。',
    'No server needed. While this app runs, colleagues on the same network join from their browsers.',
  ],
  host: ['开始主持', 'Start hosting'],
  current: ['当前', 'In use'],
  colleaguesOpen: ['同事请打开这个地址', 'Colleagues open this address'],
  noNetwork: ['这台电脑未连接网络，同事无法加入。', 'This computer is on no network, so nobody else can join.'],
  fingerprint: ['证书指纹（SHA-256）', 'Certificate fingerprint (SHA-256)'],
  trustTitle: ['信任这台服务器吗？', 'Trust this server?'],
  trustAbout: [
    '{{address}} 使用私有证书。请向管理员核对下面的指纹（服务器启动时会显示），完全一致才继续。',
    '{{address}} uses a private certificate. Go on only if this fingerprint is the one that your administrator has; the server prints it when it starts.',
  ],
  trust: ['信任并连接', 'Trust and connect'],
  stopHosting: ['停止主持', 'Stop hosting'],
  stopHostingAbout: [
    '这台电脑上的会议都会中断。数据会保留，可以再次开始主持。',
    'The meetings on this computer will be interrupted. Its data is kept for when you host again.',
  ],

  offline: ['暂时无法连接服务器', 'The server cannot be reached'],
  retrying: ['正在自动重试…', 'Trying again by itself…'],
  changeConnection: ['更改连接方式', 'Change the connection'],
  localRecordings: ['本地录制', 'Local recordings'],
  expired: ['页面已失效', 'This page has expired'],
  expiredAbout: ['请从会议俱乐部客户端重新打开。', 'Open it again from the MeetClub app.'],

  launch: ['加入会议', 'Join the meeting'],
  numberIs: ['会议号 {{number}}', 'Meeting number {{number}}'],
  launchAbout: [
    '如果客户端没有打开，说明尚未安装。用浏览器加入，功能完全相同。',
    'If nothing opens, the app is not installed. The browser can do everything in a meeting too.',
  ],
  openApp: ['在客户端中打开', 'Open in the desktop app'],
  fromBrowser: ['从浏览器加入', 'Join from the browser'],
  elsewhere: [
    '此会议在 {{server}} 上，客户端尚未连接这台服务器。',
    'This meeting is on {{server}}, which the app is not connected to.',
  ],
  connectThere: ['连接这台服务器', 'Connect to that server'],
})
