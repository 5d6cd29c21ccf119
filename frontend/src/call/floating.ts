import { offstage } from '@/media/ticker'
import type { Call } from './call'
import { type Floor, nextFloor } from './floor'
import { type Cell, Painter } from './painter'
import { onStage, type Seat } from './state'

const size = { width: 640, height: 360 }

/** Returns what names, each time that it is called, the other person who has the floor. Alone, it is oneself. */
export function followSpeaker(call: Call): () => Seat | undefined {
  let floor: Floor = {}
  return () => {
    const state = call.room.getState()
    const seats = onStage(state)
    const others = call.media.store.getState().speakers.filter((id) => id !== state.self)
    floor = nextFloor(floor, others, performance.now())
    const favourites = [state.room?.controls.spotlight, floor.holder, seats.find(({ id }) => id !== state.self)?.id]
    return favourites.map((wanted) => seats.find(({ id }) => id === wanted)).find(Boolean) ?? seats[0]
  }
}

/** Floats the shared screen, or else the speaker, above other windows until that window or the call closes. */
export async function float(call: Call, overlay: (pen: CanvasRenderingContext2D) => void): Promise<void> {
  const speaker = followSpeaker(call)
  const cells = (): Cell[] => {
    const state = call.room.getState()
    const sharer = onStage(state).find(({ sharing, id }) => sharing && id !== state.self)
    const seat = sharer ?? speaker()
    return seat ? [{ ...size, x: 0, y: 0, seat, source: sharer ? 'screen' : 'camera' }] : []
  }
  const painter = new Painter(call, { size, framesPerSecond: 15, cells, overlay })
  const video = offstage(painter.track)
  const unsubscribe = call.room.subscribe(({ over }) => over && document.exitPictureInPicture().catch(() => {}))
  try {
    await video.play()
    await video.requestPictureInPicture()
    await new Promise((closed) => video.addEventListener('leavepictureinpicture', closed))
  } finally {
    unsubscribe()
    painter.stop()
  }
}
