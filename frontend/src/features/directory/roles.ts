import type { Schemas } from '@/api/types'
import type { Me } from '@/session/me'

export type User = Schemas['UserView']
export type Role = User['role']

/** From the highest down. */
export const roles: Role[] = ['0', '1', '10', '2']

/** The roles that a user may grant and manage. The server checks for itself. */
export function rolesBelow(me: Me): Role[] {
  return roles.slice(roles.findIndex((role) => me.roles.includes(role)) + 1)
}

export const seesAllGroups = (me: Me): boolean => rolesBelow(me).includes('10')
