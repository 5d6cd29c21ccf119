import { createContext, use } from 'react'
import { useStore } from 'zustand'
import type { Call } from '@/call/call'
import { ownSeat, type RoomState, type Seat } from '@/call/state'
import type { MediaState } from '@/media/session'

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

export function useOwnSeat(): Seat | undefined {
  return useRoom(ownSeat)
}
