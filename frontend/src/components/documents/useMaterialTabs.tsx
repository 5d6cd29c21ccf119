import { Anchor, Box, Paper } from '@mantine/core'
import type { ReactNode } from 'react'
import { Link } from 'react-router'
import { useStore } from 'zustand'
import type { Schemas } from '@/api/types'
import type { BoardDocument } from '@/documents/board'
import type { NotesDocument } from '@/documents/notes'
import { useWatermarkText } from '@/session/watermarkText'
import { paintWatermark, Watermark } from '@/ui/Watermark'
import { KeptChat } from './KeptChat'
import { Notes, Whiteboard } from './lazy'
import { useText } from './text'
import { useFolderDocument } from './useFolderDocument'

interface Tab {
  name: string
  label: string
  content: ReactNode
}

/** Returns a tab for the notes, for each whiteboard and for the chat of a meeting's materials, under their watermark. */
export function useMaterialTabs(materials?: Schemas['MaterialsView']): Tab[] {
  const t = useText()
  const watermark = useWatermarkText('')
  if (!materials) return []
  const { id, topic, boards, hasChat, confidential } = materials
  const overlay = materials.watermark ? (ctx: CanvasRenderingContext2D) => paintWatermark(ctx, watermark) : undefined
  const tabs = [
    { name: 'notes', label: t('notes'), content: <FolderNotes folder={id} {...{ topic, confidential }} /> },
    ...boards.map(({ breakout, title }) => {
      const label = breakout ? t('breakoutBoard', { name: title }) : t('board')
      return {
        name: `board${breakout}`,
        label,
        content: <FolderBoard folder={id} {...{ breakout, label, topic, confidential, overlay }} />,
      }
    }),
    ...(hasChat ? [{ name: 'chat', label: t('chat'), content: <KeptChat id={id} confidential={confidential} /> }] : []),
  ]
  return tabs.map((tab) => ({
    ...tab,
    content: (
      <Box pos="relative">
        {tab.content}
        {materials.watermark && <Watermark text={watermark} overVideo />}
      </Box>
    ),
  }))
}

const sheet = {
  withBorder: true,
  display: 'flex',
  h: 'max(22rem, 100dvh - 17rem)',
  style: { flexDirection: 'column', overflow: 'hidden' },
} as const

function FolderNotes({ folder, ...props }: { folder: number; topic: string; confidential?: boolean }): ReactNode {
  const shared = useFolderDocument<NotesDocument>(folder, 'notes')
  return (
    <Paper {...sheet} p="sm">
      {shared && <EarlierLink shared={shared} />}
      {shared && <Notes shared={shared} {...props} />}
    </Paper>
  )
}

function EarlierLink({ shared }: { shared: NotesDocument }): ReactNode {
  const t = useText()
  const earlier = useStore(shared.state, ({ opened }) => opened?.earlierNotes)
  return (
    earlier && (
      <Anchor component={Link} to={`/materials?id=${earlier}`} size="sm" mb={6} mr="auto">
        {t('lastTime')}
      </Anchor>
    )
  )
}

interface BoardProps {
  folder: number
  breakout: number
  label: string
  topic: string
  confidential?: boolean
  overlay?(ctx: CanvasRenderingContext2D): void
}

function FolderBoard({ folder, breakout, label, ...props }: BoardProps): ReactNode {
  const shared = useFolderDocument<BoardDocument>(folder, 'board', breakout)
  return <Paper {...sheet}>{shared && <Whiteboard shared={shared} title={label} {...props} />}</Paper>
}
