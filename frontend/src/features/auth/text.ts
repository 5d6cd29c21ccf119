import { defineText } from '@/i18n/define'

export const { useText, text } = defineText('auth', {
  signIn: ['登录', 'Sign in'],
  tagline: ['自己的会议俱乐部，水印守护每一场会议', 'Your own meetings club, with a watermark to guard it'],
  emailOrPhone: ['邮箱或手机号', 'E-mail or phone'],
  password: ['密码', 'Password'],
  stay: ['保持登录', 'Stay signed in'],
  nameRequired: ['请输入用户名', 'Please input username'],
  passwordRequired: ['请输入密码', 'Please input password'],
  loginBroke: ['登录失败，系统错误', 'Login failed, system error'],
  noAccountNeeded: ['参会无需账号', 'Guests need no account'],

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
  name: ['姓名', 'Name'],
  yourNameRequired: ['请输入姓名', 'Please enter your name'],
  email: ['邮箱', 'E-mail'],
  phoneOptional: ['手机号（选填）', 'Phone (optional)'],
  passwordRule: ['8 到 128 个字符', '8 to 128 characters'],
  passwordAgain: ['确认密码', 'Repeat it'],
  passwordsDiffer: ['两次输入的密码不一致', 'The two passwords differ'],
  createOwner: ['创建并登录', 'Create the owner'],
})
