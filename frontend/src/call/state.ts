import type { Message, Schemas } from '@/api/types'
import { withBatch, withChangedLines, withLines, withRoster } from './batch'
import { type Caption, withCaptions } from './captions'

export type Seat = Schemas['Seat']
export type ChatLine = Schemas['ChatLine']
export type Poll = Schemas['Poll']
export type Question = Schemas['Question']
export type Commands = Required<Schemas['RoomCommands']>
export type Events = Schemas['RoomEvents']

/** The room socket's optional features that this client supports. The first release had none of them. */
export const features = [
  'acks',
  'heartbeat',
  'undoRemoval',
  'privateReplies',
  'batches',
  'chatHistory',
  'captions',
  'richChat',
  'documents',
  'pollSets',
  'streaming',
] as const

/** The room as the server has described it to us. */
export interface RoomState {
  /** Our own seat's id. It is empty until the first snapshot. */
  self: string
  /** The secret that authenticates this seat on a new socket or in an HTTP request. */
  key: string
  room?: Schemas['Room']
  /** In order of arrival. */
  seats: Seat[]
  /** The end of the chat, oldest first. */
  chat: ChatLine[]
  /** Whether the server has lines from before those, which `Call.loadEarlierChat` fetches. */
  earlierChat: boolean
  polls: Poll[]
  questions: Question[]
  /** The captions since the last snapshot, and with `CaptionWish.history` all of them. */
  captions: Caption[]
  /** False while the socket is reconnecting. */
  online: boolean
  /** Whether the socket is open but has not answered for some seconds. */
  stalled: boolean
  /** How many sockets have closed since the last snapshot. */
  failures: number
  /**
   * The optional features that the server supports. The desktop app carries its own console, so the server may be
   * older.
   */
  features: string[]
  /** Once the call is over, the text of the messages that may not have been delivered. */
  unsent: string[]
  /** Why the call has ended. It is set once, and no reconnection follows. */
  over?: { why: Schemas['Goodbye']['why'] } | { why: 'refused'; reason: string; message: string }
}

export const emptyRoom: RoomState = {
  self: '',
  key: '',
  seats: [],
  chat: [],
  earlierChat: false,
  polls: [],
  questions: [],
  captions: [],
  online: false,
  stalled: false,
  failures: 0,
  features: [],
  unsent: [],
}

export function reduce(state: RoomState, { type, data }: Message<Events>): RoomState {
  switch (type) {
    case 'snapshot': {
      const { features = [], earlierChat = false, rosterFollows, ...room } = data
      // Until a large room's roster arrives, the seats that we had stay, so that a reconnection does not empty the stage.
      const seats = rosterFollows ? data.seats.reduce(upsert, state.seats) : data.seats
      return { ...state, ...room, seats, features, earlierChat, captions: [], online: true, failures: 0 }
    }
    case 'roster':
      return { ...state, seats: withRoster(state, data) }
    case 'batch':
      return {
        ...state,
        seats: withBatch(state, data),
        chat: withChangedLines(withLines(state.chat, data.chat), data.changedLines),
      }
    case 'lineChanged':
      return { ...state, chat: withChangedLines(state.chat, [data.line]) }
    case 'chatPage': // A page that was asked for before the last snapshot may no longer fit.
      return data.before === state.chat[0]?.id
        ? { ...state, chat: [...data.lines, ...state.chat], earlierChat: data.earlier }
        : state
    case 'caption':
      return { ...state, captions: withCaptions(state.captions, [data]) }
    case 'captionPage':
      return { ...state, captions: withCaptions(state.captions, data.captions) }
    case 'roomChanged':
      return { ...state, room: data.room }
    case 'chatLine':
      return { ...state, chat: withLines(state.chat, [data]) }
    case 'poll':
      return { ...state, polls: upsert(state.polls, data) }
    case 'question':
      return { ...state, questions: upsert(state.questions, data) }
    case 'pollDeleted':
      return { ...state, polls: state.polls.filter(({ id }) => id !== data.id) }
    case 'seatChanged':
      return { ...state, seats: upsert(state.seats, data.seat) }
    case 'seatLeft':
      return { ...state, seats: state.seats.filter(({ id }) => id !== data.id) }
    case 'goodbye':
      return { ...state, over: { why: data.why } }
    case 'refused':
      return data.command === 'join'
        ? { ...state, over: { why: 'refused', reason: data.reason, message: data.msg } }
        : state
    default:
      return state
  }
}

function upsert<Item extends { id: unknown }>(items: Item[], item: Item): Item[] {
  const at = items.findIndex(({ id }) => id === item.id)
  return at < 0 ? [...items, item] : items.with(at, item)
}

export function serverSupports(state: RoomState, feature: (typeof features)[number]): boolean {
  return state.features.includes(feature)
}

export function ownSeat({ seats, self }: RoomState): Seat | undefined {
  return seats.find(({ id }) => id === self)
}

/** Whether the user listens and speaks on a telephone, and so not on this device. */
export const soundOnTelephone = (state: RoomState): boolean => ownSeat(state)?.telephone === 'sound'

/**
 * Returns the seats that this one can see and hear. A host's list also has people who are waiting or in other
 * breakouts.
 */
export function seatsOnStage(state: RoomState): Seat[] {
  const here = ownSeat(state)?.breakout
  return state.seats.filter(
    (seat) => seat.place === 'inside' && seat.breakout === here && (!isViewer(seat) || seat.talking),
  )
}

/** Returns whoever shows a screen or the whiteboard here. A whiteboard stays while its presenter is reconnecting. */
export function sharerOf(state: RoomState): Seat | undefined {
  const here = ownSeat(state)?.breakout
  return state.seats.find(({ sharing, board, breakout }) => (sharing || board) && breakout === here)
}

/** Whether a seat may draw on what `sharer` shows. The server enforces the same rule. */
export function mayDraw(seat: Seat | undefined, sharer: Seat): boolean {
  if (!seat || isViewer(seat)) return false
  return seat.id === sharer.id || !sharer.drawers || (sharer.drawers === 'hosts' && isModerator(seat))
}

const ranks = { viewer: 0, participant: 1, panelist: 1, coHost: 2, host: 3 }

export const isViewer = (seat?: Seat): boolean => seat?.role === 'viewer'

export const isModerator = (seat?: Seat): boolean => seat?.role === 'host' || seat?.role === 'coHost'

export const outranks = (seat: Seat | undefined, other: Seat): boolean =>
  seat !== undefined && isModerator(seat) && ranks[seat.role] > ranks[other.role]

/**
 * Sorts seats for the people panel: one's own, then raised hands in the order raised, then by role, then by arrival.
 */
export function sortSeats(seats: Seat[], self?: string): Seat[] {
  const hand = (seat: Seat) => seat.hand || Number.MAX_SAFE_INTEGER
  return [...seats].sort(
    (a, b) => Number(b.id === self) - Number(a.id === self) || hand(a) - hand(b) || ranks[b.role] - ranks[a.role],
  )
}
