import type { ReactNode } from 'react'
import type { Call } from '@/call/call'
import { useViewerMark, viewerMark } from '@/session/mark'
import { useSession } from '@/session/me'
import { currentFormat } from '@/session/time'
import { drawTile, Watermark } from '@/ui/Watermark'
import { useCall } from './context'

function guestOf({ entry: { name = '', realName, phone = '' } }: Call): string {
  return `${realName ?? name} ${phone.slice(-4)}`.trim()
}

/** The text over the pictures. */
export function RoomWatermark(): ReactNode {
  return <Watermark text={useViewerMark(guestOf(useCall()))} overPictures />
}

/** The same for pictures that are painted rather than laid out, while the meeting has the option. */
export function overlayOf(call: Call): (pen: CanvasRenderingContext2D) => void {
  let drawn: { minute: number; pattern: CanvasPattern | null } | undefined
  return (pen) => {
    if (!call.room.getState().room?.watermark) return
    const now = Date.now()
    const minute = Math.floor(now / 60_000) // the text shows no seconds
    if (drawn?.minute !== minute) {
      const mark = viewerMark(useSession.getState().me, guestOf(call), currentFormat()(now))
      drawn = { minute, pattern: pen.createPattern(drawTile(mark, true, 1), 'repeat') }
    }
    if (!drawn.pattern) return
    pen.fillStyle = drawn.pattern
    pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height)
  }
}
