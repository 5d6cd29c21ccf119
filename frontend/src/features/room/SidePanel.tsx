import { CloseButton, Group, Title } from '@mantine/core'
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import { isViewer } from '@/call/state'
import { useCommon } from '@/i18n/common'
import { Breakouts } from './breakouts/Breakouts'
import { Transcript } from './captions/Transcript'
import { Chat } from './chat/Chat'
import { useOwnSeat, useRoom } from './context'
import { NotesPanel } from './documents/NotesPanel'
import { People } from './people/People'
import { Polls } from './polls/Polls'
import { Questions } from './questions/Questions'
import classes from './Room.module.css'
import { type Panel, togglePanel, useRoomUi } from './roomUi'
import { RoomWatermark } from './stage/watermark'
import { TelephonePanel } from './telephone/TelephonePanel'
import { useText } from './text'

const panels = {
  people: People,
  chat: Chat,
  polls: Polls,
  breakouts: Breakouts,
  questions: Questions,
  transcript: Transcript,
  notes: NotesPanel,
  telephone: TelephonePanel,
}

export function SidePanel(): ReactNode {
  const panel = useRoomUi(({ panel }) => panel)
  const viewer = isViewer(useOwnSeat())
  return panel && !(viewer && panel === 'people') && <OpenPanel key={panel} panel={panel} />
}

/** Opened from the keyboard, a panel takes the focus. Escape closes it, and hands the focus back. */
function OpenPanel({ panel }: { panel: Panel }): ReactNode {
  const t = useText()
  const c = useCommon()
  const aside = useRef<HTMLElement>(null)
  const [opener] = useState(() => document.querySelector<HTMLElement>(':is(footer, [role=menu]) :focus-visible'))
  useEffect(() => {
    if (opener && !aside.current?.contains(document.activeElement)) aside.current?.focus()
  }, [opener])
  const closeOnEscape = ({ key, target, nativeEvent }: KeyboardEvent) => {
    // A menu that was opened from the panel is outside it in the page, and takes Escape itself.
    if (key !== 'Escape' || nativeEvent.isComposing || !aside.current?.contains(target as Node)) return
    if ((target as Element).matches('[aria-expanded=true], [data-expanded]')) return
    togglePanel(panel)
    opener?.focus()
  }
  const watermark = useRoom(({ room }) => room?.watermark)
  const Content = panels[panel]
  return (
    <aside
      ref={aside}
      className={classes.panel}
      data-panel={panel}
      aria-label={t(panel)}
      tabIndex={-1}
      onKeyDown={closeOnEscape}
    >
      <Group justify="space-between">
        <Title order={2}>{t(panel)}</Title>
        <CloseButton aria-label={c('close')} onClick={() => togglePanel(panel)} />
      </Group>
      <Content />
      {watermark && (panel === 'notes' || panel === 'chat') && <RoomWatermark />}
    </aside>
  )
}
