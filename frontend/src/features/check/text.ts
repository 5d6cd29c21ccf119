import { defineText } from '@/i18n/define'

export const { useText } = defineText('check', {
  title: ['检测设备和网络', 'Test devices and network'],
  devices: ['摄像头、麦克风和扬声器', 'Camera, microphone and speaker'],
  devicesAbout: [
    '您应能看到自己；说话时音量条会跳动。',
    'You should see yourself, and the bar should move when you speak.',
  ],
  needsHttps: [
    '浏览器只允许 HTTPS 页面使用摄像头和麦克风。',
    'Browsers give the camera and the microphone only to HTTPS pages.',
  ],
  play: ['播放测试音', 'Play a test sound'],
  network: ['网络', 'Network'],
  again: ['重新检测', 'Test again'],
  noWebRtc: [
    '此浏览器不支持音视频通话，请换用新版 Chrome、Edge、Firefox 或 Safari。',
    'This browser cannot make calls. Use a recent Chrome, Edge, Firefox or Safari.',
  ],
  path_udp: ['UDP 直连', 'Direct, over UDP'],
  path_tcp: ['TCP 直连', 'Direct, over TCP'],
  path_relay: ['TURN 中继', 'Through the TURN relay'],
  result_open: ['通畅', 'Works'],
  result_closed: ['不通', 'Blocked'],
  result_off: ['未启用', 'Not offered'],
  result_spare: ['未检测', 'Not tried'],
  about_spare: ['{{port}} · 仅在 UDP 不通时使用', '{{port}} · used only where UDP is blocked'],
  about_open: ['{{port}} · 往返 {{delayMs}} 毫秒', '{{port}} · {{delayMs}} ms round trip'],
  about_closed: ['需要放行到服务器的 {{port}}', 'Open {{port}} to the server'],
  about_off: ['服务器没有提供这种方式', 'The server does not offer this path'],
  noSignalling: ['WebSocket 不通，请检查反向代理', 'The WebSocket does not get through; check the reverse proxy'],
  verdict_best: ['网络良好，可以正常开会。', 'Your network is ready for meetings.'],
  verdict_fallback: [
    '可以开会。放行 UDP 后，网络不稳时会更流畅。',
    'Meetings will work. With UDP open they would be smoother on a busy network.',
  ],
  verdict_none: [
    '在这个网络中将没有声音和画面。请把此页面发给网络管理员。',
    'There will be no sound or picture on this network. Show this page to whoever runs it.',
  ],
})
