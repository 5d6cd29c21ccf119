import type { StoreApi } from 'zustand/vanilla'

/** A second of speech takes the stage; a cough does not. The server holds a speaker for 0.8 s more. */
const takeoverMs = 1000

/** Who has the stage in speaker view, and who is about to take it. */
export interface Floor {
  holder?: string
  challenger?: { id: string; since: number }
}

/** `speakers` are the others who speak now, the loudest first. Nobody is cut off while speaking. */
export function nextFloor({ holder, challenger }: Floor, speakers: string[], now: number): Floor {
  const [loudest] = speakers
  if (!loudest || (holder && speakers.includes(holder))) return { holder }
  if (!challenger || !speakers.includes(challenger.id)) return { holder, challenger: { id: loudest, since: now } }
  return now - challenger.since >= takeoverMs ? { holder: challenger.id } : { holder, challenger }
}

/** Reports each new holder other than `self`, until the returned function is called. */
export function watchFloor(
  media: Pick<StoreApi<{ speakers: string[] }>, 'getState' | 'subscribe'>,
  self: string,
  report: (holder?: string) => void,
): () => void {
  let floor: Floor = {}
  let timer: ReturnType<typeof setTimeout> | undefined
  const step = () => {
    const [{ holder }, now] = [floor, performance.now()]
    floor = nextFloor(
      floor,
      media.getState().speakers.filter((id) => id !== self),
      now,
    )
    if (floor.holder !== holder) report(floor.holder)
    clearTimeout(timer)
    // Someone who just keeps talking causes no further message.
    if (floor.challenger) timer = setTimeout(step, Math.ceil(floor.challenger.since + takeoverMs - now))
  }
  step()
  const unsubscribe = media.subscribe(({ speakers }, was) => speakers !== was.speakers && step())
  return () => {
    unsubscribe()
    clearTimeout(timer)
  }
}
