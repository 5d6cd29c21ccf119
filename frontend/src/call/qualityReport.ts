import type { Schemas } from '@/api/types'
import type { ConnectionStats } from '@/media/stats'
import type { CallMedia } from './media'

/**
 * Statistics are sampled every 2 s. Each report averages this many samples, so that a brief loss is not shown as a bad
 * connection.
 */
const samplesPerReport = 3

/** Sends the room regular reports of loss, bit rate, round-trip time and transport, until the result is called. */
export function reportQuality(
  media: Pick<CallMedia, 'stats' | 'store'>,
  send: (report: Schemas['Report']) => void,
): () => void {
  const pending: ConnectionStats[] = []
  return media.stats.subscribe((stats) => {
    if (!stats || pending.push(stats) < samplesPerReport) return
    const samples = pending.splice(0)
    const mean = (of: (sample: ConnectionStats) => number) =>
      samples.reduce((sum, sample) => sum + of(sample), 0) / samples.length
    const percent = (of: (sample: ConnectionStats) => number) => Math.round(10 * mean(of)) / 10
    const kbps = (way: 'up' | 'down') => Math.round(mean((sample) => sample[way].bitsPerSecond ?? 0) / 1000)
    const blocked = media.store.getState().status === 'blocked'
    send({
      lossPercent: percent(({ up, down }) => Math.max(up.lossPercent, down.lossPercent)),
      delayMs: stats.delayMs,
      path: blocked ? 'blocked' : (stats.path ?? ''),
      // An older server ignores this, as it does any field of a socket message that it does not know.
      directions: {
        upLossPercent: percent(({ up, resentPercent = 0 }) => Math.max(up.lossPercent, resentPercent)),
        downLossPercent: percent(({ down }) => down.lossPercent),
        upKbps: kbps('up'),
        downKbps: kbps('down'),
      },
    })
  })
}
