import type { TransportPath } from './session'

export interface StreamStats {
  /** Undefined until there are two readings to compare. */
  bitsPerSecond?: number
  lossPercent: number
  /** The resolution of the largest video, such as `1280×720`. `frameRate` is that video's too. */
  resolution?: string
  frameRate?: number
}

export interface ConnectionStats {
  path?: TransportPath
  /** The round-trip time. */
  delayMs: number
  jitterMs: number
  /** The share of the uplink's packets that were retransmissions, if any. Their loss was repaired, so `up` may not show it. */
  resentPercent?: number
  up: StreamStats
  down: StreamStats
}

/** The members that we read, from all types of stats entry. */
type Entry = RTCStats &
  Partial<Omit<RTCInboundRtpStreamStats & RTCOutboundRtpStreamStats & RTCIceCandidatePairStats, keyof RTCStats>> & {
    selectedCandidatePairId?: string
    selected?: boolean
    candidateType?: string
    protocol?: string
    relayProtocol?: string
  }

/** Turns the cumulative counters of `getStats` into rates since the previous reading. */
export class StatsReader {
  private before = new Map<string, Entry>()

  read(reports: ReadonlyMap<string, Entry>[]): ConnectionStats {
    const now = new Map(
      reports.flatMap((report, i) => [...report].map(([id, entry]) => [`${i} ${id}`, entry] as const)),
    )
    const before = this.before
    this.before = now
    const of = (type: string) => [...now].filter(([, entry]) => entry.type === type)
    const perSecond = (
      type: string,
      member:
        | 'bytesSent'
        | 'bytesReceived'
        | 'packetsSent'
        | 'packetsReceived'
        | 'packetsLost'
        | 'retransmittedPacketsSent',
    ) =>
      of(type).reduce((sum, [id, entry]) => {
        const old = before.get(id)
        const seconds = old ? (entry.timestamp - old.timestamp) / 1000 : 0
        return seconds > 0 ? sum + Math.max(0, (entry[member] ?? 0) - (old?.[member] ?? 0)) / seconds : sum
      }, 0)
    const flow = (type: string, bytes: number, lost: number, all: number): StreamStats => {
      const [largest] = of(type)
        .map(([, entry]) => entry)
        .filter(({ framesPerSecond }) => framesPerSecond)
        .sort((a, b) => (b.frameHeight ?? 0) - (a.frameHeight ?? 0))
      return {
        bitsPerSecond: of(type).some(([id]) => before.has(id)) ? 8 * bytes : undefined,
        lossPercent: all > 0 ? Math.min(100, Math.round((1000 * lost) / all) / 10) : 0,
        resolution: largest && `${largest.frameWidth}×${largest.frameHeight}`,
        frameRate: largest?.framesPerSecond,
      }
    }
    const lostDown = perSecond('inbound-rtp', 'packetsLost')
    const [resent, sent] = [
      perSecond('outbound-rtp', 'retransmittedPacketsSent'),
      perSecond('outbound-rtp', 'packetsSent'),
    ]
    const pairs = reports.flatMap((report) => selectedPairOf(report) ?? [])
    const audio = of('inbound-rtp').filter(([, { kind }]) => kind === 'audio')
    return {
      path: pairs[0]?.path,
      delayMs: Math.round(Math.max(0, ...pairs.map(({ delayMs }) => delayMs))),
      jitterMs: Math.round(1000 * Math.max(0, ...audio.map(([, { jitter = 0 }]) => jitter))),
      resentPercent: resent > 0 && sent > 0 ? Math.min(100, (100 * resent) / sent) : undefined,
      up: flow(
        'outbound-rtp',
        perSecond('outbound-rtp', 'bytesSent'),
        perSecond('remote-inbound-rtp', 'packetsLost'),
        sent,
      ),
      down: flow(
        'inbound-rtp',
        perSecond('inbound-rtp', 'bytesReceived'),
        lostDown,
        lostDown + perSecond('inbound-rtp', 'packetsReceived'),
      ),
    }
  }
}

function selectedPairOf(report: ReadonlyMap<string, Entry>): { path: TransportPath; delayMs: number } | undefined {
  const entries = [...report.values()]
  const chosen = entries.find(({ selectedCandidatePairId }) => selectedCandidatePairId)?.selectedCandidatePairId
  // Firefox sets `selected` on the pair instead.
  const pair = entries.find(({ id, selected }) => id === chosen || selected)
  const local = report.get(pair?.localCandidateId ?? '')
  if (!local) return undefined
  const path =
    local.candidateType === 'relay' || local.relayProtocol ? 'relay' : local.protocol === 'tcp' ? 'tcp' : 'udp'
  return { path, delayMs: 1000 * (pair?.currentRoundTripTime ?? 0) }
}
