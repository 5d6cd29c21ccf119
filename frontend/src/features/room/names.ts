import type { Seat } from '@/call/state'
import { text } from './text'

/** Returns a seat's name. Webinar viewers are not sent each other's names, and see a number instead. */
export const nameOf = ({ name, alias }: Pick<Seat, 'name' | 'alias'>): string => name || text('viewerNumber', { alias })

export const roleOf = ({ role }: Seat): string | false => role !== 'participant' && text(`role_${role}`)

/** Says how a seat is connected, if that is unusual. Someone on the telephone is there even while their browser is not. */
export const connectionOf = ({ away, telephone }: Seat): string | false =>
  telephone === 'sound' ? text('byTelephone') : away && text('away')

/** Marks somebody who is not in the host's enterprise. */
export const originOf = ({ guest, outsider, telephone }: Seat): string | false =>
  telephone === 'caller' ? text('telephone') : guest ? text('guest') : Boolean(outsider) && text('outsider')
