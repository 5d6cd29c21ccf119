import type { MediaSession, Path, Ticket } from './session'
import { SfuSession } from './sfu/session'

/** Opens a session on the engine that issued the ticket. `only` keeps it to one path, to try that. */
export function connect(ticket: Ticket, only?: Path): MediaSession {
  if (ticket.engine !== 'sfu') throw new Error(`unknown media engine ${ticket.engine}`)
  return new SfuSession(ticket, only)
}
