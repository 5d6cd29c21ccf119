import type { AgendaEntry } from '../queries'
import { isOver, keyOf } from '../status'
import { text } from '../text'

const minuteMs = 60_000
/** A meeting that starts this soon goes before one that should have begun and that nobody has joined. */
const imminentMs = 10 * minuteMs

/**
 * Splits the day into the meeting that the user will most likely join next, and the rest, of which those that are over
 * come last. `later` is the first of all upcoming meetings, and is next if the user has no other meeting left today than
 * those that they have declined.
 */
export function splitDay(
  today: AgendaEntry[],
  later: AgendaEntry | undefined,
  now: number,
): { next?: AgendaEntry; rest: AgendaEntry[] } {
  const open = today.filter((entry) => !isOver(entry, now))
  const wanted = open.filter(({ answer }) => answer !== 'no')
  const untilStart = ({ date }: AgendaEntry) => Date.parse(date.start) - now
  const next =
    wanted.findLast(({ inProgress }) => inProgress) ??
    wanted.find((entry) => Math.abs(untilStart(entry)) <= imminentMs) ??
    wanted[0] ??
    (later && !isOver(later, now) ? later : undefined)
  const others = (entry: AgendaEntry) => !next || keyOf(entry) !== keyOf(next)
  return { next, rest: [...open, ...today.filter((entry) => isOver(entry, now))].filter(others) }
}

/** Says how long it is until a meeting starts, or since it should have. */
export function countdown({ inProgress, people, date }: AgendaEntry, now: number): string {
  if (inProgress) return text('inProgress', { count: people })
  const minutes = Math.ceil((Date.parse(date.start) - now) / minuteMs)
  if (minutes < 0) return text('dueAgo', { count: -minutes })
  if (minutes === 0) return text('dueNow')
  if (minutes < 60) return text('inMinutes', { count: minutes })
  const hours = Math.floor(minutes / 60)
  if (hours >= 24) return text('inDays', { count: Math.round(hours / 24) })
  return minutes % 60 ? text('inHoursAndMinutes', { hours, minutes: minutes % 60 }) : text('inHours', { count: hours })
}
