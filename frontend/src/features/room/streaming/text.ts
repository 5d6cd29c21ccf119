import { defineText } from '@/i18n/define'

export const { useText, text } = defineText('streaming', {
  title: ['直播推流', 'Live stream'],
  about: [
    '将主会场的画面和声音推送到直播平台，所有参会人都会看到直播提示。分组讨论不会直播。',
    'Sends the main room’s picture and sound to a streaming platform. Everyone in the meeting is told. Breakout rooms are never sent.',
  ],
  address: ['推流地址', 'Server address'],
  addressAbout: ['如需其他地址，请联系管理员添加。', 'Ask an administrator to add another address.'],
  key: ['推流密钥', 'Stream key'],
  keyAbout: [
    '即直播平台提供的推流码，不会保存，也不会再次显示。',
    'Copy it from the platform. It is not saved, and not shown again.',
  ],
  keyNeeded: ['请填写推流密钥', 'Enter the stream key'],
  start: ['开始直播', 'Go live'],
  stop: ['停止直播', 'Stop streaming'],
  dismiss: ['不再提示', 'Dismiss'],
  onlyHost: ['只有主持人可以开始直播。', 'Only the host can start a stream.'],
  afterRehearsal: [
    '彩排不会直播。正式开始网络研讨会后即可推流。',
    'A rehearsal is never streamed. You can go live once the webinar has started.',
  ],
  streamed: ['会议正在对外直播', 'This meeting is being streamed live'],
  ended: ['直播已结束', 'The live stream has ended'],

  status_connecting: ['正在连接', 'Connecting'],
  status_live: ['直播中', 'Live'],
  status_reconnecting: ['正在重连', 'Reconnecting'],
  status_failed: ['直播失败', 'Stream failed'],

  trouble_unreachable: ['服务器无法连接到该推流地址。', 'The server cannot reach that address.'],
  trouble_certificate: [
    '直播平台的证书不受信任，请联系管理员。',
    'The platform’s certificate is not trusted. Tell an administrator.',
  ],
  trouble_refused: [
    '直播平台拒绝了推流。请检查推流密钥是否正确、已过期或正在别处使用。',
    'The platform refused the stream. The key may be wrong, expired or in use elsewhere.',
  ],
  trouble_dropped: ['与直播平台的连接已中断。', 'The connection to the platform was lost.'],
  trouble_slow: [
    '到直播平台的网络较慢，观众可能会看到卡顿。会议不受影响。',
    'The connection to the platform is too slow, so its viewers may see gaps. The meeting is not affected.',
  ],
  trouble_busy: [
    '同时直播的会议数已达上限。请稍后再试，或联系管理员。',
    'The server is streaming as many meetings as it may. Try again later, or ask an administrator.',
  ],
  trouble_noFfmpeg: [
    '服务器没有可用的 ffmpeg。请联系管理员安装带有 libx264 的 ffmpeg。',
    'The server has no usable ffmpeg. Ask an administrator to install one with libx264.',
  ],
  trouble_overloaded: ['服务器负载过高，来不及处理直播画面。', 'The server is too busy to encode the stream.'],
  trouble_internal: [
    '服务器出错，管理员可在日志中查看原因。',
    'Something went wrong on the server. An administrator can find the cause in its log.',
  ],
  trouble_restarted: [
    '服务器重启，直播已中断。请重新填写推流密钥后开始。',
    'The server was restarted, which ended the stream. Enter the key again to go on.',
  ],
  trouble_confidential: [
    '会议已改为保密会议，直播已停止。',
    'The meeting has become confidential, so the stream was stopped.',
  ],
  trouble_withdrawn: [
    '管理员已不再允许该推流地址，直播已停止。',
    'An administrator has withdrawn that address, so the stream was stopped.',
  ],
})
