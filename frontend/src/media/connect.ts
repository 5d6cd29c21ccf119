import type { Engine } from './connection'
import { LastingSession } from './lasting'
import type { MediaSession, Path, Ticket } from './session'
import { SfuConnection } from './sfu/connection'

const engines: Record<string, () => Promise<Engine>> = {
  sfu: async () => SfuConnection,
  livekit: async () => (await import('./livekit/connection')).LiveKitConnection,
}

/** Opens a session on the engine that issued the ticket. `only` keeps it to one path, to try that. */
export function connect(ticket: Ticket, only?: Path): MediaSession {
  const load = engines[ticket.engine]
  if (!load) throw new Error(`unknown media engine ${ticket.engine}`)
  return new LastingSession(load, ticket, only)
}
