import { defineText } from '@/i18n/define'

export const { useText, text } = defineText('auth', {
  signIn: ['登录', 'Sign in'],
  tagline: ['自己的会议俱乐部，水印守护每一场会议', 'Your own meetings club, with a watermark to guard it'],
  emailOrPhone: ['邮箱或手机号', 'E-mail or phone'],
  anyName: ['邮箱、手机号或域账号', 'E-mail, phone or directory name'],
  stay: ['保持登录', 'Stay signed in'],
  forgot: ['忘记密码？', 'Forgot password?'],
  nameRequired: ['请输入用户名', 'Please input username'],
  passwordRequired: ['请输入密码', 'Please input password'],
  loginBroke: ['登录失败，系统错误', 'Login failed, system error'],
  noAccountNeeded: ['参会无需账号', 'Guests need no account'],
  useCode: ['邮箱验证码登录', 'Use a mailed code'],
  usePassword: ['密码登录', 'Use a password'],
  sso: ['单点登录', 'Single sign-on'],
  providerRefused: ['身份提供方拒绝了登录：{{reason}}', 'The provider refused: {{reason}}'],
  secondFactor: ['两步验证', 'Two-step verification'],
  secondFactorAbout: [
    '请输入验证器应用中的 6 位数字，或一个恢复码。',
    'Enter the six digits from your authenticator app, or a recovery code.',
  ],
  backToSignIn: ['返回登录', 'Back to sign-in'],

  codeSent: ['验证码已发送，5 分钟内有效。', 'A code is on its way. It is good for 5 minutes.'],
  codeSentIfKnown: [
    '如果该账号存在，验证码已发送，5 分钟内有效。',
    'If that account exists, a code is on its way. It is good for 5 minutes.',
  ],
  register: ['注册账号', 'Register'],
  title_register: ['注册', 'Register'],
  title_reset: ['找回密码', 'Reset your password'],
  closed_register: ['此服务器未开放自助注册。', 'This server does not take registrations.'],
  closed_reset: [
    '此服务器未配置邮件或短信，无法自助找回密码。',
    'This server has no mail or SMS to send you a code with.',
  ],
  noCode: ['收不到验证码？', 'No code?'],
  askAdministrator: ['请联系您的管理员。', 'Please ask your administrator.'],
  askContact: ['请联系：{{contact}}', 'Please ask: {{contact}}'],
  ownerReset: [
    '所有者请在服务器上运行 meetclub reset-password。',
    'The owner runs meetclub reset-password on the server instead.',
  ],
  done_register: ['注册成功，请登录', 'You are registered. Please sign in'],
  done_reset: ['密码已重置，请登录', 'Your password is reset. Please sign in'],
  firstPassword: ['设置您自己的密码', 'Choose your own password'],
  firstPasswordAbout: ['您用的是初始密码，请先修改。', 'You came in with a password that was given to you.'],

  setUp: ['初始化', 'Set up'],
  setUpAbout: [
    '创建所有者账号，它可以管理这台服务器的一切。',
    'Create the owner, who can manage everything on this server.',
  ],
  notSetUp: [
    '服务器尚未初始化。请打开服务器启动时显示的一次性链接。',
    'This server has no owner yet. Open the one-time link that it printed when it started.',
  ],
  alreadySetUp: ['服务器已完成初始化，请直接登录。', 'This server is already set up. Please sign in.'],
  phoneOptional: ['手机号（选填）', 'Phone (optional)'],
  createOwner: ['创建并登录', 'Create the owner'],
})
