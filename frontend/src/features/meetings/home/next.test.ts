import { expect, test } from 'vitest'
import { setLanguage } from '@/i18n/language'
import { toneOf } from '../status'
import { countdown, splitDay } from './next'

const now = Date.parse('2037-01-05T10:00:00Z')
const inMinutes = (minutes) => new Date(now + minutes * 60_000).toISOString()
const meeting = (id, start, end, more = {}) => ({
  id,
  host: { id: 1 },
  date: { id: 'date', start: inMinutes(start), end: inMinutes(end) },
  ...more,
})

const over = meeting('over', -120, -60)
const unattended = meeting('unattended', -40, 60)
const live = meeting('live', -90, -5, { inProgress: true, people: 3 })
const soon = meeting('soon', 5, 60)
const declined = meeting('declined', -5, 60, { answer: 'no', inProgress: true })
const tonight = meeting('tonight', 500, 560)
const tomorrow = meeting('tomorrow', 1440, 1500)

test.each([
  [[], undefined, undefined, []],
  [[over], tomorrow, 'tomorrow', ['over']],
  [[over, soon, tonight], soon, 'soon', ['tonight', 'over']],
  [[live, soon], live, 'live', ['soon']],
  [[unattended, soon], unattended, 'soon', ['unattended']],
  [[unattended, tonight], unattended, 'unattended', ['tonight']],
  [[declined, tonight], declined, 'tonight', ['declined']],
  [[declined], declined, 'declined', []],
  [[over], over, undefined, ['over']],
])('the next meeting is never listed again (%#)', (today, later, next, rest) => {
  const day = splitDay(today, later, now)
  expect([day.next?.id, day.rest.map(({ id }) => id)]).toEqual([next, rest])
})

test.each([
  [live, 'In progress · 3'],
  [unattended, 'Due 40 min ago'],
  [meeting('', -0.5, 9), 'Starts now'],
  [meeting('', 0.1, 9), 'Starts in 1 min'],
  [meeting('', 59.5, 99), 'Starts in 1 h'],
  [tonight, 'Starts in 8 h 20 min'],
  [tomorrow, 'Starts in a day'],
  [meeting('', 4400, 4500), 'Starts in 3 days'],
])('the countdown (%#)', (entry, want) => {
  setLanguage('en')
  expect(countdown(entry, now)).toBe(want)
})

test('a state colours a meeting before its kind does', () => {
  const webinar = (entry) => ({ ...entry, kind: 'webinar' })
  expect([live, over, soon].map((entry) => toneOf(webinar(entry), 1, now))).toEqual(['live', 'over', 'webinar'])
  expect([toneOf(soon, 1, now), toneOf(soon, 2, now)]).toEqual(['own', 'invited'])
})
