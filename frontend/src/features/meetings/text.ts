import { defineText } from '@/i18n/define'

export const { useText, text } = defineText('meetings', {
  greeting: ['{{name}}，你好', 'Hello, {{name}}'],
  start: ['快速会议', 'Start a meeting'],
  startWithVideo: ['视频会议', 'Start with video'],
  quickTopic: ['{{name}}的快速会议', '{{name}}’s meeting'],
})
