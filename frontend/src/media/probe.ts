import { connect } from './connect'
import type { Path, Ticket } from './session'
import { StatsReader } from './stats'

const patienceMs = 8000

interface Probe {
  /** `off` is a path that the server does not offer, and `spare` one that its engine passed over for a better. */
  result: 'open' | 'closed' | 'off' | 'spare'
  port?: string
  delayMs?: number
}

/** Tries one path to the engine, with a track that sends nothing. */
export async function probe(ticket: Ticket, path: Path): Promise<Probe> {
  const [session, context] = [connect(ticket, path), new AudioContext()]
  session.send('microphone', context.createMediaStreamDestination().stream.getAudioTracks()[0] ?? null)
  try {
    const result = await new Promise<Probe['result']>((resolve) => {
      setTimeout(resolve, patienceMs, 'closed')
      session.subscribe(() => {
        const { link, ports } = session.snapshot()
        if (Object.keys(ports).length > 0 && !ports[path]) resolve('off')
        else if (link === 'connected') resolve('open')
      })
    })
    const { delayMs, path: taken = path } = new StatsReader().read(await session.stats())
    const passedOver = result === 'open' && taken !== path && (path === 'udp' ? 'closed' : 'spare')
    return { result: passedOver || result, port: session.snapshot().ports[path], delayMs }
  } finally {
    session.close()
    context.close()
  }
}
