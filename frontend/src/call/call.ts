import { createStore } from 'zustand/vanilla'
import { token } from '@/api/token'
import type { Message } from '@/api/types'
import { currentLanguage } from '@/i18n/language'
import type { Devices } from '@/media/devices'
import { releaseScreen, type ScreenCapture } from '@/media/screen'
import { Link } from './link'
import { CallMedia } from './media'
import { type Entry, forget, memorise, recall } from './memory'
import { reportOn } from './report'
import { type Commands, type Events, emptyRoom, ownSeat, type RoomState, reduce, type Seat, views } from './state'

/** One person's stay in a room: it keeps the server, the devices and the media engine in step. */
export class Call {
  readonly room = createStore<RoomState>(() => emptyRoom)
  readonly screen = createStore<ScreenCapture | undefined>(() => undefined)
  readonly media = new CallMedia()
  private readonly link: Link
  private readonly listeners = new Set<(message: Message<Events>) => void>()
  private readonly subscriptions: (() => void)[]
  /** What the server last heard of our devices. */
  private told = { microphone: false, camera: false }
  /** What the tab's storage holds, which is too slow to write for every message. */
  private memorised = ''

  constructor(
    readonly entry: Entry,
    readonly devices: Devices,
  ) {
    this.room.setState({ key: recall(entry.number)?.key ?? '' })
    this.link = new Link({
      join: () => {
        this.told = this.switches()
        return {
          ...entry,
          ...this.told,
          key: this.room.getState().key,
          token: token.get(),
          language: currentLanguage(),
        }
      },
      message: (message) => this.receive(message),
      offline: () => this.room.setState({ online: false }),
    })
    this.subscriptions = [
      devices.store.subscribe(() => this.sync()),
      reportOn(this.media, (report) => this.room.getState().online && this.send('report', report)),
      // A socket on a network that has gone can stay open for minutes.
      this.media.store.subscribe(({ link }, was) => link === 'lost' && was.link !== link && this.link.reopen()),
    ]
  }

  send<Type extends keyof Commands>(type: Type, data: Commands[Type]): void {
    this.link.send(type, data)
  }

  /** For events that are moments rather than state. Returns how to stop listening. */
  listen(listener: (message: Message<Events>) => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  /** Before the room has answered, the share is announced when it does. */
  share(capture: ScreenCapture): void {
    this.setScreen(capture)
    if (this.room.getState().over) {
      this.setScreen(undefined)
      return
    }
    capture.video.onended = () => this.stopSharing()
    if (this.room.getState().online) this.send('share', { on: true })
  }

  stopSharing(): void {
    this.setScreen(undefined)
    this.send('share', { on: false })
  }

  leave(): void {
    if (this.room.getState().over) return
    this.send('leave', {})
    this.receive({ type: 'goodbye', data: { why: 'left' } })
  }

  private receive(message: Message<Events>): void {
    const before = this.room.getState()
    const after = reduce(before, message)
    this.room.setState(after, true)
    for (const listener of this.listeners) listener(message)
    if (after.over) {
      this.finish()
      return
    }

    const seat = ownSeat(after)
    if (message.type === 'admitted') this.media.connect(message.data.ticket)
    if (message.type === 'stopped') this.obey(message.data.source)
    if (message.type === 'refused' && message.data.command === 'share') this.obey('screen')
    if (seat?.place !== 'inside' || seat.breakout !== ownSeat(before)?.breakout) this.media.disconnect()
    if (seat && views(seat)) this.leaveStage(seat)
    if (seat && !before.online && after.online) this.resume(seat)
    this.sync()
  }

  /** After a gap, our own state is the newer. */
  private resume(seat: Seat): void {
    this.told = { microphone: seat.microphone, camera: seat.camera }
    if (seat.sharing !== Boolean(this.screen.getState())) this.send('share', { on: !seat.sharing })
  }

  private leaveStage({ talking }: Seat): void {
    if (this.screen.getState()) this.setScreen(undefined)
    if (!talking && this.devices.inUse) this.devices.stop()
  }

  /** The server can turn things off, and never on. */
  private obey(source: Events['stopped']['source']): void {
    if (source === 'screen') this.setScreen(undefined)
    else this.devices.set(source, false)
  }

  private switches(): { microphone: boolean; camera: boolean } {
    const { microphone, camera } = this.devices.store.getState()
    const seat = ownSeat(this.room.getState())
    return { microphone: microphone.on && (!views(seat) || seat?.talking === true), camera: camera.on && !views(seat) }
  }

  private sync(): void {
    const now = this.switches()
    const { online, key } = this.room.getState()
    if (online && (now.microphone !== this.told.microphone || now.camera !== this.told.camera)) {
      this.told = now
      this.send('setDevices', now)
    }
    const memory = `${key} ${now.microphone} ${now.camera}`
    if (key && memory !== this.memorised) {
      this.memorised = memory
      memorise(this.entry.number, { entry: this.entry, ...now, key })
    }
    this.media.publish(this.devices.store.getState(), this.screen.getState())
  }

  private setScreen(capture: ScreenCapture | undefined): void {
    releaseScreen(this.screen.getState())
    this.screen.setState(capture, true)
    this.media.publish(this.devices.store.getState(), capture)
  }

  private finish(): void {
    for (const unsubscribe of this.subscriptions) unsubscribe()
    this.link.close()
    this.media.disconnect()
    this.setScreen(undefined)
    this.devices.stop()
    forget(this.entry.number)
  }
}
