import type { Schemas } from '@/api/types'

type Sample = Schemas['QualitySample']
type Path = Exclude<Schemas['Report']['path'], ''>

/** One point of the charts. A value that is left out breaks its line. */
export interface Point {
  at: number
  upLoss?: number
  downLoss?: number
  worseLoss?: number
  delay?: number
  upKbps?: number
  downKbps?: number
}

/** A longer silence is drawn as a gap. */
const maxGapMs = 20_000

export function pointsOf(samples: Sample[]): Point[] {
  const points: Point[] = []
  let end = Number.POSITIVE_INFINITY
  for (const { at: start, seconds, report } of samples.filter(({ seconds }) => seconds > 0)) {
    const [at, { directions }] = [Date.parse(start), report]
    if (at - end > maxGapMs) points.push({ at: end })
    end = at + 1000 * seconds
    points.push({
      at,
      delay: report.delayMs,
      worseLoss: directions ? undefined : report.lossPercent,
      upLoss: directions?.upLossPercent,
      downLoss: directions?.downLossPercent,
      upKbps: directions?.upKbps,
      downKbps: directions?.downKbps,
    })
  }
  return points
}

/** Lists the samples in which the path changed or the person reconnected. `path` is set only if it changed. */
export function changesOf(samples: Sample[]): { at: string; path?: Path; reconnections: number }[] {
  let last = ''
  return samples.flatMap(({ at, reconnections, report }) => {
    const path = report.path && report.path !== last ? report.path : undefined
    last = report.path || last
    return path || reconnections ? [{ at, path, reconnections }] : []
  })
}
