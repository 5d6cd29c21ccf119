import '@mantine/dates/styles.css'
import '@mantine/schedule/styles.css'
import { DayView, MonthView, type ScheduleEventData, WeekView } from '@mantine/schedule'
import { type MouseEvent, type ReactNode, useReducer } from 'react'
import { serverNow } from '@/api/clock'
import { useLanguage } from '@/i18n/language'
import { useMe } from '@/session/me'
import { formatSpan, useFormat, useZone, wallClockIn } from '@/session/time'
import { usePhoneLayout } from '@/ui/appearance/device'
import { openDialog } from '@/ui/dialogs/dialogs'
import { useNow } from '@/ui/time/useNow'
import { schedule } from '../dialogs'
import { MeetingRow } from '../list/MeetingRow'
import type { AgendaEntry } from '../queries'
import { isOver, keyOf, mayChange, spanOf, toneOf, tones } from '../status'
import { useText } from '../text'
import classes from './Calendar.module.css'
import { afterMove, afterResize, snapped } from './dragging'
import { splitByDay } from './splitByDay'
import { spanInMs, useReschedule } from './useReschedule'

interface Props {
  view: 'day' | 'week' | 'month'
  date: string
  entries: AgendaEntry[]
}

/** Each block of the grid carries its meeting. */
const entryOf = (block: ScheduleEventData): AgendaEntry => block.payload?.entry

/** The day, week and month views. With a mouse, a drag schedules a meeting, or moves or resizes one of the user's own. */
export function Grid({ view, date, entries }: Props): ReactNode {
  const t = useText()
  const me = useMe()
  const zone = useZone()
  const format = useFormat()
  const now = useNow(30_000)
  const drags = !usePhoneLayout() // There, a drag scrolls.
  const { reschedule, asDragged } = useReschedule()
  const [mounting, remount] = useReducer((count: number) => count + 1, 0)

  const events = entries.map(asDragged).flatMap((entry) =>
    splitByDay(wallClockIn(entry.date.start, zone), wallClockIn(entry.date.end, zone)).map(
      ({ start, end }): ScheduleEventData => ({
        id: `${keyOf(entry)} ${start}`,
        title: view === 'month' ? `${start.slice(11, 16)} ${entry.topic}` : entry.topic,
        start,
        end,
        color:
          isOver(entry, now) || entry.answer === 'no'
            ? 'var(--mantine-color-dimmed)'
            : tones[toneOf(entry, me.userId, now)],
        variant: entry.inProgress ? 'filled' : 'light',
        payload: { entry },
      }),
    ),
  )
  const mayDrag = (block: ScheduleEventData) => mayChange(entryOf(block), me.userId) && !entryOf(block).instant
  const dragged =
    (timesAfter: typeof afterMove) =>
    ({ event, newStart, newEnd }: { event: ScheduleEventData; newStart: string; newEnd: string }) => {
      const [entry, block] = [entryOf(event), { start: String(event.start), end: String(event.end) }]
      reschedule(entry, timesAfter(spanInMs(entry), block, { start: newStart, end: newEnd }, zone))
    }
  const shared = {
    date,
    events,
    className: classes.grid,
    locale: useLanguage(),
    withHeader: false,
    labels: {
      allDay: t('allDay'),
      timeSlot: t('timeSlot'),
      weekday: t('weekday'),
      week: t('view_week'),
      more: t('more'),
      moreLabel: (count: number) => t('moreEvents', { count }),
    },
    withEventsDragAndDrop: drags,
    canDragEvent: mayDrag,
    onEventDrop: dragged(afterMove),
    onEventClick: (block: ScheduleEventData, click: MouseEvent) => {
      // The "N more" popover would cover the dialog, and remounting the view is the only way to close it.
      if (click.currentTarget.closest('.mantine-Popover-dropdown')) remount()
      const entry = entryOf(block)
      openDialog(t(`details_${entry.kind}`), (done) => <MeetingRow entry={entry} onAct={done} />, 'lg')
    },
  }
  const timed = {
    ...shared,
    intervalMinutes: 30,
    slotHeight: drags ? 64 : 88,
    getCurrentTime: () => wallClockIn(serverNow(), zone),
    startScrollTime: `${String(Math.max(0, Number(wallClockIn(now, zone).slice(11, 13)) - 2)).padStart(2, '0')}:00:00`,
    scrollAreaProps: { mah: `max(16rem, 100dvh - ${drags ? 14 : 19}rem)` },
    renderEventBody: (block: ScheduleEventData) => (
      <>
        <span className={classes.topic}>{block.title}</span>{' '}
        <span className={classes.hours}>{formatSpan(format, spanOf(entryOf(block)), false)}</span>
      </>
    ),
    onTimeSlotClick: ({ slotStart }: { slotStart: string }) => schedule(slotStart),
    withDragSlotSelect: drags,
    onSlotDragEnd: (start: string, end: string) =>
      schedule(start, (snapped(end, zone) - snapped(start, zone)) / 60_000),
    withEventResize: drags,
    canResizeEvent: mayDrag,
    onEventResize: dragged(afterResize),
  }
  if (view === 'week') return <WeekView {...timed} withWeekNumber={false} weekendDays={[]} highlightToday />
  if (view === 'day') return <DayView key={mounting} {...timed} />
  return (
    <MonthView
      key={mounting}
      {...shared}
      weekendDays={[]}
      maxEventsPerDay={3}
      onDayClick={(day) => schedule(`${day} 09:00`)}
    />
  )
}
