import { common } from '@/i18n/common'
import type { Destination } from '@/ui/layout/destination'
import { text as ui } from '@/ui/text'
import { text } from './text'

/** Lists the personal settings, for the console's search. */
export function personalSettings(): Destination[] {
  const tab = (name: string, titles: string[]) =>
    titles.map((title) => ({ to: `/userSetting?tab=${name}`, title, detail: text('settings') }))
  const profile = ['displayName', 'changeAvatar', 'meetingId', 'vanity', 'hostKey', 'changePassword'] as const
  const security = ['secondFactor', 'passkeys', 'devices', 'tokens'] as const
  const appearance = ['themeColor', 'layout', 'size', 'sidebarLogo', 'tagsView', 'fixedHeader'] as const
  const video = ['video', 'mirror', 'joinMuted', 'joinWithoutCamera'] as const
  return [
    ...[...profile, ...security].map((key) => ({ to: '/profile', title: text(key), detail: text('profile') })),
    ...tab('language', [common('language'), common('timeZone')]),
    ...tab('theme', [text('theme'), ui('theme_dark'), ui('theme_night')]),
    ...tab('appearance', [text('appearance'), ...appearance.map((key) => ui(key))]),
    ...tab(
      'video',
      video.map((key) => text(key)),
    ),
    ...tab('advanced', [ui('deviceChoice'), text('resetAll')]),
  ]
}
