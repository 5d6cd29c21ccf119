import { create } from 'zustand'
import type { InputKind } from '@/media/devices'

export type Panel = 'people' | 'chat' | 'polls' | 'breakouts' | 'questions' | 'transcript' | 'notes' | 'telephone'

/** The room's local interface state, which the server knows nothing of. */
interface RoomUi {
  layout: 'gallery' | 'speaker'
  /** Whether the user has swiped to the gallery, away from a shared screen or a pinned or spotlit tile. */
  browsing: boolean
  /** The page of the gallery, or of the strip of small tiles. */
  page: number
  /** Whether no video is received, to save data. */
  audioOnly: boolean
  /** Whether captions are shown over the stage. */
  captions: boolean
  /** Whether the header and the control bar are out of the way, on a touch screen. */
  controlsHidden: boolean
  /** Whether the annotation tools are out. */
  annotating: boolean
  panel?: Panel
  pinned?: string
  /** The chosen chat recipient. Empty means everyone. */
  chatTo: string
  /** The id of the chat line that the next message replies to. */
  replyTo?: number
  /** The id of the last chat line that was on screen. */
  lastReadId: number
  /** Unsent text by `draftKey`. It is kept here so that closing a panel does not lose it. */
  drafts: Record<string, string | undefined>
  asksAnonymously: boolean
  /** The latest broadcast, until it is dismissed. */
  announcement?: string
  /** The device that a host has asked the user to turn on, until the user answers. */
  requestedDevice?: InputKind
  /** A poll event that is shown as a banner, because the user was typing. */
  pollNotice?: 'pollOpened' | 'pollShared'
  /** The emoji on each seat's tile, for the few seconds that it shows. */
  reactions: Record<string, string | undefined>
}

export const useRoomUi = create<RoomUi>(() => ({
  layout: 'gallery',
  browsing: false,
  page: 0,
  audioOnly: false,
  captions: false,
  controlsHidden: false,
  annotating: false,
  chatTo: '',
  lastReadId: 0,
  drafts: {},
  asksAnonymously: false,
  reactions: {},
}))

export function togglePanel(name: Panel): void {
  useRoomUi.setState(({ panel }) => ({ panel: panel === name ? undefined : name }))
}
