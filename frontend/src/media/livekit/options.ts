import { type RoomOptions, Track, type TrackPublishOptions, VideoPreset } from 'livekit-client'
import { retryDelay } from '@/api/socket'
import type { Source } from '@/media/session'

/** Maps each source to LiveKit's name for it, and to its number in `canPublishSources`. */
export const sources: Record<Source, { name: Track.Source; number: number }> = {
  camera: { name: Track.Source.Camera, number: 1 },
  microphone: { name: Track.Source.Microphone, number: 2 },
  screen: { name: Track.Source.ScreenShare, number: 3 },
  screenAudio: { name: Track.Source.ScreenShareAudio, number: 4 },
}

export const allSources = Object.keys(sources) as Source[]

/** How long a call goes on without signalling. No host can remove or mute anyone meanwhile, so there is a limit. */
const resumeForMs = 5 * 60_000

export const roomOptions: RoomOptions = {
  adaptiveStream: false, // `setSubscriptions` says which videos are on screen.
  dynacast: true,
  disconnectOnPageLeave: true,
  // Signalling goes through our server, and media does not. While the server is away, LiveKit's client therefore keeps
  // its peer connection and tries to resume. If that connection fails too, `ReconnectingSession` makes a new one.
  reconnectPolicy: {
    nextRetryDelayInMs: ({ retryCount, elapsedMs }) => {
      if (elapsedMs > resumeForMs) return null
      return retryCount === 0 ? 0 : retryDelay(retryCount - 1)
    },
  },
}

/**
 * Publishes VP8 and Opus without RED, as the embedded engine does, so that the recorder gets the same codecs from both.
 */
export function publishOptions(source: Source): TrackPublishOptions {
  return {
    source: sources[source].name,
    stream: source === 'camera' || source === 'microphone' ? 'camera' : 'screen',
    videoCodec: 'vp8',
    backupCodec: false,
    red: false,
    dtx: true,
    simulcast: true,
    videoEncoding: { maxBitrate: 1_500_000, maxFramerate: 30 },
    videoSimulcastLayers: [new VideoPreset(320, 180, 150_000, 30), new VideoPreset(640, 360, 500_000, 30)],
    screenShareEncoding: { maxBitrate: 2_500_000, maxFramerate: 15 },
    degradationPreference: source === 'screen' ? 'maintain-resolution' : undefined,
  }
}
