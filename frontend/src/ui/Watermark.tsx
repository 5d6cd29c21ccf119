import { type ReactNode, useMemo } from 'react'
import { layers } from './theme'

const tile = { width: 320, height: 220 }

/** A tile with slanted lines of text, as a CSS background. Drawn on a canvas, text stays text. */
function drawTile(lines: string[], color: string): string {
  const canvas = document.createElement('canvas')
  const ratio = Math.ceil(devicePixelRatio)
  canvas.width = tile.width * ratio
  canvas.height = tile.height * ratio
  const pen = canvas.getContext('2d')
  if (!pen) return 'none'
  pen.scale(ratio, ratio)
  pen.translate(tile.width / 2, tile.height / 2)
  pen.rotate(-0.35)
  pen.font = `15px ${getComputedStyle(document.body).fontFamily}`
  pen.textAlign = 'center'
  pen.fillStyle = color
  for (const [i, line] of lines.entries()) pen.fillText(line, 0, i * 22, tile.width - 40)
  return `url(${canvas.toDataURL()})`
}

/** Faint text over the whole console, or stronger text over its parent's pictures. */
export function Watermark({ text, overPictures = false }: { text: string; overPictures?: boolean }): ReactNode {
  const color = overPictures ? 'rgb(170 170 180 / 0.45)' : 'rgb(128 128 140 / 0.09)'
  const backgroundImage = useMemo(() => drawTile(text.split('\n'), color), [text, color])
  return (
    <div
      data-watermark={text}
      style={{
        position: overPictures ? 'absolute' : 'fixed',
        inset: 0,
        zIndex: overPictures ? 1 : layers.watermark,
        pointerEvents: 'none',
        backgroundImage,
        backgroundSize: `${tile.width}px ${tile.height}px`,
      }}
    />
  )
}
