import type { Room } from 'livekit-client'

type Transports = NonNullable<Room['engine']['pcManager']>

/** A path on which nothing arrives for this many checks is taken for dead. */
const checks = 10
const checkIntervalMs = 100

/**
 * LiveKit's client restarts ICE whenever it resumes signalling, and LiveKit drops all media until the new checks have
 * passed. When only our server was away, the path still works, so this makes the client send an ordinary offer instead.
 * The library has no option for that.
 */
export function keepWorkingPath(transports: Transports): void {
  const restart = transports.triggerIceRestart.bind(transports)
  const { publisher, subscriber } = transports
  if (subscriber) return // With two peer connections, LiveKit itself restarts ICE.
  transports.triggerIceRestart = async () => {
    // Only a restart replaces an offer that was lost with the signalling.
    if ((await isReceiving(publisher)) && publisher.getSignallingState() === 'stable')
      await publisher.createAndSendOffer()
    else await restart()
  }
}

async function isReceiving(transport: Transports['publisher']): Promise<boolean> {
  const received = async () => {
    const entries: { type: string; bytesReceived?: number }[] = [...((await transport.getStats())?.values() ?? [])]
    return entries.reduce(
      (sum, { type, bytesReceived = 0 }) => sum + (type === 'candidate-pair' ? bytesReceived : 0),
      0,
    )
  }
  const before = await received()
  for (let check = 0; check < checks; check++) {
    await new Promise((resolve) => setTimeout(resolve, checkIntervalMs))
    if ((await received()) > before) return true
  }
  return false
}
