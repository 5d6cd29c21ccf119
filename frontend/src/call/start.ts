import type { ScreenCapture } from '@/media/screen'

/** Passed as the join screen's router state, it skips the preview. */
export interface Start {
  camera: boolean
}

let held: ScreenCapture | undefined

/** Keeps a screen for the room that is about to open. Router state cannot hold a track. */
export function holdScreen(capture: ScreenCapture | undefined): void {
  held?.video.stop()
  held?.audio?.stop()
  held = capture
}

export function takeScreen(): ScreenCapture | undefined {
  const capture = held
  held = undefined
  return capture
}
