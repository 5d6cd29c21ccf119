import type { Seat } from '@/call/state'
import { text } from './text'

/** Returns a seat's name. Webinar viewers are not sent each other's names, and see a number instead. */
export const nameOf = ({ name, alias }: Pick<Seat, 'name' | 'alias'>): string => name || text('viewerNumber', { alias })

export const roleOf = ({ role }: Seat): string | false => role !== 'participant' && text(`role_${role}`)

/** Marks somebody who is not in the host's enterprise. */
export const originOf = ({ guest, outsider }: Seat): string | false =>
  guest ? text('guest') : Boolean(outsider) && text('outsider')
