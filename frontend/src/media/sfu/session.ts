import { createStore } from 'zustand/vanilla'
import { retryDelay } from '@/api/socket'
import { type MediaSession, type MediaState, noMedia, type Source, type Ticket, type Want } from '@/media/session'
import { Connection } from './connection'

/** How long media may take to get through before the person is told. */
const patienceMs = 12_000

/** A session on the embedded SFU. It holds what is wanted, and gives it to each new connection. */
export class SfuSession implements MediaSession {
  private readonly store = createStore<MediaState>(() => noMedia)
  private readonly tracks = new Map<Source, MediaStreamTrack | null>()
  private readonly muted = new Map<Source, boolean>()
  private wants: Want[] = []
  private connection: Connection
  private failures = 0
  private timer?: ReturnType<typeof setTimeout>

  readonly snapshot = this.store.getState
  readonly subscribe = this.store.subscribe

  constructor(private readonly ticket: Ticket) {
    this.connection = this.connect()
  }

  send(source: Source, track: MediaStreamTrack | null): void {
    if ((this.tracks.get(source) ?? null) === track) return
    this.tracks.set(source, track)
    this.connection.send(source, track)
  }

  mute(source: Source, muted: boolean): void {
    if (this.muted.get(source) === muted) return
    this.muted.set(source, muted)
    this.connection.socket.send('mute', { source, muted })
  }

  view(wants: Want[]): void {
    this.wants = wants
    this.connection.socket.send('view', { wants })
  }

  close(): void {
    clearTimeout(this.timer)
    this.connection.close()
  }

  private connect(): Connection {
    const connection = new Connection(this.ticket, {
      changed: (change) => {
        if (change.link === 'connected') this.failures = 0
        this.store.setState(change)
      },
      broken: () => this.reconnect(),
    })
    for (const [source, muted] of this.muted) connection.socket.send('mute', { source, muted })
    for (const [source, track] of this.tracks) connection.send(source, track)
    connection.socket.send('view', { wants: this.wants })
    this.timer = setTimeout(() => connection.pending && this.store.setState({ link: 'blocked' }), patienceMs)
    return connection
  }

  private reconnect(): void {
    clearTimeout(this.timer)
    this.store.setState(({ link }) => ({ ...noMedia, link: link === 'blocked' ? link : 'connecting' }))
    this.timer = setTimeout(
      () => {
        this.connection = this.connect()
      },
      retryDelay(this.failures++),
    )
  }
}
