import { expect, test, vi } from 'vitest'
import { CallMedia } from './media'
import { reportQuality } from './qualityReport'

test('a report averages three readings, and keeps the directions apart', () => {
  const [media, send] = [new CallMedia(), vi.fn()]
  const stop = reportQuality(media, send)
  for (const [up, down] of [
    [30, 0],
    [6, 0],
    [0, 3],
    [50, 50],
  ])
    media.stats.setState({
      path: 'udp',
      delayMs: 40,
      jitterMs: 0,
      resentPercent: up,
      up: { lossPercent: up / 3, bitsPerSecond: 500_000 },
      down: { lossPercent: down, bitsPerSecond: 1_200_000 },
    })
  stop()
  const directions = { upLossPercent: 12, downLossPercent: 1, upKbps: 500, downKbps: 1200 }
  expect(send.mock.calls).toEqual([[{ lossPercent: 5, delayMs: 40, path: 'udp', directions }]])
})
