import type { Schemas } from '@/api/types'

export type ImportEvent = Schemas['CalendarImportEvent']
export type Section = ImportEvent['status'] | 'past'

/** Past events get a section of their own, because a calendar has far more of them than of any other kind. */
function sectionOf({ status, notes }: ImportEvent): Section {
  return status === 'optional' && notes.some(({ reason }) => reason === 'event_over') ? 'past' : status
}

/** Sorts events into the given sections, and leaves out the empty ones. The dates nearest to today come first. */
export function sectionsOf(events: ImportEvent[], order: Section[], now: number): [Section, ImportEvent[]][] {
  const distance = ({ start, day }: ImportEvent) => Math.abs((Date.parse(start ?? day) || 0) - now)
  const sorted = [...events].sort((a, b) => distance(a) - distance(b))
  return order
    .map((section): [Section, ImportEvent[]] => [section, sorted.filter((event) => sectionOf(event) === section)])
    .filter(([, members]) => members.length > 0)
}
