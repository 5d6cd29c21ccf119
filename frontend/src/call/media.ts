import { createStore } from 'zustand/vanilla'
import { connect } from '@/media/connect'
import type { DevicesState } from '@/media/devices'
import type { ScreenCapture } from '@/media/screen'
import {
  type MediaSession,
  type MediaState,
  noMedia,
  type Source,
  type Ticket,
  type VideoSubscription,
} from '@/media/session'
import { type ConnectionStats, StatsReader } from '@/media/stats'
import { keepScreenAwake } from '@/media/wakeLock'

/** Batches the subscription changes of one layout change into one message. */
const subscriptionDelayMs = 30
const statsIntervalMs = 2000

/** The server publishes the voice of someone whose sound is on a telephone under their seat's id and this. */
const telephoneSuffix = '~telephone'

function withSeatsSpeaking(state: MediaState): MediaState {
  if (!state.speakers.some((peer) => peer.endsWith(telephoneSuffix))) return state
  return { ...state, speakers: state.speakers.map((peer) => peer.replace(telephoneSuffix, '')) }
}

/** A call's media state and video subscriptions. They outlive the media session, which changes with each new ticket. */
export class CallMedia {
  readonly store = createStore<MediaState>(() => noMedia)
  readonly stats = createStore<ConnectionStats | undefined>(() => undefined)
  private statsTimer?: ReturnType<typeof setInterval>
  private session?: MediaSession
  private token = ''
  private releaseWakeLock?: () => void
  private readonly subscriptions = new Set<VideoSubscription>()
  private timer?: ReturnType<typeof setTimeout>

  /**
   * Opens a session for a ticket. Given the current ticket again, as after the room socket reconnects, it keeps the
   * session.
   */
  connect(ticket: Ticket): void {
    if (ticket.token === this.token) return
    this.disconnect()
    const session = connect(ticket)
    session.subscribe(() => session === this.session && this.store.setState(withSeatsSpeaking(session.snapshot())))
    session.setSubscriptions([...this.subscriptions])
    this.session = session
    this.token = ticket.token
    this.releaseWakeLock = keepScreenAwake()
    const reader = new StatsReader()
    const measure = async () => this.stats.setState(reader.read(await session.stats()), true)
    // It fails only if the connection has closed meanwhile.
    this.statsTimer = setInterval(() => measure().catch(() => {}), statsIntervalMs)
  }

  disconnect(): void {
    clearInterval(this.statsTimer)
    this.releaseWakeLock?.()
    this.releaseWakeLock = undefined
    this.session?.close()
    this.session = undefined
    this.token = ''
    this.store.setState(noMedia, true)
  }

  publish({ microphone, camera }: DevicesState, screen?: ScreenCapture): void {
    const put = (source: Source, track?: MediaStreamTrack, on = true) => {
      this.session?.mute(source, !(track && on))
      this.session?.send(source, track ?? null)
    }
    put('microphone', microphone.track, microphone.on)
    put('camera', camera.track)
    put('screen', screen?.video)
    put('screenAudio', screen?.audio)
  }

  /** Subscribes to a video until the returned function is called. */
  subscribeVideo(subscription: VideoSubscription): () => void {
    this.subscriptions.add(subscription)
    this.scheduleSubscriptions()
    return () => {
      this.subscriptions.delete(subscription)
      this.scheduleSubscriptions()
    }
  }

  private scheduleSubscriptions(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined
      this.session?.setSubscriptions([...this.subscriptions])
    }, subscriptionDelayMs)
  }
}
