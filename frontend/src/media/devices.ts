import { createStore } from 'zustand/vanilla'
import { choices } from './choices'

export type InputKind = 'microphone' | 'camera'
export type DeviceKind = InputKind | 'speaker'
export type DeviceProblem = 'denied' | 'missing' | 'busy' | 'unsupported'

export interface Input {
  on: boolean
  /** A muted microphone keeps its track, so that unmuting is instant. A camera that is off has none. */
  track?: MediaStreamTrack
  problem?: DeviceProblem
}

export interface DevicesState extends Record<InputKind, Input> {
  available: Record<DeviceKind, MediaDeviceInfo[]>
}

export function problemOf(error: unknown): DeviceProblem {
  const name = error instanceof Error ? error.name : ''
  if (name === 'NotAllowedError' || name === 'SecurityError') return 'denied'
  if (name === 'NotFoundError' || name === 'OverconstrainedError') return 'missing'
  return name === 'NotReadableError' || name === 'AbortError' ? 'busy' : 'unsupported'
}

function constraints(kind: InputKind, exactly: boolean): MediaStreamConstraints {
  const chosen = choices.getState()[kind]
  const deviceId = chosen && exactly ? { exact: chosen } : undefined
  if (kind === 'camera') return { video: { deviceId, width: 1280, height: 720, frameRate: { ideal: 30, max: 30 } } }
  return { audio: { deviceId, echoCancellation: true, noiseSuppression: true, autoGainControl: true } }
}

/** Opens the chosen devices, or the defaults if one of those is gone. */
async function capture(kinds: InputKind[]): Promise<MediaStream> {
  const ask = (exactly: boolean) =>
    navigator.mediaDevices.getUserMedia(Object.assign({}, ...kinds.map((kind) => constraints(kind, exactly))))
  try {
    return await ask(true)
  } catch (error) {
    if (problemOf(error) === 'missing' && kinds.some((kind) => choices.getState()[kind])) return ask(false)
    throw error
  }
}

/** This person's microphone and camera, from the join screen to the end of the call. */
export class Devices {
  readonly store = createStore<DevicesState>(() => ({
    microphone: { on: false },
    camera: { on: false },
    available: { microphone: [], camera: [], speaker: [] },
  }))
  /** Counts requests, so that a slow one that has been overtaken gives its device back. */
  private readonly turn: Record<InputKind, number> = { microphone: 0, camera: 0 }

  /** Turns devices on together, which takes one permission prompt. */
  async start(kinds: InputKind[]): Promise<void> {
    navigator.mediaDevices?.addEventListener('devicechange', this.list)
    if (kinds.length === 0) return this.list()
    for (const kind of kinds) this.update(kind, { on: true })
    await this.open(kinds)
  }

  async set(kind: InputKind, on: boolean): Promise<void> {
    const { track } = this.store.getState()[kind]
    if (kind === 'microphone' && track) {
      track.enabled = on
      this.update(kind, { on, track })
    } else if (on) {
      await this.start([kind])
    } else {
      this.release(kind)
    }
  }

  async choose(kind: DeviceKind, deviceId: string): Promise<void> {
    choices.setState({ [kind]: deviceId })
    if (kind !== 'speaker' && this.store.getState()[kind].track) await this.open([kind])
  }

  stop(): void {
    navigator.mediaDevices?.removeEventListener('devicechange', this.list)
    this.release('microphone')
    this.release('camera')
  }

  private update(kind: InputKind, input: Input): void {
    const old = this.store.getState()[kind].track
    if (old !== input.track) old?.stop()
    this.store.setState({ [kind]: input })
  }

  private release(kind: InputKind): void {
    this.turn[kind]++
    this.update(kind, { on: false })
  }

  private async open(kinds: InputKind[]): Promise<void> {
    const turns = kinds.map((kind) => ++this.turn[kind])
    const stillWanted = () => kinds.filter((kind, i) => this.turn[kind] === turns[i])
    for (const kind of kinds) this.store.getState()[kind].track?.stop() // phones open one camera at a time
    try {
      for (const track of (await capture(kinds)).getTracks()) {
        const kind = track.kind === 'audio' ? 'microphone' : 'camera'
        if (stillWanted().includes(kind)) this.adopt(kind, track)
        else track.stop()
      }
    } catch (error) {
      // One bad device must not cost the other.
      if (kinds.length > 1) await Promise.all(stillWanted().map((kind) => this.open([kind])))
      else for (const kind of stillWanted()) this.update(kind, { on: false, problem: problemOf(error) })
    }
    await this.list()
  }

  private adopt(kind: InputKind, track: MediaStreamTrack): void {
    const { on } = this.store.getState()[kind]
    track.enabled = on
    track.onended = () => this.open([kind]) // unplugged: carry on with another
    this.update(kind, { on, track })
  }

  private readonly list = async (): Promise<void> => {
    const all = (await navigator.mediaDevices?.enumerateDevices().catch(() => [])) ?? []
    const of = (kind: MediaDeviceKind) => all.filter((device) => device.kind === kind && device.deviceId)
    const speaker = 'setSinkId' in HTMLMediaElement.prototype ? of('audiooutput') : []
    this.store.setState({ available: { microphone: of('audioinput'), camera: of('videoinput'), speaker } })
  }
}
