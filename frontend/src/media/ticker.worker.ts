addEventListener('message', ({ data: intervalMs }: MessageEvent<number>) =>
  setInterval(() => postMessage(0), intervalMs),
)
