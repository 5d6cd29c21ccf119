import { expect, test } from 'vitest'
import { cueFrom, cueOfMoment, cuesAt, currentCue, speakersOf } from './cues'

const began = Date.parse('2027-03-15T01:00:00Z')
const cue = (id, name, position, seconds, paused = 0) => ({
  ...{ id, name, position, seconds, text: `line ${id}`, gap: name === '' },
  at: new Date(began + (position + paused) * 1000).toISOString(),
})
// The recording was paused for a minute before the last line.
const cues = [
  cue(1, 'Ann', 1, 4),
  cue(2, 'Bob', 3, 1),
  cue(3, 'Ann', 5.5, 2),
  cue(4, '', 9, 2),
  cue(5, 'Ann', 20, 3, 60),
]

test.each([
  [0, []],
  [3.5, [1, 2]],
  [5.49, [3]],
  [10, []],
  [23.9, [5]],
  [24, []],
])('at %d s the subtitles are %j', (seconds, ids) => {
  expect(cuesAt(cues, seconds).map(({ id }) => id)).toEqual(ids)
})

test('the current line stays through a silence', () => {
  expect([0, 2, 15].map((seconds) => currentCue(cues, seconds)?.id)).toEqual([undefined, 1, 4])
})

test('a moment leads to its line, and to none if the recording was paused', () => {
  expect([3, 50, 80].map((seconds) => cueOfMoment(cues, began + seconds * 1000)?.position)).toEqual([3, undefined, 20])
})

test('a link to a silence begins at the next line', () => {
  expect([undefined, began + 8000, began + 500_000].map((moment) => cueFrom(cues, moment)?.id)).toEqual([
    undefined,
    4,
    5,
  ])
})

test('lines that follow closely make one turn', () => {
  expect(speakersOf(cues)).toEqual([
    {
      name: 'Ann',
      seconds: 9,
      turns: [
        { start: 1, end: 7.5 },
        { start: 20, end: 23 },
      ],
    },
    { name: 'Bob', seconds: 1, turns: [{ start: 3, end: 4 }] },
  ])
})
