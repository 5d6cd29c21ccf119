import type { AgendaEntry } from './queries'

/** The colours that tell meetings apart, in the calendar and in every list. A state goes before a kind. */
export const tones = {
  own: 'purple',
  invited: 'blue',
  principal: 'pink',
  webinar: 'orange',
  live: 'teal',
  over: 'gray',
} as const

export const isOver = ({ inProgress, date }: AgendaEntry, now: number): boolean =>
  !inProgress && Date.parse(date.end) <= now

export function toneOf(entry: AgendaEntry, userId: number, now: number): keyof typeof tones {
  if (entry.inProgress) return 'live'
  if (isOver(entry, now)) return 'over'
  if (entry.calendarOf) return 'principal'
  if (entry.kind === 'webinar') return 'webinar'
  return entry.host.id === userId ? 'own' : 'invited'
}

/** A server from before delegates does not say, and there only the host may. */
export const mayChange = (entry: AgendaEntry, userId: number): boolean => entry.mayChange ?? entry.host.id === userId

/** Identifies one date of one meeting. */
export const keyOf = ({ id, date }: AgendaEntry): string => `${id} ${date.id}`

/** Returns the times to show. An instant meeting has no planned end while it runs. */
export const spanOf = ({ instant, inProgress, date }: AgendaEntry): { start: string; end: string } =>
  instant && inProgress ? { ...date, end: date.start } : date
