import { defineText } from '@/i18n/define'

export const { useText } = defineText('backups', {
  scheduled: ['定时备份', 'Back up on a schedule'],
  next: ['下次备份：{{when}}', 'Next backup: {{when}}'],
  frequency: ['频率', 'How often'],
  every_sixHours: ['每 6 小时', 'Every 6 hours'],
  every_twelveHours: ['每 12 小时', 'Every 12 hours'],
  every_daily: ['每天', 'Daily'],
  every_weekly: ['每周', 'Weekly'],
  weekday: ['日期', 'Day'],
  time: ['开始时间', 'Starting at'],
  badTime: ['请输入 03:00 这样的时间', 'Enter a time such as 03:00'],
  keep: ['保留份数', 'Backups to keep'],
  keepAbout: ['每次备份成功后，删除超出份数的旧备份。', 'Older ones are deleted after each good backup.'],
  badKeep: ['可保留 1 到 {{max}} 份', 'Keep 1 to {{max}} backups'],
  recordings: ['包含云录制', 'Include cloud recordings'],
  recordingsAbout: ['每份备份都包含全部录制，占用空间较大。', 'Each backup then holds all of them, and can be large.'],

  folder: ['保存位置', 'Folder'],
  sameDisk: [
    '备份与数据在同一块磁盘上，磁盘损坏时会一起丢失。请用启动参数 --backup-folder 指定其他磁盘上的目录。',
    'The backups are on the same disk as the data, and would be lost with it. Start the server with --backup-folder to put them on another.',
  ],

  encryption: ['备份加密', 'Encryption'],
  encryptedTo: ['新的备份将用下面的公钥加密。', 'New backups are encrypted to this public key.'],
  notEncrypted: [
    '未加密。拿到备份文件的人可以读取全部数据。',
    'Off. Anyone who gets a backup’s file can read all the data.',
  ],
  ownerOnly: ['仅所有者可以修改公钥。', 'Only the owner can change the key.'],
  setKey: ['设置公钥', 'Set a key'],
  changeKey: ['更换公钥', 'Change the key'],
  publicKey: ['age 公钥', 'age public key'],
  makeKey: [
    '在自己的电脑上运行下面的命令，把输出的公钥粘贴到这里。请妥善保管生成的私钥文件，不要放在服务器上；私钥丢失后，备份将无法恢复。',
    'Run this on your own computer, and paste the public key that it prints. Keep the file safe, and off the server: without it, no backup can be restored.',
  ],
  privateKey: [
    '这是私钥，请填写以 age1 开头的公钥',
    'That is the private key. Enter the public one, which starts with age1',
  ],
  stopEncrypting: ['关闭加密', 'Stop encrypting'],
  stopEncryptingAbout: [
    '之后的备份将不再加密。已有的备份仍需原来的私钥才能恢复。',
    'New backups will not be encrypted. The earlier ones still need their private key.',
  ],

  history: ['备份记录', 'Recent backups'],
  historyAbout: [
    '每份备份都经过试恢复。备份只能在服务器上取用，不提供下载。',
    'Each one is restored on trial. They can be taken only from the server itself.',
  ],
  backUpNow: ['立即备份', 'Back up now'],
  backingUp: ['正在备份并试恢复…', 'Backing up, and restoring on trial…'],
  noBackups: [
    '还没有备份。可以开启定时备份，或立即备份一次。',
    'There are none yet. Turn the schedule on, or back up now.',
  ],
  manual: ['手动', 'Manual'],
  automatic: ['定时', 'Scheduled'],
  encrypted: ['已加密', 'Encrypted'],
  plain: ['未加密', 'Not encrypted'],
  withRecordings: ['含云录制', 'With recordings'],
  restores: ['试恢复通过', 'Restores'],
  failed: ['失败', 'Failed'],
  missing: ['文件已不在目录中', 'No longer in the folder'],
})
