import { ConnectionState, EngineEvent, LogLevel, Room, RoomEvent, setLogLevel } from 'livekit-client'
import type { ConnectionListener, EngineConnection } from '@/media/connection'
import { portsIn, relayPorts } from '@/media/ports'
import type { MediaState, Source, Ticket, TransportPath, VideoSubscription } from '@/media/session'
import { TaskQueue } from '@/media/taskQueue'
import { allSources, publishOptions, roomOptions, sources } from './options'
import { Subscriber } from './subscriber'
import { keepWorkingPath } from './workingPath'

setLogLevel(LogLevel.warn)

const connectTimeoutMs = 6000
/** How long a video that was turned off without signalling still sends black, so that its last picture does not stay. */
const blackOutMs = 1000

/**
 * The TURN servers from LiveKit's last join response. LiveKit also lists STUN servers, public ones by default. We drop
 * those, since a server with a known address needs none and the product makes no outside requests.
 */
let turnServers: RTCIceServer[] = []

/** One connection to a LiveKit room. It reconciles LiveKit's publications with the desired ones. */
export class LiveKitConnection implements EngineConnection {
  private readonly room = new Room(roomOptions)
  private readonly queue = new TaskQueue(() => this.fail())
  private readonly tracks = new Map<Source, MediaStreamTrack | null>()
  /**
   * The original of each published track. We publish clones, because LiveKit disables and stops the tracks it is given.
   */
  private readonly originals = new Map<Source, MediaStreamTrack>()
  private readonly muted = new Map<Source, boolean>()
  private readonly subscriber = new Subscriber(this.room, (change) => this.emit(change))
  private signalConnected = false
  private closed = false

  constructor(
    ticket: Ticket,
    allowed: TransportPath[],
    private readonly listener: ConnectionListener,
  ) {
    this.listen()
    const rtcConfig: RTCConfiguration = {
      iceServers: allowed.includes('relay') ? turnServers : [],
      iceTransportPolicy: allowed.join() === 'relay' ? 'relay' : 'all',
    }
    const options = { autoSubscribe: false, maxRetries: 0, peerConnectionTimeout: connectTimeoutMs, rtcConfig }
    this.queue.add(async () => {
      await this.room.connect(new URL(ticket.url, location.origin).href.replace(/^http/, 'ws'), ticket.token, options)
      if (this.room.engine?.pcManager) keepWorkingPath(this.room.engine.pcManager)
      await this.reportPorts()
      listener.changed({ status: 'connected' })
      this.subscriber.update()
    })
  }

  get pending(): boolean {
    return !this.closed && this.signalConnected && !this.connected
  }

  get connected(): boolean {
    return this.room.state === ConnectionState.Connected || this.resuming
  }

  /** Whether signalling is away, as during a restart of our server, while media goes on. */
  private get resuming(): boolean {
    return this.room.state === ConnectionState.SignalReconnecting
  }

  send(source: Source, track: MediaStreamTrack | null): void {
    this.tracks.set(source, track)
    this.publish()
  }

  mute(source: Source, muted: boolean): void {
    this.muted.set(source, muted)
    this.publish()
  }

  setSubscriptions(subscriptions: VideoSubscription[]): void {
    this.subscriber.setSubscriptions(subscriptions)
  }

  async stats(): Promise<RTCStatsReport[]> {
    const transports = this.room.engine?.pcManager
    const reports = await Promise.all([transports?.subscriber?.getStats(), transports?.publisher.getStats()])
    return reports.filter((report) => report !== undefined)
  }

  /** Does nothing, because LiveKit's client restarts ICE by itself. */
  restart(): void {}

  close(): void {
    this.closed = true
    this.room.disconnect().catch(() => {}) // A failure to disconnect changes nothing for us.
  }

  private fail(): void {
    if (this.closed) return
    this.listener.broken('closed')
    this.close()
  }

  private listen(): void {
    const { room } = this
    room.engine.on(EngineEvent.SignalConnected, ({ iceServers }) => {
      this.signalConnected = true
      turnServers = iceServers
        .map(({ urls, username, credential }) => ({
          urls: urls.filter((url) => /^turns?:/.test(url)),
          username,
          credential,
        }))
        .filter(({ urls }) => urls.length > 0)
      setTimeout(() => this.reportPorts().catch(() => {}), 1000) // By then LiveKit has sent its ICE candidates.
    })
    room.on(RoomEvent.Disconnected, () => this.fail())
    room.on(RoomEvent.Reconnecting, () => this.fail())
    room.on(RoomEvent.SignalReconnecting, () => this.publish())
    room.on(RoomEvent.Reconnected, () => this.publish())
    room.on(RoomEvent.ParticipantPermissionsChanged, () => this.publish())
    room.on(RoomEvent.LocalTrackUnpublished, () => this.publish())
  }

  private emit(change: Partial<MediaState>): void {
    if (!this.closed) this.listener.changed(change)
  }

  private async reportPorts(): Promise<void> {
    const ports = { ...portsIn(await this.stats()), relay: relayPorts(turnServers.flatMap(({ urls }) => urls)) }
    if (ports.udp || ports.tcp) this.emit({ ports })
  }

  private publish(): void {
    if (this.resuming) for (const source of allSources) this.applyLocally(source).catch(() => this.fail())
    this.queue.add(async () => {
      for (const source of allSources) if (!this.closed && !this.resuming) await this.publishOne(source)
    })
  }

  /**
   * Without signalling nothing can be published or unpublished, but what the user turns off must stop at once. This
   * does not wait in the queue, where a task may be stuck until signalling is back.
   */
  private async applyLocally(source: Source): Promise<void> {
    const publication = this.room.localParticipant.getTrackPublication(sources[source].name)
    const copy = publication?.track?.mediaStreamTrack
    if (!publication || !copy) return
    const withdrawn = this.originals.get(source) !== this.tracks.get(source)
    if (withdrawn && this.originals.delete(source)) setTimeout(() => copy.stop(), blackOutMs)
    await (withdrawn || this.muted.get(source) ? publication.mute() : publication.unmute())
  }

  private async publishOne(source: Source): Promise<void> {
    const self = this.room.localParticipant
    const allowed = () => self.permissions?.canPublishSources.includes(sources[source].number)
    const [track, muted] = [this.tracks.get(source), this.muted.get(source)]
    let publication = self.getTrackPublication(sources[source].name)
    if (publication?.track && this.originals.get(source) !== track) {
      await self.unpublishTrack(publication.track)
      publication = undefined
    }
    if (publication) {
      await (muted ? publication.mute() : publication.unmute())
    } else if (track?.readyState === 'live' && !muted && allowed()) {
      const copy = track.clone()
      this.originals.set(source, track)
      await self.publishTrack(copy, publishOptions(source)).catch((error: unknown) => {
        copy.stop()
        if (allowed()) throw error
      })
      if (this.closed) copy.stop()
    }
  }
}
