import { expect, test } from 'vitest'
import { StatsReader } from './stats'

function report(seconds: number, candidate: object) {
  const entries = [
    { id: 't', type: 'transport', selectedCandidatePairId: 'p' },
    { id: 'p', type: 'candidate-pair', localCandidateId: 'c', currentRoundTripTime: 0.12 },
    { id: 'c', type: 'local-candidate', ...candidate },
    {
      id: 'v',
      type: 'inbound-rtp',
      bytesReceived: 5000 + seconds * 1000,
      packetsReceived: seconds * 90,
      packetsLost: 500 + seconds * 10,
    },
  ]
  return new Map(entries.map((entry) => [entry.id, { ...entry, timestamp: seconds * 1000 }]))
}

test('totals become rates since the last reading', () => {
  const reader = new StatsReader()
  expect(reader.read([report(1, {})]).down).toMatchObject({ bitsPerSecond: undefined, lossPercent: 0 })
  expect(reader.read([report(3, {})])).toMatchObject({ delayMs: 120, down: { bitsPerSecond: 8000, lossPercent: 10 } })
})

test.each([
  [{ candidateType: 'prflx', protocol: 'udp' }, 'udp'],
  [{ candidateType: 'host', protocol: 'tcp' }, 'tcp'],
  [{ candidateType: 'prflx', protocol: 'udp', relayProtocol: 'tls' }, 'relay'],
])('%j is the path %s', (candidate, path) => expect(new StatsReader().read([report(1, candidate)]).path).toBe(path))
