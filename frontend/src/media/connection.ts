import type { MediaSession, MediaState, Path, Ticket } from './session'

export interface Listener {
  changed(change: Partial<MediaState>): void
  /** `stuck` has found no path yet, and `lost` no longer hears the server on any socket. */
  broken(how: 'closed' | 'stuck' | 'lost'): void
}

/** One attempt on an engine. It is thrown away when it breaks. */
export interface Connection extends Pick<MediaSession, 'send' | 'mute' | 'view' | 'stats' | 'close'> {
  /** The engine has answered, and media has not come up. */
  readonly pending: boolean
  readonly connected: boolean
  /** Looks for a new path, since the network has changed. */
  restart(): void
}

export type Engine = new (ticket: Ticket, allowed: Path[], listener: Listener) => Connection
