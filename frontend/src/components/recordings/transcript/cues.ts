import type { Schemas } from '@/api/types'

export type Cue = Schemas['Cue']

/** A subtitle stays for this many seconds after its speech, so that a short one can be read. */
const lingerSeconds = 1
/** One person's lines are drawn as one turn if they are at most this many seconds apart. */
const turnGapSeconds = 3
/** A player lands a little before the time that it was told to seek to. */
const seekError = 0.05

const hasBegun = ({ position }: Cue, seconds: number) => position <= seconds + seekError

/** Returns the subtitles at a time: the latest line of each person who is speaking. */
export function cuesAt(cues: Cue[], seconds: number): Cue[] {
  const now = cues.filter(
    (cue) => !cue.gap && hasBegun(cue, seconds) && seconds < cue.position + cue.seconds + lingerSeconds,
  )
  return [...new Map(now.map((cue) => [cue.name, cue])).values()]
}

/** Returns the last line that has begun at a time. */
export const currentCue = (cues: Cue[], seconds: number): Cue | undefined =>
  cues.findLast((cue) => hasBegun(cue, seconds))

/** Returns the line that was being spoken at a moment in milliseconds, unless that was not recorded. */
export function cueOfMoment(cues: Cue[], moment: number): Cue | undefined {
  return cues.findLast(({ at, seconds }) => Date.parse(at) <= moment && moment <= Date.parse(at) + seconds * 1000)
}

/** Returns the line to begin at for a moment: the one that was being spoken, or else the next. */
export function cueFrom(cues: Cue[], moment?: number): Cue | undefined {
  return moment
    ? (cueOfMoment(cues, moment) ?? cues.find(({ at }) => Date.parse(at) > moment) ?? cues.at(-1))
    : undefined
}

export interface Speaker {
  name: string
  seconds: number
  turns: { start: number; end: number }[]
}

/** Returns who spoke when, with whoever spoke most first. Lines without a name are left out. */
export function speakersOf(cues: Cue[]): Speaker[] {
  const speakers = new Map<string, Speaker>()
  for (const { name, position: start, seconds } of cues.filter(({ name }) => name)) {
    const speaker = speakers.get(name) ?? { name, seconds: 0, turns: [] }
    const last = speaker.turns.at(-1)
    if (last && start - last.end <= turnGapSeconds) last.end = Math.max(last.end, start + seconds)
    else speaker.turns.push({ start, end: start + seconds })
    speakers.set(name, { ...speaker, seconds: speaker.seconds + seconds })
  }
  return [...speakers.values()].sort((a, b) => b.seconds - a.seconds)
}
