import Ticker from './ticker.worker?worker'

/** Like `setInterval`, but a background tab does not slow it. Returns how to stop it. */
export function every(intervalMs: number, tick: () => void): () => void {
  const worker = new Ticker()
  let last = 0
  worker.onmessage = () => {
    // Ticks that piled up behind a slow one are dropped.
    if (performance.now() - last < intervalMs / 4) return
    tick()
    last = performance.now()
  }
  worker.postMessage(intervalMs)
  return () => {
    worker.onmessage = null
    worker.terminate()
  }
}

/** A silent player outside the page, for a canvas to draw from. */
export function offstage(track: MediaStreamTrack): HTMLVideoElement {
  const video = Object.assign(document.createElement('video'), { muted: true, playsInline: true })
  video.srcObject = new MediaStream([track])
  video.play().catch(() => {}) // it was let go before it began
  return video
}
