import { type ReactNode, useLayoutEffect, useRef } from 'react'
import { layers } from './theme'

const tile = { width: 320, height: 220 }

/** A tile with slanted lines of text. Drawn on a canvas, text stays text. */
export function drawTile(text: string, overPictures: boolean, ratio: number): HTMLCanvasElement {
  const canvas = document.createElement('canvas')
  canvas.width = tile.width * ratio
  canvas.height = tile.height * ratio
  const pen = canvas.getContext('2d')
  if (!pen) return canvas
  pen.scale(ratio, ratio)
  pen.translate(tile.width / 2, tile.height / 2)
  pen.rotate(-0.35)
  pen.font = `15px ${getComputedStyle(document.body).fontFamily}`
  pen.textAlign = 'center'
  pen.fillStyle = overPictures ? 'rgb(170 170 180 / 0.45)' : 'rgb(128 128 140 / 0.09)'
  for (const [i, line] of text.split('\n').entries()) pen.fillText(line, 0, i * 22, tile.width - 40)
  return canvas
}

/** Marked important, so that no added style sheet hides it. */
function styleOf(text: string, overPictures: boolean): string {
  const picture = drawTile(text, overPictures, Math.ceil(devicePixelRatio)).toDataURL()
  return [
    'all: initial',
    'display: block',
    `position: ${overPictures ? 'absolute' : 'fixed'}`,
    'inset: 0',
    `z-index: ${overPictures ? 1 : layers.watermark}`,
    'pointer-events: none',
    `background: url(${picture}) 0 0 / ${tile.width}px ${tile.height}px`,
    '',
  ].join(' !important;')
}

/** Faint text over the whole console, or stronger text over its parent's pictures. Taken out or altered, it returns. */
export function Watermark({ text, overPictures = false }: { text: string; overPictures?: boolean }): ReactNode {
  const anchor = useRef<HTMLTemplateElement>(null)
  const parent = useRef<HTMLElement>(undefined)
  useLayoutEffect(() => {
    parent.current ??= anchor.current?.parentElement ?? undefined
    const place = parent.current
    if (!place) return
    const style = styleOf(text, overPictures)
    let mark: HTMLElement | undefined
    const restore = () => {
      mark?.remove()
      mark = document.createElement('div')
      mark.dataset.watermark = text
      mark.setAttribute('style', style)
      place.append(mark)
      guard.observe(mark, { attributes: true })
      guard.takeRecords() // our own doing
    }
    const guard = new MutationObserver(
      (changes) => (mark?.parentElement !== place || changes.some(({ target }) => target === mark)) && restore(),
    )
    guard.observe(place, { childList: true })
    restore()
    return () => {
      guard.disconnect()
      mark?.remove()
    }
  }, [text, overPictures])
  return <template ref={anchor} />
}
