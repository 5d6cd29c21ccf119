import { Socket } from '@/api/socket'
import type { Message, Schemas } from '@/api/types'
import type { MediaState, Source, Ticket } from '@/media/session'
import { encodings, withDtx } from './encodings'

type Events = Schemas['MediaEvents']

interface Listener {
  changed(change: Partial<MediaState>): void
  broken(): void
}

/** Runs steps one after another, since a peer connection takes one negotiation at a time. */
class Steps {
  private last = Promise.resolve()
  constructor(private readonly failed: () => void) {}

  add(step: () => Promise<void>): void {
    this.last = this.last.then(step).catch(this.failed)
  }
}

/**
 * One signalling socket and its two peer connections: up for what we send,
 * down for what we receive. It is thrown away when any of them breaks.
 */
export class Connection {
  readonly socket: Socket<Schemas['MediaCommands'], Events>
  private up?: RTCPeerConnection
  private down?: RTCPeerConnection
  private readonly upSteps = new Steps(() => this.break())
  private readonly downSteps = new Steps(() => this.break())
  private readonly senders = new Map<Source, RTCRtpTransceiver>()
  private answered?: (sdp: string) => void
  private closed = false

  constructor(
    ticket: Ticket,
    private readonly listener: Listener,
  ) {
    this.socket = new Socket(ticket.url, { message: (message) => this.receive(message), closed: () => this.break() })
    this.socket.send('hello', { token: ticket.token })
  }

  /** Whether a peer connection has been offered and has not come up. */
  get pending(): boolean {
    return [this.up, this.down].some((pc) => pc?.remoteDescription && pc.connectionState !== 'connected')
  }

  send(source: Source, track: MediaStreamTrack | null): void {
    this.upSteps.add(async () => {
      const sender = this.senders.get(source)?.sender
      if (sender) {
        await sender.replaceTrack(track)
        if (track) await tune(sender, source, track)
      } else if (track) {
        await this.publish(source, track)
      }
    })
  }

  close(): void {
    this.closed = true
    this.socket.close()
    this.up?.close()
    this.down?.close()
  }

  private break(): void {
    if (this.closed) return
    this.listener.broken()
    this.close()
  }

  private open(): RTCPeerConnection {
    if (this.closed) throw new Error('the connection is closed')
    const pc = new RTCPeerConnection({ bundlePolicy: 'max-bundle' })
    pc.onconnectionstatechange = () => {
      if (pc.connectionState === 'connected') this.listener.changed({ link: 'connected' })
      if (pc.connectionState === 'failed') this.break()
    }
    pc.onsignalingstatechange = () => {
      if (pc.signalingState === 'stable') setTimeout(() => this.askToBeCalled(pc), 1000)
    }
    return pc
  }

  /** A browser that has still made no check has no address that it can call the server from. */
  private askToBeCalled(pc: RTCPeerConnection): void {
    if (pc.iceConnectionState !== 'new') return
    const candidates = pc.localDescription?.sdp.match(/candidate:.*/g) ?? []
    this.socket.send('callMe', { up: pc === this.up, candidates })
  }

  private async publish(source: Source, track: MediaStreamTrack): Promise<void> {
    this.up ??= this.open()
    const transceiver = this.up.addTransceiver(track, {
      direction: 'sendonly',
      sendEncodings: encodings(source, longerSide(track)),
    })
    this.senders.set(source, transceiver)
    const offer = await this.up.createOffer()
    await this.up.setLocalDescription(offer)
    const sources = Object.fromEntries([...this.senders].map(([source, { mid }]) => [mid, source]))
    const answer = await new Promise<string>((resolve) => {
      this.answered = resolve
      this.socket.send('upOffer', { sdp: offer.sdp ?? '', sources })
    })
    await this.up.setRemoteDescription({ type: 'answer', sdp: withDtx(answer) })
    await tune(transceiver.sender, source, track)
  }

  private receive({ type, data }: Message<Events>): void {
    switch (type) {
      case 'upAnswer':
        this.answered?.(data.sdp)
        break
      case 'downOffer':
        this.downSteps.add(() => this.answer(data.sdp))
        break
      case 'lanes': // after the offer that brought their transceivers
        this.downSteps.add(async () => this.listener.changed({ tracks: this.tracks(data.lanes) }))
        break
      case 'speakers':
        this.listener.changed({ speakers: data.peers })
    }
  }

  private async answer(sdp: string): Promise<void> {
    this.down ??= this.open()
    await this.down.setRemoteDescription({ type: 'offer', sdp })
    const answer = await this.down.createAnswer()
    await this.down.setLocalDescription(answer)
    this.socket.send('downAnswer', { sdp: answer.sdp ?? '' })
  }

  private tracks(lanes: Schemas['Lane'][]): MediaState['tracks'] {
    const byMid = new Map(this.down?.getTransceivers().map(({ mid, receiver }) => [mid, receiver.track]))
    const tracks: MediaState['tracks'] = {}
    for (const { peer, source, audioMid, videoMid } of lanes) {
      const sound = source === 'camera' ? 'microphone' : 'screenAudio'
      tracks[peer] = { ...tracks[peer], [source]: byMid.get(videoMid), [sound]: byMid.get(audioMid) }
    }
    return tracks
  }
}

function longerSide(track: MediaStreamTrack): number {
  const { width = 1280, height = 0 } = track.getSettings()
  return Math.max(width, height)
}

/** Fits a sender to its track. A shared screen keeps its pixels and drops frames. */
async function tune(sender: RTCRtpSender, source: Source, track: MediaStreamTrack): Promise<void> {
  if (track.kind !== 'video') return
  const parameters = sender.getParameters()
  const wanted = encodings(source, longerSide(track))
  for (const [i, encoding] of parameters.encodings.entries()) Object.assign(encoding, wanted[i])
  if (source === 'screen') parameters.degradationPreference = 'maintain-resolution'
  await sender.setParameters(parameters).catch(() => {}) // the browser's own choices work too
}
