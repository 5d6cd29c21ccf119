import { createStore } from 'zustand/vanilla'
import { api, callApi } from '@/api/client'
import { syncServerTime } from '@/api/clock'
import { ReconnectingSocket } from '@/api/reconnectingSocket'
import { token } from '@/api/token'
import type { Message } from '@/api/types'
import { currentLanguage } from '@/i18n/language'
import type { Devices, InputKind } from '@/media/devices'
import { captureBoard, releaseScreen, type ScreenCapture } from '@/media/screen'
import { eventsIn } from './batch'
import type { CaptionWish } from './captions'
import { CallMedia } from './media'
import { CommandError, Outbox } from './outbox'
import { reportQuality } from './qualityReport'
import { RoomDocuments } from './roomDocuments'
import { browserSecret, clearSavedSeat, type JoinRequest, loadSavedSeat, markUnloaded, saveSeat } from './savedSeat'
import {
  type Commands,
  type Events,
  emptyRoom,
  features,
  isViewer,
  ownSeat,
  type RoomState,
  reduce,
  type Seat,
  serverSupports,
  soundOnTelephone,
} from './state'

/** The user's participation in one room. It keeps the room's state, the local devices and the media session in sync. */
export class Call {
  readonly room = createStore<RoomState>(() => emptyRoom)
  readonly screen = createStore<ScreenCapture | undefined>(() => undefined)
  readonly media = new CallMedia()
  readonly documents = new RoomDocuments(this.room)
  private readonly outbox = new Outbox()
  readonly pending = this.outbox.pending
  private readonly socket: ReconnectingSocket<Commands, Events>
  private readonly listeners = new Set<(message: Message<Events>) => void>()
  private readonly subscriptions: (() => void)[]
  /** The microphone and camera state that the server last received. */
  private sentDeviceState = { microphone: false, camera: false }
  /** What was last saved to sessionStorage, which is too slow to write on every message. */
  private savedSnapshot = ''
  private captionWish: CaptionWish = { on: false, history: false }

  constructor(
    readonly entry: JoinRequest,
    readonly devices: Devices,
  ) {
    this.room.setState({ key: loadSavedSeat(entry.number)?.key ?? '' })
    this.socket = new ReconnectingSocket<Commands, Events>('/rest/v1/rooms/socket', {
      opening: () => {
        this.sentDeviceState = this.deviceState()
        const data = {
          ...entry,
          ...this.sentDeviceState,
          key: this.room.getState().key,
          token: token.get(),
          language: currentLanguage(),
          browser: browserSecret(),
          features: [...features],
        }
        return { type: 'join', data }
      },
      startsHeartbeat: ({ type, data }) => type === 'snapshot' && Boolean(data.features?.includes('heartbeat')),
      message: (message) => this.receive(message),
      stalled: () => this.room.setState({ stalled: true }),
      offline: (failures) => {
        this.outbox.disconnect()
        this.room.setState({ online: false, stalled: false, failures })
      },
    })
    const unloading = () => markUnloaded(entry.number)
    addEventListener('pagehide', unloading)
    this.subscriptions = [
      () => removeEventListener('pagehide', unloading),
      devices.store.subscribe(() => this.sync()),
      reportQuality(this.media, (report) => this.room.getState().online && this.socket.send('report', report)),
      // After a change of network, a dead socket can stay open for minutes, so replace it as soon as media notices.
      this.media.store.subscribe(
        ({ status }, was) => status === 'lost' && was.status !== status && this.socket.reopen(),
      ),
    ]
  }

  /**
   * Sends a command that the room executes exactly once, even across a reconnection. It rejects with a `CommandError`
   * for the caller to show. If the call ends first, it resolves, and any undelivered text is put in `RoomState.unsent`.
   */
  request<Type extends keyof Commands>(type: Type, data: Commands[Type]): Promise<void> {
    return this.outbox.add({ type, data } as Message<Commands>)
  }

  /** Like `request`, for a caller that does not wait. A failure reaches the listeners as a `refused` event. */
  send<Type extends keyof Commands>(type: Type, data: Commands[Type]): void {
    this.request(type, data).catch(({ reason, message }: CommandError) =>
      this.notify({ type: 'refused', data: { command: type, code: '', reason, msg: message } }),
    )
  }

  /**
   * Subscribes to the room's events, for those that leave no state, such as reactions. Returns a function that
   * unsubscribes.
   */
  listen(listener: (message: Message<Events>) => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  /** Whether the user's microphone or camera is on. While their sound is on a telephone, the microphone is that one's. */
  isOn(kind: InputKind): boolean {
    const state = this.room.getState()
    if (kind === 'microphone' && soundOnTelephone(state)) return ownSeat(state)?.microphone === true
    return this.devices.store.getState()[kind].on
  }

  /** Turns that microphone or camera on or off. */
  turn(kind: InputKind, on: boolean): void {
    const state = this.room.getState()
    if (kind === 'microphone' && soundOnTelephone(state)) {
      const params = { path: { number: state.room?.number ?? '' }, header: { 'X-Seat-Key': state.key } }
      callApi(api.PUT('/rooms/{number}/telephone', { params, body: { muted: !on } })).catch(() => {}) // It has been shown.
    } else this.devices.set(kind, on)
  }

  /** Fetches the page of the chat before the oldest line that we have. Asking twice does no harm. */
  loadEarlierChat(): void {
    const { online, earlierChat, chat } = this.room.getState()
    if (online && earlierChat && chat[0]) this.socket.send('loadChat', { before: chat[0].id })
  }

  /** Tells the room which captions the user wants, now and again after each snapshot. */
  readCaptions(wish: CaptionWish): void {
    const changed = wish.on || this.captionWish.on
    this.captionWish = wish
    if (changed) this.sendCaptionWish()
  }

  private sendCaptionWish(): void {
    const { online, room } = this.room.getState()
    if (!online) return
    const on = this.captionWish.on && room?.transcription?.available === true
    this.socket.send('readCaptions', { on, language: this.captionWish.language })
    if (on && this.captionWish.history) this.socket.send('loadCaptions', {})
  }

  /** Starts sharing a screen or the whiteboard. If the socket is not online yet, the room is told once it is. */
  share(capture: ScreenCapture): void {
    this.setScreen(capture)
    if (this.room.getState().over) {
      this.setScreen(undefined)
      return
    }
    capture.video.onended = () => this.stopSharing()
    if (this.room.getState().online) this.socket.send('share', { on: true, board: Boolean(capture.board) })
  }

  stopSharing(): void {
    this.setScreen(undefined)
    if (this.room.getState().online) this.socket.send('share', { on: false })
  }

  leave(): void {
    if (this.room.getState().over) return
    this.socket.send('leave', {})
    this.receive({ type: 'goodbye', data: { why: 'left' } })
  }

  private receive(message: Message<Events>): void {
    const before = this.room.getState()
    if (before.stalled && message.type !== 'goodbye') this.room.setState({ stalled: false })
    if (message.type === 'snapshot' || message.type === 'pong') syncServerTime(message.data.now)
    if (message.type === 'pong' || this.handleAck(message)) return

    const after = reduce(this.room.getState(), message)
    this.room.setState(after, true)
    for (const event of message.type === 'batch' ? eventsIn(message.data, after.self) : [message]) this.notify(event)
    if (after.over) {
      this.finish(before.online && !before.stalled)
      return
    }

    const seat = ownSeat(after)
    if (message.type === 'admitted') this.media.connect(message.data.ticket)
    if (message.type === 'snapshot' && this.captionWish.on) this.sendCaptionWish()
    if (message.type === 'captionPage' && message.data.next)
      this.socket.send('loadCaptions', { from: message.data.next })
    if (message.type === 'stopped') this.stopSource(message.data.source)
    if (message.type === 'refused' && message.data.command === 'share') this.stopSource('screen')
    if (seat?.place !== 'inside' || seat.breakout !== ownSeat(before)?.breakout) this.media.disconnect()
    if (soundOnTelephone(after) && !soundOnTelephone(before)) this.stopSource('microphone')
    if (seat && isViewer(seat)) this.leaveStage(seat)
    if (seat && !before.online && after.online) this.resume(seat, before.self === '')
    this.sync()
  }

  /** If the message acknowledges or refuses a command, settles that command's promise and returns true. */
  private handleAck({ type, data }: Message<Events>): boolean {
    if (type === 'ack') this.outbox.settle(data.id)
    else if (type === 'refused' && data.id) this.outbox.settle(data.id, new CommandError(data.msg, data.reason))
    else return false
    return true
  }

  private notify(message: Message<Events>): void {
    for (const listener of this.listeners) listener(message)
  }

  /**
   * After a reconnection, our device and screen state overrides the server's, and unanswered commands are sent again.
   */
  private resume(seat: Seat, newPage: boolean): void {
    this.sentDeviceState = { microphone: seat.microphone, camera: seat.camera }
    // A whiteboard needs no permission from the browser, so it can go on after a reload too.
    if (seat.board && newPage && !this.screen.getState()) this.setScreen(captureBoard())
    const screen = this.screen.getState()
    if (seat.sharing !== Boolean(screen) || Boolean(seat.board) !== Boolean(screen?.board))
      this.socket.send('share', { on: Boolean(screen), board: Boolean(screen?.board), resume: true })
    this.outbox.connect(
      ({ type, data, id }) => this.socket.send(type, data, id),
      serverSupports(this.room.getState(), 'acks'),
    )
  }

  private leaveStage({ talking }: Seat): void {
    if (this.screen.getState()) this.setScreen(undefined)
    if (!talking && this.devices.inUse) this.devices.stop()
  }

  /** Turns a source off at the server's request. The server can never turn one on. */
  private stopSource(source: Events['stopped']['source']): void {
    if (source === 'screen') this.setScreen(undefined)
    else this.devices.set(source, false)
  }

  private deviceState(): { microphone: boolean; camera: boolean } {
    const { microphone, camera } = this.devices.store.getState()
    const seat = ownSeat(this.room.getState())
    return {
      microphone: microphone.on && (!isViewer(seat) || seat?.talking === true),
      camera: camera.on && !isViewer(seat),
    }
  }

  private sync(): void {
    const now = this.deviceState()
    const { online, key } = this.room.getState()
    if (online && (now.microphone !== this.sentDeviceState.microphone || now.camera !== this.sentDeviceState.camera)) {
      this.sentDeviceState = now
      this.socket.send('setDevices', now)
    }
    const snapshot = `${key} ${now.microphone} ${now.camera}`
    if (key && snapshot !== this.savedSnapshot) {
      this.savedSnapshot = snapshot
      saveSeat(this.entry.number, { entry: this.entry, ...now, key })
    }
    this.media.publish(this.devices.store.getState(), this.screen.getState())
  }

  private setScreen(capture: ScreenCapture | undefined): void {
    releaseScreen(this.screen.getState())
    this.screen.setState(capture, true)
    this.media.publish(this.devices.store.getState(), capture)
  }

  /**
   * Releases everything. If the socket was working, unanswered commands have arrived, and are not reported as unsent.
   */
  private finish(connected: boolean): void {
    const unsentText = this.outbox.close().flatMap(({ data }) => ('text' in data && data.text ? [data.text] : []))
    if (!connected) this.room.setState({ unsent: unsentText })
    for (const unsubscribe of this.subscriptions) unsubscribe()
    this.socket.close()
    this.documents.close()
    this.media.disconnect()
    this.setScreen(undefined)
    this.devices.stop()
    clearSavedSeat(this.entry.number)
  }
}
