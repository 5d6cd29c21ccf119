import type { Schemas } from '@/api/types'

// The seam between a call and whatever moves its sound and pictures.

export type PeerId = string
export type VideoSource = 'camera' | 'screen'
export type Source = VideoSource | 'microphone' | 'screenAudio'
export type Tracks = Partial<Record<Source, MediaStreamTrack>>
export type Ticket = Schemas['Ticket']

export interface Want {
  peer: PeerId
  source: VideoSource
  /** In device pixels. */
  height: number
}

export interface MediaState {
  /** `blocked` means that the server answers but media does not get through. It keeps trying. */
  link: 'connecting' | 'connected' | 'blocked'
  /** The loudest first. */
  speakers: PeerId[]
  tracks: Record<PeerId, Tracks>
}

export const noMedia: MediaState = { link: 'connecting', speakers: [], tracks: {} }

/** It remembers what it is told, and restores it after a broken connection. */
export interface MediaSession {
  send(source: Source, track: MediaStreamTrack | null): void
  mute(source: Source, muted: boolean): void
  /** The whole list of videos on screen; the rest are paused. Sound never depends on it. */
  view(wants: Want[]): void
  snapshot(): MediaState
  subscribe(onChange: () => void): () => void
  close(): void
}
