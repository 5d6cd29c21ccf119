import type { Schemas } from '@/api/types'
import type { Me } from '@/session/me'
import { serverHas } from '@/session/site'

export type User = Schemas['UserView']
export type Role = User['role']

/** Owner, auditor, administrator, enterprise administrator and member. Each but the auditor manages those after it. */
export const roles: Role[] = ['0', '3', '1', '10', '2']

/** Returns the roles that a user may grant and manage. The server enforces the same rule. */
export function rolesBelow(me: Me): Role[] {
  if (me.roles.includes('3')) return []
  const below = roles.slice(roles.findIndex((role) => me.roles.includes(role)) + 1)
  return below.filter((role) => role !== '3' || serverHas('security'))
}

/** Whether a user may lift a restriction that the role `setBy` imposed. An empty `setBy` lets anyone. */
export const mayLift = (me: Me, setBy: string): boolean =>
  setBy === '' || me.roles.includes(setBy) || rolesBelow(me).includes(setBy as Role)

export const seesAllGroups = (me: Me): boolean => rolesBelow(me).includes('10')
