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

/** Faint text over the whole console. */
export function Watermark({ text }: { text: string }): ReactNode {
  const backgroundImage = useMemo(() => drawTile([text], 'rgb(128 128 140 / 0.09)'), [text])
  return (
    <div
      data-watermark={text}
      style={{
        position: 'fixed',
        inset: 0,
        zIndex: layers.watermark,
        pointerEvents: 'none',
        backgroundImage,
        backgroundSize: `${tile.width}px ${tile.height}px`,
      }}
    />
  )
}
