import { currentLanguage } from '@/i18n/language'

/** Formats seconds as 1:02:03, or as 02:03 when under an hour. */
export function formatDuration(seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds))
  const two = (part: number) => String(part).padStart(2, '0')
  const rest = `${two(Math.floor(whole / 60) % 60)}:${two(whole % 60)}`
  return whole < 3600 ? rest : `${Math.floor(whole / 3600)}:${rest}`
}

export function formatFileSize(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB']
  const power = Math.min(units.length - 1, Math.floor(Math.log2(bytes || 1) / 10))
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`
}

/** Caps a count at 99+, since a badge has room for two digits. */
export const badgeCount = (count: number): string => (count > 99 ? '99+' : String(count))

/** Joins names as the console's language does. */
export const listOf = (names: string[]): string => new Intl.ListFormat(currentLanguage()).format(names)
