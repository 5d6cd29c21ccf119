import { Stack } from '@mantine/core'
import { api, callApi } from '@/api/client'
import { serverNow } from '@/api/clock'
import { common } from '@/i18n/common'
import { useSession } from '@/session/me'
import { queryClient } from '@/session/queryClient'
import { browserZone, wallClockIn } from '@/session/time'
import { openDialog, promptDialog } from '@/ui/dialogs/dialogs'
import { toast } from '@/ui/toast'
import { blankDraft, type Draft, draftOf, newPasscode } from './form/draft'
import { MeetingForm } from './form/MeetingForm'
import { OccurrenceForm } from './form/OccurrenceForm'
import { shiftEnd, withoutEnd } from './form/recurrence'
import { whenOf } from './form/WhenFields'
import { Invitation } from './Invitation'
import { AnswerList } from './planning/Answers'
import { readHostRules } from './planning/queries'
import { type AgendaEntry, type Meeting, readMeeting } from './queries'
import { text } from './text'
import { Passes } from './webinars/Passes'

const halfHour = 30 * 60_000

export function showInvitation(meeting: { id: number; joinUrl: string }): void {
  openDialog(text('invitation'), () => <Invitation meeting={meeting} />, 'lg')
}

export async function showAttendance({
  id,
  topic,
  confidential,
}: {
  id: number
  topic: string
  confidential?: boolean
}): Promise<void> {
  const { AttendanceRecords } = await import('@/components/people/AttendanceRecords')
  const records = (
    <Stack>
      <AttendanceRecords meeting={id} confidential={confidential} />
    </Stack>
  )
  await openDialog(`${text('attendance')} · ${topic}`, () => records, '72rem')
}

/** Opens the meeting form. `fill` receives a blank draft that starts at `wallClock`, and returns the draft to show. */
async function openForm(
  title: string,
  wallClock: string | undefined,
  fill: (blank: Draft) => Draft,
  source?: Meeting,
  editing?: boolean,
  from?: string,
): Promise<void> {
  const { me } = useSession.getState()
  const zone = me?.timezone || browserZone
  const rules = await readHostRules(source?.host.id ?? me?.userId)
  const soon = wallClockIn(Math.ceil(serverNow() / halfHour) * halfHour, zone)
  const draft = fill(
    blankDraft(text('defaultTopic', { name: me?.displayName ?? '' }), wallClock ?? soon, zone, rules.policy),
  )
  const saved = await openDialog<Meeting>(
    title,
    (done) => <MeetingForm {...{ draft, source, editing, from, rules, done }} />,
    'lg',
  )
  if (saved && !editing) showInvitation(saved)
}

export const schedule = (wallClock?: string, minutes?: number): Promise<void> =>
  openForm(text('schedule'), wallClock, (blank) =>
    wallClock && minutes ? { ...blank, when: whenOf(wallClock, minutes) } : blank,
  )

export const scheduleAt = ({ id, name }: { id: number; name: string }, wallClock?: string): Promise<void> =>
  openForm(text('schedule'), wallClock, (blank) => ({ ...blank, place: { id, name } }))

export const scheduleWebinar = (): Promise<void> =>
  openForm(text('scheduleWebinar'), undefined, (blank) => ({
    ...blank,
    kind: 'webinar',
    topic: text('defaultWebinar', { name: useSession.getState().me?.displayName ?? '' }),
  }))

export async function showPasses({ id, topic }: { id: number; topic: string }): Promise<void> {
  await openDialog(`${text('passes')} · ${topic}`, () => <Passes meeting={id} />, '60rem')
}

export async function edit(id: number): Promise<void> {
  const source = await readMeeting(id)
  const title = text(source.rrule ? 'editAll' : `edit_${source.kind}`)
  await openForm(title, undefined, () => draftOf(source), source, true)
}

export async function editFollowing({ id, date }: AgendaEntry): Promise<void> {
  const params = { path: { id, occurrenceId: date.id } }
  const source = await callApi(api.GET('/meetings/{id}/occurrences/{occurrenceId}/following', { params }))
  await openForm(text('editFollowing'), undefined, () => draftOf(source), source, true, date.id)
}

export function showAnswers(entry: AgendaEntry): void {
  openDialog(`${text('answers')} · ${entry.topic}`, () => <AnswerList entry={entry} />)
}

export async function saveAsTemplate({ id: meetingId, topic }: AgendaEntry): Promise<void> {
  const saved = await promptDialog({
    title: text('saveTemplate'),
    label: text('templateName'),
    value: topic,
    action: common('save'),
    save: (name) => callApi(api.POST('/templates', { body: { name, meetingId } }), () => true),
  })
  if (saved === undefined) return
  toast.success(common('saved'))
  await queryClient.invalidateQueries({ queryKey: ['templates'] })
}

/** Returns the next day that fits a series' pattern, ignoring when the series ends. */
async function nextDayOf({ start, timezone, rrule }: Meeting): Promise<string | undefined> {
  const { starts } = await callApi(
    api.POST('/meetings/preview', { body: { start, timezone, rrule: withoutEnd(rrule) } }),
  )
  return starts[0]?.slice(0, 10)
}

/**
 * Opens the form on a copy of a meeting, at the same time of day. A copy of a series starts on its next date, and a
 * copy of a past meeting starts today.
 */
export async function duplicate(id: number): Promise<void> {
  const source = await readMeeting(id)
  const next = source.rrule ? await nextDayOf(source) : undefined
  const fill = (blank: Draft): Draft => {
    const draft = draftOf(source)
    const day = next ?? (Date.parse(draft.when.day) < Date.parse(blank.when.day) ? blank.when.day : draft.when.day)
    return {
      ...draft,
      when: { ...draft.when, day },
      repeat: shiftEnd(draft.repeat, draft.when.day, day),
      webinar: { ...draft.webinar, closingDay: '' },
      passcode: draft.usePmi ? draft.passcode : draft.passcode && newPasscode(),
    }
  }
  await openForm(text(`copy_${source.kind}`), undefined, fill, source)
}

export function editOccurrence(entry: AgendaEntry): void {
  openDialog(text('editOne'), (done) => <OccurrenceForm entry={entry} done={done} />, 'lg')
}
