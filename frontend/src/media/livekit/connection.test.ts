import { EventEmitter } from 'node:events'
import { ConnectionState, RoomEvent, Track } from 'livekit-client'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { ReconnectingSession } from '@/media/reconnectingSession'
import { LiveKitConnection } from './connection'
import { roomOptions, sources } from './options'

const rooms = vi.hoisted(() => [])

// The library's Room is faked to play the server: a test sets its state and emits its events.
vi.mock('livekit-client', async (original) => ({
  ...(await original()),
  Room: class extends EventEmitter {
    engine = new EventEmitter()
    remoteParticipants = new Map()
    published = new Map()
    localParticipant = {
      permissions: { canPublishSources: [] },
      getTrackPublication: (source) => this.published.get(source),
      publishTrack: async (track, { source }) => {
        const publication = { track: Object.assign(track, { mediaStreamTrack: track }), muted: false }
        publication.mute = async () => Object.assign(publication, { muted: true })
        publication.unmute = async () => Object.assign(publication, { muted: false })
        this.published.set(source, publication)
      },
      unpublishTrack: async (track) => {
        for (const [source, publication] of this.published)
          if (publication.track === track) this.published.delete(source)
      },
    }
    connect = async () => rooms.push(this)
    disconnect = async () => {}
  },
}))

const pass = (ms = 0) => vi.advanceTimersByTimeAsync(ms)
const room = () => rooms.at(-1)
const microphone = { readyState: 'live', clone: () => ({ copyOf: microphone }) }
const sentMicrophone = () => room().published.get(Track.Source.Microphone)
let session: ReconnectingSession

async function allowMicrophone() {
  room().localParticipant.permissions.canPublishSources = [sources.microphone.number]
  room().emit(RoomEvent.ParticipantPermissionsChanged)
  await pass()
}

beforeEach(async () => {
  vi.useFakeTimers()
  rooms.length = 0
  session = new ReconnectingSession(async () => LiveKitConnection, {
    engine: 'livekit',
    url: '/media',
    token: 'ticket',
  })
  await pass()
})

afterEach(() => {
  session.close()
  vi.useRealTimers()
})

test('a microphone is published once it is allowed, and then follows the mute', async () => {
  session.send('microphone', microphone)
  await pass()
  expect(sentMicrophone()).toBeUndefined()
  await allowMicrophone()
  expect(sentMicrophone()).toMatchObject({ track: { copyOf: microphone }, muted: false })
  session.mute('microphone', true)
  await pass()
  expect(sentMicrophone().muted).toBe(true)
})

test('after a disconnection the room is joined again, and a muted microphone is not published', async () => {
  session.send('microphone', microphone)
  session.mute('microphone', true)
  room().emit(RoomEvent.Disconnected)
  expect(session.snapshot().status).toBe('connecting')
  await pass(2000)
  await allowMicrophone()
  expect([rooms.length, session.snapshot().status, sentMicrophone()]).toEqual([2, 'connected', undefined])
})

function signalling(works: boolean) {
  room().state = works ? ConnectionState.Connected : ConnectionState.SignalReconnecting
  room().emit(works ? RoomEvent.Reconnected : RoomEvent.SignalReconnecting)
  return pass()
}

test('without signalling the call goes on, what is turned off stops, and what is turned on waits', async () => {
  const camera = () => ({ readyState: 'live', clone: () => ({ stop: vi.fn() }) })
  const sentCamera = () => room().published.get(Track.Source.Camera)
  room().engine.emit('signalConnected', { iceServers: [] })
  room().localParticipant.permissions.canPublishSources = [sources.microphone.number, sources.camera.number]
  session.send('microphone', microphone)
  session.send('camera', camera())
  await pass()
  const first = sentCamera()

  await signalling(false)
  await pass(60_000)
  expect([rooms.length, session.snapshot().status, first.muted]).toEqual([1, 'connected', false])
  session.mute('microphone', true)
  session.send('camera', null)
  expect([sentMicrophone().muted, first.muted]).toEqual([true, true])
  session.send('camera', camera())
  await pass(1000)
  expect(first.track.stop).toHaveBeenCalledOnce()
  expect(sentCamera()).toBe(first)

  await signalling(true)
  expect(sentCamera()).not.toBe(first)
  expect([rooms.length, sentMicrophone().muted, sentCamera().muted]).toEqual([1, true, false])
})

test('signalling is retried at once, then every two seconds at most, and given up after five minutes', () => {
  const delay = (retryCount, elapsedMs) => roomOptions.reconnectPolicy.nextRetryDelayInMs({ retryCount, elapsedMs })
  expect(delay(0, 0)).toBe(0)
  expect(delay(150, 299_000)).toBeGreaterThanOrEqual(1000)
  expect(delay(150, 299_000)).toBeLessThanOrEqual(2000)
  expect(delay(151, 301_000)).toBeNull()
})

test('audio is always subscribed to, and a video only once it is on screen', async () => {
  const offered = () => {
    const publication = { isDesired: false, setSubscribed: (isDesired) => Object.assign(publication, { isDesired }) }
    return publication
  }
  const ann = { [Track.Source.Microphone]: offered(), [Track.Source.Camera]: offered() }
  const subscribed = () => Object.values(ann).map(({ isDesired }) => isDesired)
  room().remoteParticipants.set('ann', { getTrackPublication: (source) => ann[source] })
  room().emit(RoomEvent.TrackPublished)
  expect(subscribed()).toEqual([true, false])
  session.setSubscriptions([{ peer: 'ann', source: 'camera', height: 180 }])
  expect(subscribed()).toEqual([true, true])
})

test('a large room subscribes to a pool of voices, receives the loudest four, and lets a new speaker in', async () => {
  const microphones = Array.from({ length: 60 }, (_, i) => {
    const publication = { isDesired: false, isMuted: false, track: {}, enabled: true }
    publication.setSubscribed = (isDesired) => Object.assign(publication, { isDesired })
    publication.setEnabled = (enabled) => Object.assign(publication, { enabled })
    room().remoteParticipants.set(`${i}`, { getTrackPublication: (s) => s === Track.Source.Microphone && publication })
    return publication
  })
  const where = (holds) => [...microphones.keys()].filter((i) => holds(microphones[i]))
  const subscribed = () => where(({ isDesired }) => isDesired)
  room().emit(RoomEvent.TrackPublished)
  const pool = subscribed()
  expect(pool).toHaveLength(25)

  room().emit(RoomEvent.DataReceived, undefined, { identity: '59' }, undefined, 'speaking')
  room().emit(RoomEvent.TrackUnmuted, { source: Track.Source.Microphone }, { identity: '58' })
  expect(subscribed()).toEqual([...pool.slice(0, 23), 58, 59])

  room().emit(
    RoomEvent.ActiveSpeakersChanged,
    [59, 0, 1, 2, 3, 4].map((i) => ({ identity: `${i}` })),
  )
  expect(where(({ enabled }) => !enabled)).toEqual([3, 4])
})
