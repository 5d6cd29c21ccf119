import type { VideoSource } from '@/media/session'
import { every, offstage } from '@/media/ticker'
import type { Call } from './call'
import type { Size } from './layout'
import type { Seat } from './state'

/** Where one picture goes. */
export interface Cell extends Size {
  x: number
  y: number
  seat: Seat
  source: VideoSource
}

interface Options {
  size: Size
  framesPerSecond: number
  cells(): Cell[]
  /** Draws over each finished frame. */
  overlay(pen: CanvasRenderingContext2D): void
}

interface Player {
  track?: MediaStreamTrack
  video?: HTMLVideoElement
  unwant(): void
}

/** Paints a call's pictures into one track. It asks for them itself, and keeps going in a background tab. */
export class Painter {
  readonly track: MediaStreamTrack
  private readonly pen: CanvasRenderingContext2D
  private readonly fonts = getComputedStyle(document.body).fontFamily
  private readonly players = new Map<string, Player>()
  private readonly stopTicking: () => void

  constructor(
    private readonly call: Call,
    private readonly options: Options,
  ) {
    const canvas = Object.assign(document.createElement('canvas'), options.size)
    this.pen = canvas.getContext('2d', { alpha: false }) as CanvasRenderingContext2D
    this.track = canvas.captureStream().getVideoTracks()[0] as MediaStreamTrack
    this.stopTicking = every(1000 / options.framesPerSecond, () => this.paint())
    this.paint()
  }

  stop(): void {
    this.stopTicking()
    this.track.stop()
    this.keepOnly([])
  }

  private paint(): void {
    const { pen, options } = this
    const cells = options.cells()
    this.keepOnly(cells.map(keyOf))
    pen.fillStyle = '#101014'
    pen.fillRect(0, 0, options.size.width, options.size.height)
    for (const cell of cells) draw(pen, this.fonts, cell, this.videoFor(cell))
    options.overlay(pen)
  }

  private keepOnly(keys: string[]): void {
    for (const [key, { video, unwant }] of this.players) {
      if (keys.includes(key)) continue
      if (video) video.srcObject = null
      unwant()
      this.players.delete(key)
    }
  }

  private videoFor(cell: Cell): HTMLVideoElement | undefined {
    const { seat, source, height } = cell
    const player = this.players.get(keyOf(cell)) ?? { unwant: this.call.media.want({ peer: seat.id, source, height }) }
    this.players.set(keyOf(cell), player)
    const track = this.trackOf(cell)
    if (track !== player.track) {
      if (player.video) player.video.srcObject = null
      Object.assign(player, { track, video: track && offstage(track) })
    }
    return player.video
  }

  private trackOf({ seat, source }: Cell): MediaStreamTrack | undefined {
    const { room, devices, screen, media } = this.call
    if (seat.id === room.getState().self)
      return source === 'screen' ? screen.getState()?.video : devices.store.getState().camera.track
    return source === 'screen' || (seat.camera && !seat.away)
      ? media.store.getState().tracks[seat.id]?.[source]
      : undefined
  }
}

const keyOf = ({ seat, source, height }: Cell) => `${seat.id} ${source} ${height}`

function draw(
  pen: CanvasRenderingContext2D,
  fonts: string,
  { x, y, width, height, seat }: Cell,
  video?: HTMLVideoElement,
): void {
  const font = (pixels: number) => `${pixels}px ${fonts}`
  pen.textBaseline = 'middle'
  pen.fillStyle = '#26262e'
  pen.fillRect(x, y, width, height)
  if (!video?.videoWidth) {
    Object.assign(pen, { fillStyle: 'white', textAlign: 'center', font: font(Math.max(16, height / 10)) })
    pen.fillText(seat.name, x + width / 2, y + height / 2, width - 16)
    return
  }
  const scale = Math.min(width / video.videoWidth, height / video.videoHeight)
  const [across, down] = [video.videoWidth * scale, video.videoHeight * scale]
  pen.drawImage(video, x + (width - across) / 2, y + (height - down) / 2, across, down)

  Object.assign(pen, { fillStyle: 'rgb(10 10 14 / 0.72)', textAlign: 'left', font: font(15) })
  pen.fillRect(x, y + height - 26, Math.min(width, pen.measureText(seat.name).width + 16), 26)
  pen.fillStyle = 'white'
  pen.fillText(seat.name, x + 8, y + height - 13, width - 16)
}
