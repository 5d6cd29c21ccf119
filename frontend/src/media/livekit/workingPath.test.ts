import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { keepWorkingPath } from './workingPath'

beforeEach(() => vi.useFakeTimers())
afterEach(() => vi.useRealTimers())

test.each([
  ['packets still arrive', 100, 'stable', 'offer'],
  ['nothing arrives, as after a change of network', 0, 'stable', 'restart'],
  ['an offer was lost', 100, 'have-local-offer', 'restart'],
])('on resuming when %s', async (_, growth, state, expected) => {
  const sent = []
  let bytesReceived = 5000
  const transports = {
    triggerIceRestart: async () => sent.push('restart'),
    publisher: {
      getSignallingState: () => state,
      createAndSendOffer: async () => sent.push('offer'),
      getStats: async () => {
        bytesReceived += growth
        return new Map([['pair', { type: 'candidate-pair', bytesReceived }]])
      },
    },
  }
  keepWorkingPath(transports)
  await Promise.all([transports.triggerIceRestart(), vi.runAllTimersAsync()])
  expect(sent).toEqual([expected])
})
