import type { MediaSession, Ticket } from './session'
import { SfuSession } from './sfu/session'

/** Opens a session on the engine that issued the ticket. */
export function connect(ticket: Ticket): MediaSession {
  if (ticket.engine !== 'sfu') throw new Error(`unknown media engine ${ticket.engine}`)
  return new SfuSession(ticket)
}
