import { type ChatLine, isModerator, isViewer, ownSeat, type RoomState, serverSupports } from '@/call/state'
import { nameOf } from '../names'
import { useRoomUi } from '../roomUi'
import { text } from '../text'

// The recipients other than seats. These values cannot collide with a seat's id.
export const [toEveryone, toPanel, toNobody] = ['', 'the panel', 'nobody']

export const isPrivate = (to: string) => ![toEveryone, toPanel, toNobody].includes(to)

interface Recipient {
  value: string
  label: string
}

/**
 * Returns the recipients that this seat may write to, and the one that its next message goes to, given the user's
 * choice.
 */
export function recipientsOf(state: RoomState, chosen: string): { recipients: Recipient[]; to: string } {
  const viewer = isViewer(ownSeat(state))
  const all = { value: toEveryone, label: text('toEveryone') }
  const panel = { value: toPanel, label: text('toPanel') }
  const limit = viewer || isModerator(ownSeat(state)) ? undefined : state.room?.controls.chatLimit
  const audience = viewer
    ? (state.room?.controls.viewerChat ?? 'all')
    : limit === 'hosts' || limit === 'nobody'
      ? limit
      : 'all'
  const groups = {
    all: state.room?.webinar.on ? [all, panel] : [all],
    panel: [panel],
    hosts: [],
    nobody: [{ value: toNobody, label: text('chatIsOff') }],
  }[audience]

  // Anyone who has written to us privately can be answered, even from another breakout or by a viewer.
  const names = new Map<string, string>()
  for (const line of state.chat) if (canAnswer(state, line)) names.set(line.from, senderOf(line))
  for (const seat of state.seats)
    if (!viewer && seat.id !== state.self && seat.place === 'inside' && seat.telephone !== 'caller')
      names.set(seat.id, seat.name)
  const reachable = (id: string) =>
    !limit || (limit !== 'nobody' && isModerator(state.seats.find((seat) => seat.id === id)))
  const recipients = [
    ...groups,
    ...Array.from(names, ([value, name]) => ({ value, label: text('privatelyTo', { name }) })).filter(({ value }) =>
      reachable(value),
    ),
  ]
  if (recipients.length === 0) recipients.push({ value: toNobody, label: text('noHostToWriteTo') })

  if (recipients.some(({ value }) => value === chosen)) return { recipients, to: chosen }
  if (!isPrivate(chosen)) return { recipients, to: (groups.at(-1) ?? recipients[0])?.value ?? toNobody }
  // A private message must not become public because its recipient has left.
  return {
    recipients: [...recipients, { value: chosen, label: text(names.has(chosen) ? 'privateChatOff' : 'readerLeft') }],
    to: chosen,
  }
}

export const senderOf = (line: ChatLine): string => nameOf({ name: line.fromName, alias: line.alias })

export function canAnswer(state: RoomState, line: ChatLine): boolean {
  return line.to === state.self && (!isViewer(ownSeat(state)) || serverSupports(state, 'privateReplies'))
}

/**
 * Selects the sender of a private message as the recipient, since the next message is most likely a reply. The
 * recipient stays as it is if the user has a draft or is already in a private conversation.
 */
export function preselectReply(state: RoomState, line: ChatLine): void {
  const { chatTo, drafts } = useRoomUi.getState()
  if (canAnswer(state, line) && !isPrivate(chatTo) && !drafts.say) useRoomUi.setState({ chatTo: line.from })
}

/** Makes the next message a reply to a line, addressed to those who could read that line. */
export function startReply({ self }: RoomState, line: ChatLine): void {
  const other = line.from === self ? line.to : line.from
  useRoomUi.setState({ replyTo: line.id, chatTo: line.to ? other : line.panel ? toPanel : toEveryone })
}

export const mentionsSeat = ({ from, mentions, mentionsAll }: ChatLine, seat: string): boolean =>
  from !== seat && Boolean(mentionsAll || mentions?.includes(seat))
