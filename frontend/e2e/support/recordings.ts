import { execFileSync } from 'node:child_process'
import { expect, type Page } from '@playwright/test'
import { tile } from './room'

/** Waits until someone's video has played for this many more seconds, so that a recording has content. */
export async function talk(page: Page, name: string, seconds: number) {
  const time = () =>
    tile(page, name)
      .locator('video')
      .evaluate((video: HTMLVideoElement) => video.currentTime)
  const until = (await time()) + seconds
  await expect.poll(time, { intervals: [200] }).toBeGreaterThan(until)
}

const ffmpeg = (...args: string[]) => execFileSync('ffmpeg', ['-v', 'error', ...args, 'pipe:1'])
export const seconds = (path: string) =>
  Number(execFileSync('ffprobe', ['-v', 'error', '-show_entries', 'format=duration', '-of', 'csv=p=0', path]))

/** Returns a time just before a video's last frame. On a busy machine that can be seconds before the sound ends. */
export function lastFrame(path: string) {
  const ofFrames = ['-select_streams', 'v', '-show_entries', 'packet=pts_time', '-of', 'csv=p=0']
  const times = execFileSync('ffprobe', ['-v', 'error', ...ofFrames, path], { encoding: 'utf8' })
  return Math.max(...times.match(/[\d.]+/g).map(Number)) - 0.1
}

/**
 * Checks a recording: both halves of the gallery show the fake camera's purple at second `at`, and the audio is not
 * silent.
 */
export function expectMeeting(path: string, at: number) {
  const row = ffmpeg(
    '-ss',
    String(at),
    '-i',
    path,
    '-frames:v',
    '1',
    '-vf',
    'crop=iw:8:0:ih*0.33,scale=4:2',
    '-pix_fmt',
    'rgb24',
    '-f',
    'rawvideo',
  )
  for (const [red, green, blue] of [row.subarray(3, 6), row.subarray(6, 9)])
    expect(blue > 130 && red > green).toBe(true)
  const samples = new Int8Array(ffmpeg('-i', path, '-ac', '1', '-ar', '2000', '-f', 's8'))
  expect(Math.max(...samples)).toBeGreaterThan(4)
}

/** Counts the pixels of a picture, or of a video's frame at second `at`, that are clearly one of red, green and blue. */
export function pixelsOf(colour: 'red' | 'green' | 'blue', path: string, at = 0): number {
  const frame = ['-frames:v', '1', '-vf', 'scale=640:360', '-pix_fmt', 'rgb24', '-f', 'rawvideo']
  const [rgb, main] = [ffmpeg('-ss', String(at), '-i', path, ...frame), ['red', 'green', 'blue'].indexOf(colour)]
  let count = 0
  for (let i = 0; i < rgb.length; i += 3)
    if ([1, 2].every((other) => rgb[i + main] > rgb[i + ((main + other) % 3)] + 70)) count++
  return count
}
