import type { Source } from '@/media/session'

/**
 * How a source is encoded. A camera always offers three layers, so that another
 * camera needs no new offer; browsers encode fewer for a small picture, and
 * would leave out the largest, so there the layers move up.
 */
export function encodings(source: Source, longerSide: number): RTCRtpEncodingParameters[] {
  if (source === 'screen') return [{ maxBitrate: 2_500_000, maxFramerate: 15 }]
  if (source !== 'camera') return [{ maxBitrate: source === 'microphone' ? 48_000 : 96_000, priority: 'high' }]
  const layers = longerSide >= 960 ? 3 : longerSide >= 480 ? 2 : 1
  const bitrates = [150_000, 500_000, 1_500_000]
  return ['q', 'h', 'f'].map((rid, i) => ({
    rid,
    active: i < layers,
    scaleResolutionDownBy: 2 ** Math.max(0, layers - 1 - i),
    maxBitrate: bitrates[i],
  }))
}

/** Asks our own encoder for DTX, which makes silence almost free. A browser takes that from the answer. */
export function withDtx(answer: string): string {
  return answer.replace(/useinbandfec=1(?!.*usedtx)/g, 'useinbandfec=1;usedtx=1')
}
