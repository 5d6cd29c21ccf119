import { expect, test } from 'vitest'
import { hoursAround, minutesOn, overlap } from './spans'

const night = { start: '2037-01-05T15:00:00Z', end: '2037-01-05T17:30:00Z' }

test.each([
  ['2037-01-04', [1440, 1440]],
  ['2037-01-05', [1380, 1440]],
  ['2037-01-06', [0, 90]],
  ['2037-01-07', [0, 0]],
])('a meeting over midnight in Shanghai, on %s', (day, minutes) => {
  expect(minutesOn(day, 'Asia/Shanghai', night)).toEqual(minutes)
})

test('the hours widen only for what is on the day', () => {
  expect(hoursAround([[0, 0]])).toEqual([8, 20])
  expect(hoursAround([[450, 1230]])).toEqual([7, 21])
})

test('meetings that follow each other do not clash', () => {
  expect(overlap(night, { start: night.end, end: '2037-01-06T00:00:00Z' })).toBe(false)
  expect(overlap(night, { start: '2037-01-06T01:29:00+08:00', end: '2037-01-06T00:00:00Z' })).toBe(true)
})
