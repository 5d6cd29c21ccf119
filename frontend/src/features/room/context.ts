import { createContext, use } from 'react'
import { useStore } from 'zustand'
import { useShallow } from 'zustand/shallow'
import type { Call } from '@/call/call'
import type { Pending } from '@/call/outbox'
import { mayDraw, ownSeat, type RoomState, type Seat, seatsOnStage, sharerOf } from '@/call/state'
import type { MediaState } from '@/media/session'
import { useRoomUi } from './roomUi'

export const CallContext = createContext<Call | undefined>(undefined)

export function useCall(): Call {
  const call = use(CallContext)
  if (!call) throw new Error('useCall outside a room')
  return call
}

export function useRoom<Part>(select: (state: RoomState) => Part): Part {
  return useStore(useCall().room, select)
}

export function useMedia<Part>(select: (state: MediaState) => Part): Part {
  return useStore(useCall().media.store, select)
}

/** Returns the commands whose answers are overdue. */
export function usePending(): Pending[] {
  return useStore(useCall().pending)
}

export function useOwnSeat(): Seat | undefined {
  return useRoom(ownSeat)
}

/** Whether the meeting is confidential, and so offers no files and no exports. */
export function useConfidential(): boolean {
  return useRoom(({ room }) => room?.confidential ?? false)
}

export function useOnStage(): Seat[] {
  return useRoom(useShallow(seatsOnStage))
}

/** Returns the path and header parameters that authenticate an HTTP request as this seat. */
export function useSeatAuth(): { path: { number: string }; header: { 'X-Seat-Key': string } } {
  const number = useRoom(({ room }) => room?.number ?? '')
  const key = useRoom(({ key }) => key)
  return { path: { number }, header: { 'X-Seat-Key': key } }
}

/** Whether someone is sharing a screen or the whiteboard, which overrides the layout, the pin and the spotlight. */
export function useScreenOnStage(): boolean {
  return useRoom((state) => sharerOf(state) !== undefined)
}

/** Whether a finger on the stage draws, and so can neither swipe nor bring back hidden controls. */
export function useDrawing(): boolean {
  const annotating = useRoomUi(({ annotating }) => annotating)
  return useRoom((state) => {
    const sharer = sharerOf(state)
    return sharer !== undefined && (Boolean(sharer.board) || (annotating && mayDraw(ownSeat(state), sharer)))
  })
}
