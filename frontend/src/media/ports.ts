import type { MediaState } from './session'

// What a firewall must let through, in words such as `UDP 7882`.

export function relayPorts(urls: string[]): string | undefined {
  const ports = urls.map((url) => {
    const secure = url.startsWith('turns:')
    return `${secure || url.includes('=tcp') ? 'TCP' : 'UDP'} ${url.match(/:(\d+)(\?|$)/)?.[1] ?? (secure ? 5349 : 3478)}`
  })
  return [...new Set(ports)].join(' / ') || undefined
}

/** The ports that the other side has offered. */
export function portsIn(reports: RTCStatsReport[]): MediaState['ports'] {
  const entries: { type: string; protocol: string; port: number }[] = reports.flatMap((report) => [...report.values()])
  const offered = entries.filter(({ type }) => type === 'remote-candidate')
  return Object.fromEntries(offered.map(({ protocol, port }) => [protocol, `${protocol.toUpperCase()} ${port}`]))
}
