import { useLanguage } from '@/i18n/language'
import { useSession } from './me'

export const browserZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone

/** The zone in the user's profile, or else the browser's. */
export function useZone(): string {
  return useSession(({ me }) => me?.timezone) || browserZone()
}

const styles = {
  dateTime: { dateStyle: 'medium', timeStyle: 'short' },
  precise: { dateStyle: 'medium', timeStyle: 'medium' },
  time: { timeStyle: 'short' },
  day: { month: 'long', day: 'numeric', weekday: 'short' },
  fullDay: { year: 'numeric', month: 'long', day: 'numeric', weekday: 'short' },
} satisfies Record<string, Intl.DateTimeFormatOptions>

export type Format = (instant: string | number, style?: keyof typeof styles) => string

/** Writes an instant in the viewer's language and zone. */
export function useFormat(): Format {
  const language = useLanguage()
  const timeZone = useZone()
  return (instant, style = 'dateTime') => new Date(instant).toLocaleString(language, { ...styles[style], timeZone })
}
