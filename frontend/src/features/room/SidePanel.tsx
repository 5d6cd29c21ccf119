import { CloseButton, Group, Title } from '@mantine/core'
import type { ReactNode } from 'react'
import { useCommon } from '@/i18n/common'
import { Breakouts } from './Breakouts'
import { Chat } from './Chat'
import { People } from './People'
import { Polls } from './Polls'
import classes from './Room.module.css'
import { useText } from './text'
import { togglePanel, useView } from './view'

const panels = { people: People, chat: Chat, polls: Polls, breakouts: Breakouts }

export function SidePanel(): ReactNode {
  const t = useText()
  const c = useCommon()
  const panel = useView(({ panel }) => panel)
  if (!panel) return null
  const Content = panels[panel]
  return (
    <aside className={classes.panel} aria-label={t(panel)}>
      <Group justify="space-between">
        <Title order={2}>{t(panel)}</Title>
        <CloseButton aria-label={c('close')} onClick={() => togglePanel(panel)} />
      </Group>
      <Content />
    </aside>
  )
}
