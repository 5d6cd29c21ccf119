import { createStore } from 'zustand/vanilla'
import { retryDelay } from '@/api/socket'
import type { Connection, Engine } from './connection'
import { type MediaSession, type MediaState, noMedia, type Path, type Source, type Ticket, type Want } from './session'

/** How long media may take to get through before the person is told. */
const patienceMs = 12_000

/**
 * UDP is tried alone first: it is best, and in a race another path could win.
 * Once it has failed, this page tries them all until its network changes.
 */
let paths: Path[] = ['udp']
const everyPath: Path[] = ['udp', 'tcp', 'relay']

/** Holds what is wanted, and gives it to each new connection. */
export class LastingSession implements MediaSession {
  private readonly store = createStore<MediaState>(() => noMedia)
  private readonly tracks = new Map<Source, MediaStreamTrack | null>()
  private readonly muted = new Map<Source, boolean>()
  private wants: Want[] = []
  private connection?: Connection
  private failures = 0
  private timer?: ReturnType<typeof setTimeout>
  private patience?: ReturnType<typeof setInterval>
  private readonly listening = new AbortController()

  readonly snapshot = this.store.getState
  readonly subscribe = this.store.subscribe

  constructor(
    private readonly load: () => Promise<Engine>,
    private readonly ticket: Ticket,
    private readonly only?: Path,
  ) {
    this.connect()
    this.beginWaiting()
    addEventListener('online', () => this.connection?.restart(), this.listening)
  }

  send(source: Source, track: MediaStreamTrack | null): void {
    if ((this.tracks.get(source) ?? null) === track) return
    this.tracks.set(source, track)
    this.connection?.send(source, track)
  }

  mute(source: Source, muted: boolean): void {
    if (this.muted.get(source) === muted) return
    this.muted.set(source, muted)
    this.connection?.mute(source, muted)
  }

  view(wants: Want[]): void {
    this.wants = wants
    this.connection?.view(wants)
  }

  async stats(): Promise<RTCStatsReport[]> {
    return this.connection?.stats() ?? []
  }

  close(): void {
    this.listening.abort()
    clearInterval(this.patience)
    clearTimeout(this.timer)
    this.connection?.close()
  }

  private connect(): void {
    this.load().then(
      (engine) => {
        if (!this.listening.signal.aborted) this.connection = this.open(engine)
      },
      () => this.reconnect('connecting'),
    )
  }

  private open(engine: Engine): Connection {
    const connection = new engine(this.ticket, this.only ? [this.only] : paths, {
      changed: (change) => {
        if (change.link === 'connected') this.failures = 0
        this.store.setState(change)
      },
      broken: (how) => {
        if (!this.only && (how !== 'closed' || connection.pending)) paths = how === 'lost' ? ['udp'] : everyPath
        this.reconnect(how === 'lost' ? 'lost' : 'connecting')
      },
    })
    for (const [source, muted] of this.muted) connection.mute(source, muted)
    for (const [source, track] of this.tracks) connection.send(source, track)
    connection.view(this.wants)
    return connection
  }

  /** Says that media is blocked once it has been trying for too long, over however many connections. */
  private beginWaiting(): void {
    const stepMs = 500
    let tries = 0
    this.patience = setInterval(() => {
      tries = this.connection?.pending ? tries + 1 : this.connection?.connected ? 0 : tries
      if (tries * stepMs >= patienceMs && this.snapshot().link !== 'blocked') this.store.setState({ link: 'blocked' })
    }, stepMs)
  }

  private reconnect(link: 'lost' | 'connecting'): void {
    clearTimeout(this.timer)
    this.store.setState((was) => ({ ...noMedia, ports: was.ports, link: was.link === 'blocked' ? was.link : link }))
    if (!this.listening.signal.aborted) this.timer = setTimeout(() => this.connect(), retryDelay(this.failures++))
  }
}
