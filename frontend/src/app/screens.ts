import {
  type Icon,
  IconActivityHeartbeat,
  IconAddressBook,
  IconBuilding,
  IconCalendar,
  IconChartBar,
  IconDoor,
  IconGavel,
  IconHistory,
  IconHome,
  IconId,
  IconMovie,
  IconNotes,
  IconPresentation,
  IconServerCog,
  IconSettings,
  IconShieldCheck,
  IconShieldLock,
  IconSitemap,
  IconUser,
  IconUsers,
  IconUsersGroup,
  IconVideo,
} from '@tabler/icons-react'
import type { ComponentType } from 'react'
import { matchPath } from 'react-router'
import { firstStepsQuery } from '@/components/setup/queries'
import { isAdmin, isOwner, type Me } from '@/session/me'
import { queryClient } from '@/session/queryClient'
import { serverHas } from '@/session/site'
import type { text } from './text'

type Label = Parameters<typeof text>[0]

/** A signed-in screen inside the shell. */
export interface Screen {
  path: string
  label: Label
  icon: Icon
  /** The roles that may open it. By default, any signed-in user may. */
  roles?: string[]
  /** A further condition that the user must meet. */
  when?: (me: Me) => boolean
  /**
   * Where the menu lists it. The menu shows either the daily work with the personal screens, or the administration.
   */
  area: 'work' | 'personal' | 'admin'
  /** Whether it has a tab at the bottom of a phone. */
  tab?: boolean
  /** For a screen that no menu lists, the path of the menu entry to highlight. */
  under?: string
  /** Loads what decides the screen's layout before it is shown. It must not reject. */
  prefetch?: (me: Me) => Promise<void>
  load: () => Promise<{ default: ComponentType }>
}

const admins = ['0', '1']
const readers = ['0', '1', '3']
const groupAdmins = ['0', '1', '10']

async function firstSteps(me: Me): Promise<void> {
  if (isAdmin(me) && !queryClient.getQueryState(firstStepsQuery.queryKey))
    await queryClient.prefetchQuery(firstStepsQuery)
}

// biome-ignore format: a table reads best with a screen on each line
export const screens: Screen[] = [
  { path: '/meeting', label: 'meeting', icon: IconVideo, area: 'work', tab: true, prefetch: firstSteps, load: () => import('@/features/meetings/home/HomeScreen') },
  { path: '/webinar', label: 'webinar', icon: IconPresentation, when: (me) => me.webinarCapacity !== 0, area: 'work', load: () => import('@/features/meetings/webinars/WebinarsScreen') },
  { path: '/calendar', label: 'calendar', icon: IconCalendar, area: 'work', tab: true, load: () => import('@/features/meetings/calendar/CalendarScreen') },
  { path: '/places', label: 'places', icon: IconDoor, when: () => serverHas('teamPlanning'), area: 'work', under: '/calendar', load: () => import('@/features/meetings/planning/PlacesScreen') },
  { path: '/calendarSettings', label: 'calendarSettings', icon: IconSettings, when: () => serverHas('teamPlanning'), area: 'work', under: '/calendar', load: () => import('@/features/meetings/planning/SettingsScreen') },
  { path: '/past/:meeting/:run?', label: 'recap', icon: IconHistory, when: () => serverHas('teamPlanning'), area: 'work', under: '/meeting', load: () => import('@/features/past/PastScreen') },
  { path: '/recordings', label: 'recordings', icon: IconMovie, area: 'work', tab: true, load: () => import('@/features/recordings/RecordingsScreen') },
  { path: '/materials', label: 'materials', icon: IconNotes, when: () => serverHas('materials'), area: 'work', load: () => import('@/features/materials/MaterialsScreen') },
  { path: '/contacts', label: 'contacts', icon: IconAddressBook, area: 'work', tab: true, load: () => import('@/features/contacts/ContactsScreen') },
  { path: '/profile', label: 'profile', icon: IconUser, area: 'personal', load: () => import('@/features/profile/ProfileScreen') },
  { path: '/userSetting', label: 'settings', icon: IconSettings, area: 'personal', load: () => import('@/features/profile/UserSettingScreen') },
  { path: '/dashboard', label: 'dashboard', icon: IconHome, roles: admins, area: 'admin', prefetch: firstSteps, load: () => import('@/features/dashboard/DashboardScreen') },
  { path: '/users', label: 'users', icon: IconUsers, roles: admins, area: 'admin', load: () => import('@/features/people/users/UsersScreen') },
  { path: '/groups', label: 'groups', icon: IconBuilding, roles: admins, area: 'admin', load: () => import('@/features/people/groups/GroupsScreen') },
  { path: '/groupUsers', label: 'groupUsers', icon: IconUsersGroup, roles: groupAdmins, area: 'admin', load: () => import('@/features/people/groups/GroupUsersScreen') },
  { path: '/departments', label: 'departments', icon: IconSitemap, roles: groupAdmins, when: () => serverHas('departments'), area: 'admin', load: () => import('@/features/people/departments/DepartmentsScreen') },
  { path: '/groupSetting', label: 'groupSetting', icon: IconBuilding, roles: groupAdmins, area: 'admin', under: '/groupUsers', load: () => import('@/features/people/groups/GroupSettingScreen') },
  { path: '/accountSetting', label: 'accountSetting', icon: IconShieldLock, roles: admins, area: 'admin', load: () => import('@/features/settings/AccountSettingScreen') },
  { path: '/quality', label: 'callQuality', icon: IconActivityHeartbeat, roles: admins, when: () => serverHas('teamPlanning'), area: 'admin', load: () => import('@/features/dashboard/quality/QualityScreen') },
  { path: '/usage', label: 'usageReport', icon: IconChartBar, roles: admins, when: () => serverHas('teamPlanning'), area: 'admin', load: () => import('@/features/dashboard/usage/UsageScreen') },
  { path: '/joinedUsers', label: 'records', icon: IconId, roles: readers, area: 'admin', load: () => import('@/features/dashboard/AttendanceScreen') },
  { path: '/audit', label: 'audit', icon: IconHistory, roles: readers, area: 'admin', load: () => import('@/features/dashboard/AuditScreen') },
  { path: '/security', label: 'security', icon: IconShieldCheck, roles: readers, when: () => serverHas('security'), area: 'admin', load: () => import('@/features/settings/security/SecurityScreen') },
  { path: '/holds', label: 'holds', icon: IconGavel, roles: readers, when: () => serverHas('security'), area: 'admin', load: () => import('@/features/dashboard/evidence/HoldsScreen') },
  { path: '/systemSettings', label: 'systemSettings', icon: IconServerCog, roles: admins, area: 'admin', load: () => import('@/features/settings/SystemSettingsScreen') },
]

export function mayOpen(me: Me, { roles, when }: Pick<Screen, 'roles' | 'when'>): boolean {
  const hasRole = !roles || isOwner(me) || roles.some((role) => me.roles.includes(role))
  return hasRole && (when?.(me) ?? true)
}

/** Returns the screens that the menu lists for a user. */
export function menuOf(me: Me): Screen[] {
  return screens.filter((screen) => !screen.under && mayOpen(me, screen))
}

/** Returns the screens that the search offers a user. An enterprise's settings need an enterprise to be chosen first. */
export function searchableBy(me: Me): Screen[] {
  return screens.filter(
    (screen) => screen.path !== '/groupSetting' && !screen.path.includes(':') && mayOpen(me, screen),
  )
}

/** Returns the menu entry to highlight for a location. */
export function menuEntryAt(pathname: string): Screen | undefined {
  const screen = screens.find(({ path }) => matchPath(path, pathname))
  return screen?.under ? menuEntryAt(screen.under) : screen
}
