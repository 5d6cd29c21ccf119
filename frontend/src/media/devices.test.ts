import { beforeEach, expect, test, vi } from 'vitest'
import { choices } from './choices'
import { Devices } from './devices'

const failure = (name) => Object.assign(new Error(), { name })
let tracks = []

function browser(decide = () => {}) {
  const getUserMedia = async (wanted) => {
    await decide(wanted)
    const made = Object.keys(wanted).map((kind) => ({ kind, stop: vi.fn(), getSettings: () => ({}) }))
    tracks.push(...made)
    return { getTracks: () => made }
  }
  vi.stubGlobal('navigator', {
    mediaDevices: Object.assign(new EventTarget(), { getUserMedia, enumerateDevices: async () => [] }),
  })
  return new Devices()
}

beforeEach(() => {
  tracks = []
  choices.setState({ camera: '', background: '' })
})

test.each([
  ['NotFoundError', 'missing'],
  ['NotAllowedError', 'denied'],
  ['NotReadableError', 'busy'],
])('a camera that fails with %s is %s, and the microphone still works', async (name, problem) => {
  const devices = browser((wanted) => wanted.video && Promise.reject(failure(name)))
  await devices.start(['microphone', 'camera'])
  expect(devices.store.getState()).toMatchObject({
    microphone: { on: true, track: tracks[0] },
    camera: { on: false, problem },
  })
})

test('a remembered camera that is gone gives way to the default', async () => {
  choices.setState({ camera: 'unplugged' })
  const devices = browser((wanted) => wanted.video.deviceId && Promise.reject(failure('OverconstrainedError')))
  await devices.start(['camera'])
  expect(devices.store.getState().camera).toEqual({ on: true, track: tracks[0] })
})

test('a camera turned off while it opens does not stay lit', async () => {
  const devices = browser()
  await Promise.all([devices.set('camera', true), devices.set('camera', false)])
  expect(devices.store.getState().camera).toEqual({ on: false })
  expect(tracks[0].stop).toHaveBeenCalled()
})

test('another microphone stays muted', async () => {
  const devices = browser()
  await devices.start(['microphone'])
  await devices.set('microphone', false)
  await devices.choose('microphone', 'headset')
  expect(devices.store.getState().microphone).toEqual({ on: false, track: tracks[1] })
  expect(tracks[1].enabled).toBe(false)
})

test('a camera whose background cannot be hidden stays off', async () => {
  vi.doMock('./effects/background', () => ({ replaceBackground: () => Promise.reject(new Error()) }))
  const devices = browser()
  await devices.start(['microphone', 'camera'])
  await devices.change('camera', { background: 'blur' })
  expect(devices.store.getState()).toMatchObject({ microphone: { on: true }, camera: { on: false, problem: 'effect' } })
  expect(tracks.map(({ kind, stop }) => [kind, stop.mock.calls.length])).toEqual([
    ['audio', 0],
    ['video', 1],
    ['video', 1],
  ])
})
