import { wallClockIn } from '@/session/time'

export interface Span {
  start: string
  end: string
}

export const minutesInDay = 1440

export const overlap = (a: Span, b: Span): boolean =>
  Date.parse(a.start) < Date.parse(b.end) && Date.parse(b.start) < Date.parse(a.end)

/** Returns the minutes of a day's wall clock that a span covers. They are equal if it does not touch that day. */
export function minutesOn(day: string, zone: string, { start, end }: Span): [from: number, to: number] {
  const minuteOf = (instant: string) => {
    const wall = wallClockIn(instant, zone)
    if (!wall.startsWith(day)) return wall < day ? 0 : minutesInDay
    return Number(wall.slice(11, 13)) * 60 + Number(wall.slice(14, 16))
  }
  return [minuteOf(start), minuteOf(end)]
}

/** Returns the whole hours to show: the working day, and more if something lies outside it. */
export function hoursAround(ranges: [number, number][]): [first: number, last: number] {
  const minutes = ranges.filter(([from, to]) => from < to).flat()
  return [Math.floor(Math.min(8 * 60, ...minutes) / 60), Math.ceil(Math.max(20 * 60, ...minutes) / 60)]
}

export const clockAt = (minute: number): string =>
  [Math.floor(minute / 60), minute % 60].map((part) => String(part).padStart(2, '0')).join(':')
