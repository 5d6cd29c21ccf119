import { execFileSync } from 'node:child_process'
import { expect, type Page } from '@playwright/test'
import { tile } from './room'

/** Lets someone's picture play on for so many seconds, since a recording takes its time. */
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

/** Both halves of the gallery show the camera's purple at that time, and someone is heard. */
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
