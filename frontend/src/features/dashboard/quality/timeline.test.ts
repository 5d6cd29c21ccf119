import { expect, test } from 'vitest'
import { changesOf, pointsOf } from './timeline'

const directions = { upLossPercent: 12, downLossPercent: 0, upKbps: 300, downKbps: 900 }
const sample = (second, path, more = {}) => ({
  at: new Date(1000 * second).toISOString(),
  seconds: path ? 15 : 0,
  reconnections: path ? 0 : 1,
  report: { lossPercent: 12, delayMs: 50, path, ...more },
})
const samples = [sample(0, 'udp', { directions }), sample(15, 'udp'), sample(70, ''), sample(90, 'relay')]

test('a silence breaks the lines, and an older client has only the worse loss', () => {
  expect(pointsOf(samples)).toEqual([
    { at: 0, delay: 50, upLoss: 12, downLoss: 0, upKbps: 300, downKbps: 900 },
    { at: 15_000, delay: 50, worseLoss: 12 },
    { at: 30_000 },
    { at: 90_000, delay: 50, worseLoss: 12 },
  ])
})

test('only changes of path and reconnections are listed', () => {
  expect(changesOf(samples).map(({ path, reconnections }) => path ?? reconnections)).toEqual(['udp', 1, 'relay'])
})
