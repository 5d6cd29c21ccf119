import { useMemo, useRef } from 'react'
import { useViewerMark } from '@/session/mark'
import { drawTile } from '@/ui/Watermark'
import { useCall, useRoom } from './context'

/** The text over the pictures, or empty for a meeting without the option. */
export function useWatermark(): string {
  const { name = '', realName, phone = '' } = useCall().entry
  const mark = useViewerMark(`${realName ?? name} ${phone.slice(-4)}`.trim())
  return useRoom(({ room }) => room?.watermark) ? mark : ''
}

/** The same for pictures that are painted rather than laid out. It stays current after it is handed over. */
export function useOverlay(): (pen: CanvasRenderingContext2D) => void {
  const text = useWatermark()
  const tile = useRef<HTMLCanvasElement>(undefined)
  tile.current = useMemo(() => (text ? drawTile(text, true, 1) : undefined), [text])
  return (pen) => {
    const pattern = tile.current && pen.createPattern(tile.current, 'repeat')
    if (!pattern) return
    pen.fillStyle = pattern
    pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height)
  }
}
