import type { Schemas } from '@/api/types'
import type { Option } from '@/components/people/SearchSelect'
import type { Setting } from '@/components/policy/queries'
import { serverHas } from '@/session/site'
import type { Meeting } from '../queries'
import { text } from '../text'
import { departmentOption, optionFor, type PersonOption, valuesOfKind } from './personOptions'
import { followDay, fromRule, type Repeat, shiftEnd, toRule } from './recurrence'
import { fieldsOf, type When, whenOf } from './WhenFields'

export const switches = [
  'waitingRoom',
  'joinBeforeHost',
  'muteOnEntry',
  'authenticatedOnly',
  'watermark',
  'keepChat',
] as const

export const admissionSwitches = ['confidential', 'inviteesOnly', 'enterpriseOnly'] as const

const endOfDay = '23:59'

/** The values of the meeting form. */
export interface Draft {
  kind: Meeting['kind']
  topic: string
  agenda: string
  when: When
  timezone: string
  repeat: Repeat
  usePmi: boolean
  passcode: string
  /** Set if the meeting may be somebody else's than the user's. */
  host?: Option
  place: Option | null
  invitees: PersonOption[]
  optional: PersonOption[]
  alternativeHosts: PersonOption[]
  options: Meeting['options']
  polls: Schemas['Questionnaire'][]
  /** Ignored unless `kind` is `webinar`. */
  webinar: ReturnType<typeof webinarDraft>
}

function webinarDraft({
  panelists = [],
  rehearsal = false,
  anonymousQuestions = true,
  registration = {},
}: Partial<Meeting['webinar']>) {
  const { on = false, manual = false, limit, closesAt = '', questions = [] } = registration
  return {
    panelists: panelists.map((user) => optionFor('user', user)),
    rehearsal,
    anonymousQuestions,
    registers: on,
    manual,
    limit: limit || '',
    closingDay: closesAt.slice(0, 10),
    closingTime: closesAt.slice(11, 16) || endOfDay,
    questions: questions.map((question): Schemas['FormQuestion'] => ({ required: false, ...question })),
  }
}

function webinarBody(draft: Draft['webinar']): Schemas['WebinarForm'] {
  const { rehearsal, anonymousQuestions, manual, closingDay, closingTime } = draft
  return {
    panelists: valuesOfKind(draft.panelists, 'user').map(Number),
    rehearsal,
    anonymousQuestions,
    registration: {
      on: draft.registers,
      manual,
      limit: Number(draft.limit),
      closesAt: closingDay && `${closingDay}T${closingTime || endOfDay}:00`,
      questions: draft.questions.filter(({ label }) => label.trim()),
    },
  }
}

export function newPasscode(): string {
  return String(100_000 + ((crypto.getRandomValues(new Uint32Array(1))[0] ?? 0) % 900_000))
}

export const mayRecord = (policy: Setting[], way: string): boolean =>
  !policy.some(({ key, value }) => key === `${way}Recording` && value === 'off')

/** Turns off a transcript that a copy has inherited, where policy now forbids one and the form has no box to clear. */
export function withinPolicy(draft: Draft, policy: Setting[]): Draft {
  const forbidden = policy.some(({ key, value }) => key === 'transcription' && value === 'forbidden')
  return forbidden ? { ...draft, options: { ...draft.options, transcript: false } } : draft
}

/** Returns the options that policy gives a new meeting. */
export function defaultOptions(policy: Setting[]): Meeting['options'] {
  const defaults = Object.fromEntries(
    policy
      .filter(({ key }) => [...switches, ...admissionSwitches].some((name) => name === key))
      .map(({ key, value }) => [key, value === 'on']),
  )
  const recorded = policy.find(({ key }) => key === 'autoRecord')?.value ?? 'none'
  return { ...defaults, autoRecord: mayRecord(policy, recorded) ? recorded : 'none' } as Meeting['options']
}

export function blankDraft(topic: string, wall: string, timezone: string, policy: Setting[]): Draft {
  return {
    kind: 'meeting',
    webinar: webinarDraft({}),
    topic,
    agenda: '',
    when: whenOf(wall, 60),
    timezone,
    repeat: fromRule('', wall.slice(0, 10)),
    usePmi: false,
    passcode: newPasscode(),
    place: null,
    invitees: [],
    optional: [],
    alternativeHosts: [],
    polls: [],
    options: defaultOptions(policy),
  }
}

export function draftOf(meeting: Meeting): Draft {
  const { kind, topic, agenda, start, timezone, usePmi, passcode, invitees, options } = meeting
  return {
    ...{ kind, topic, agenda, timezone, usePmi, passcode, options },
    polls: meeting.polls ?? [],
    host: meeting.host,
    place: meeting.place ?? null,
    optional: invitees.users.filter(({ optional }) => optional).map((user) => optionFor('user', user)),
    webinar: webinarDraft(meeting.webinar),
    when: whenOf(start, meeting.durationMinutes),
    repeat: fromRule(meeting.rrule, start.slice(0, 10)),
    invitees: [
      ...invitees.users.filter(({ optional }) => !optional).map((user) => optionFor('user', user)),
      ...invitees.groups.map(({ id, name }) => optionFor('group', { id, name: text('wholeGroup', { name }) })),
      ...(invitees.departments ?? []).map(departmentOption),
      ...invitees.emails.map((email) => ({ value: `email ${email}`, label: email })),
    ],
    alternativeHosts: meeting.alternativeHosts.map((user) => optionFor('user', user)),
  }
}

/** Fills a draft from a template. The day, the time and the host stay as the user has chosen them. */
export function withTemplate(draft: Draft, template: Meeting): Draft {
  const copy = draftOf(template)
  const { day, time } = draft.when
  const repeat =
    copy.repeat.freq === 'custom'
      ? draft.repeat
      : followDay(shiftEnd(copy.repeat, copy.when.day, day), copy.when.day, day)
  return {
    ...copy,
    host: draft.host,
    when: { ...copy.when, day, time },
    timezone: draft.timezone,
    repeat,
    webinar: { ...copy.webinar, closingDay: '' },
    passcode: copy.passcode && newPasscode(),
  }
}

export function seriesOf({ when, timezone, repeat }: Draft, customRule?: string): Schemas['RuleForm'] {
  return { start: fieldsOf(when).start, timezone, rrule: toRule(repeat, when.day, customRule) }
}

export function bodyOf(draft: Draft, source?: Meeting): Schemas['MeetingFields'] {
  const { topic, agenda, usePmi, passcode, options, invitees } = draft
  const polls = draft.polls.length > 0 || source?.polls ? draft.polls : undefined // An older server knows no polls.
  const room = {
    topic,
    passcode,
    options,
    polls,
    alternativeHosts: valuesOfKind(draft.alternativeHosts, 'user').map(Number),
  }
  if (source?.personal) return room
  const optionalInvitees = valuesOfKind(draft.optional, 'user').map(Number)
  const users = [...new Set([...valuesOfKind(invitees, 'user').map(Number), ...optionalInvitees])]
  const groups = valuesOfKind(invitees, 'group').map(Number)
  const picked = valuesOfKind(invitees, 'department').map(Number)
  const departments = picked.length > 0 ? picked : undefined // An older server refuses the field.
  return {
    ...room,
    agenda,
    usePmi,
    ...fieldsOf(draft.when),
    ...seriesOf(draft, source?.rrule),
    invitees: { users, groups, departments, emails: valuesOfKind(invitees, 'email') },
    ...(serverHas('teamPlanning') && { optionalInvitees, placeId: draft.place?.id ?? 0 }),
    webinar: draft.kind === 'webinar' ? webinarBody(draft.webinar) : undefined,
  }
}
