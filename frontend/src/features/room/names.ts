import type { Seat } from '@/call/state'
import { text } from './text'

/** One viewer knows another by a number only. */
export const nameOf = ({ name, alias }: Pick<Seat, 'name' | 'alias'>): string => name || text('viewerNumber', { alias })

export const roleOf = ({ role }: Seat): string | false => role !== 'participant' && text(`role_${role}`)
