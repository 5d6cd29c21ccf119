import { type Icon, IconVideo } from '@tabler/icons-react'
import type { ComponentType } from 'react'
import type { Me } from '@/session/me'
import type { text } from './text'

export type Label = Parameters<typeof text>[0]

/** A signed-in screen inside the shell. */
export interface Screen {
  path: string
  label: Label
  icon: Icon
  /** Without them, anyone signed in. */
  roles?: string[]
  /** A further condition for having the screen at all. */
  when?: (me: Me) => boolean
  /** Which part of the sidebar lists it, if one does. */
  side?: 'main' | 'admin'
  /** Whether the top navigation lists it. */
  top?: boolean
  load: () => Promise<{ default: ComponentType }>
}

export const screens: Screen[] = [
  {
    path: '/meeting',
    label: 'meeting',
    icon: IconVideo,
    side: 'main',
    top: true,
    load: () => import('@/features/meetings/MeetingsScreen'),
  },
]

export function mayOpen(me: Me, { roles, when }: Pick<Screen, 'roles' | 'when'>): boolean {
  const hasRole = !roles || me.roles.includes('0') || roles.some((role) => me.roles.includes(role))
  return hasRole && (when?.(me) ?? true)
}
