import type { Schemas } from '@/api/types'
import { serverHas } from '@/session/site'
import { changedFields } from '@/ui/forms/changedFields'
import type { Meeting } from '../queries'
import { bodyOf, type Draft, draftOf } from './draft'

type Fields = Schemas['MeetingFields']

/** Returns the entries of `list` that `other` lacks, or undefined if there are none. */
function difference<Entry>(list: Entry[] = [], other: Entry[] = []): Entry[] | undefined {
  const extra = list.filter((entry) => !other.includes(entry))
  return extra.length > 0 ? extra : undefined
}

const undefinedIfEmpty = <Value extends object>(value: Value): Value | undefined =>
  Object.values(value).some((field) => field !== undefined) ? value : undefined

function peopleDifference(one: Fields, other: Fields): Schemas['PeopleForm'] | undefined {
  return undefinedIfEmpty({
    invitees: undefinedIfEmpty({
      users: difference(one.invitees?.users, other.invitees?.users),
      groups: difference(one.invitees?.groups, other.invitees?.groups),
      departments: difference(one.invitees?.departments, other.invitees?.departments),
      emails: difference(one.invitees?.emails, other.invitees?.emails),
    }),
    alternativeHosts: difference(one.alternativeHosts, other.alternativeHosts),
    panelists: difference(one.webinar?.panelists, other.webinar?.panelists),
  })
}

function webinarSettings({ webinar = {} }: Fields): Schemas['WebinarChanges'] {
  const { on, ...registration } = webinar.registration ?? {}
  return {
    rehearsal: webinar.rehearsal,
    anonymousQuestions: webinar.anonymousQuestions,
    registers: on,
    ...registration,
  }
}

function plainFields({ invitees, alternativeHosts, webinar, options, passcode, ...plain }: Fields): Fields {
  return plain
}

function accessChanges(after: Fields, before: Pick<Fields, 'passcode' | 'options'>): Fields {
  return {
    ...changedFields({ passcode: before.passcode }, { passcode: after.passcode }),
    options: undefinedIfEmpty(changedFields(before.options ?? {}, after.options ?? {})),
  }
}

/**
 * Returns only the fields that were changed in the form, so that saving cannot undo what was saved elsewhere meanwhile.
 */
export function changesOf(draft: Draft, source: Meeting, personalRoom: Meeting): Fields {
  const [before, after] = [bodyOf(draftOf(source), source), bodyOf(draft, source)]
  return {
    ...changedFields(plainFields(before), plainFields(after)),
    ...accessChanges(after, draft.usePmi && !source.usePmi ? personalRoom : before),
    add: peopleDifference(after, before),
    remove: peopleDifference(before, after),
    webinarChanges: undefinedIfEmpty(changedFields(webinarSettings(before), webinarSettings(after))),
  }
}

/**
 * Returns the body that creates a meeting. One that uses the personal meeting ID shares the personal room's passcode
 * and options, so only changes to those are sent.
 */
export function creationOf(draft: Draft, source: Meeting | undefined, personalRoom: Meeting): Schemas['NewMeeting'] {
  const body = {
    ...bodyOf(draft, source),
    kind: draft.kind,
    ...(serverHas('teamPlanning') && { hostId: draft.host?.id }),
  }
  return draft.usePmi ? { ...body, passcode: undefined, ...accessChanges(body, personalRoom) } : body
}
