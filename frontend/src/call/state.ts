import type { Message, Schemas } from '@/api/types'

export type Seat = Schemas['Seat']
export type Commands = Schemas['RoomCommands']
export type Events = Schemas['RoomEvents']

/** The room as the server has described it to us. */
export interface RoomState {
  /** Empty until the first snapshot. */
  self: string
  room?: Schemas['Room']
  /** In order of arrival. */
  seats: Seat[]
  /** False while the socket is being opened again. */
  online: boolean
  /** Set once, when there is no coming back. */
  over?: { why: Schemas['Goodbye']['why'] } | { why: 'refused'; message: string }
}

export const emptyRoom: RoomState = { self: '', seats: [], online: false }

export function reduce(state: RoomState, { type, data }: Message<Events>): RoomState {
  switch (type) {
    case 'snapshot':
      return { ...state, self: data.self, room: data.room, seats: data.seats, online: true }
    case 'seatChanged':
      return { ...state, seats: upsert(state.seats, data.seat) }
    case 'seatLeft':
      return { ...state, seats: state.seats.filter(({ id }) => id !== data.id) }
    case 'goodbye':
      return { ...state, over: { why: data.why } }
    case 'refused':
      return data.command === 'join' ? { ...state, over: { why: 'refused', message: data.msg } } : state
    default:
      return state
  }
}

function upsert<Item extends { id: unknown }>(items: Item[], item: Item): Item[] {
  const at = items.findIndex(({ id }) => id === item.id)
  return at < 0 ? [...items, item] : items.with(at, item)
}

export function ownSeat({ seats, self }: RoomState): Seat | undefined {
  return seats.find(({ id }) => id === self)
}
