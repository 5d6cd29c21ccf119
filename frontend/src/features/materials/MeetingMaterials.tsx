import { Anchor, Button, Paper, Tabs } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useRef } from 'react'
import { Link, useNavigate } from 'react-router'
import { useStore } from 'zustand'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { Notes, Whiteboard } from '@/components/documents/lazy'
import { useText as useDocumentText } from '@/components/documents/text'
import { useFolderDocument } from '@/components/documents/useFolderDocument'
import type { BoardDocument } from '@/documents/board'
import type { NotesDocument } from '@/documents/notes'
import { useCommon } from '@/i18n/common'
import { useFormat } from '@/session/time'
import { useSave } from '@/session/useSave'
import { useWatermarkText } from '@/session/watermarkText'
import { confirmDialog } from '@/ui/dialogs/dialogs'
import { Loaded } from '@/ui/layout/Loaded'
import { Page } from '@/ui/layout/Page'
import { paintWatermark, Watermark } from '@/ui/Watermark'
import { KeptChat } from './KeptChat'
import { useText } from './text'

type Materials = Schemas['MaterialsView']

export function MeetingMaterials({ id }: { id: number }): ReactNode {
  const query = useQuery({
    queryKey: ['materials', id],
    queryFn: () => callApi(api.GET('/materials/{id}', { params: { path: { id } } }), handledInline),
  })
  return <Loaded query={query}>{(materials) => <MaterialsPage materials={materials} />}</Loaded>
}

function MaterialsPage({ materials }: { materials: Materials }): ReactNode {
  const t = useText()
  const d = useDocumentText()
  const c = useCommon()
  const format = useFormat()
  const navigate = useNavigate()
  const { id, topic, at, boards, held, hasNotes, hasChat, mayDelete, confidential } = materials
  const watermark = useWatermarkText('')
  const remove = useSave(() => callApi(api.DELETE('/materials/{id}', { params: { path: { id } } })), {
    successMessage: c('deleted'),
    after: () => navigate('/materials', { replace: true }),
  })
  const confirmRemoval = async () => {
    if (await confirmDialog(c('delete'), t('deleteQuestion', { topic, date: format(at) }), c('delete'))) remove.mutate()
  }
  const overlay = materials.watermark ? (ctx: CanvasRenderingContext2D) => paintWatermark(ctx, watermark) : undefined
  const tabs = [
    { name: 'notes', label: d('notes'), content: <FolderNotes folder={id} {...{ topic, confidential }} /> },
    ...boards.map(({ breakout, title }) => {
      const label = breakout ? t('breakoutBoard', { name: title }) : d('board')
      return {
        name: `board${breakout}`,
        label,
        content: <FolderBoard folder={id} {...{ breakout, label, topic, confidential, overlay }} />,
      }
    }),
    ...(hasChat ? [{ name: 'chat', label: t('chat'), content: <KeptChat id={id} confidential={confidential} /> }] : []),
  ]
  const first = useRef((!hasNotes && tabs[1]?.name) || 'notes')
  const actions = (
    <>
      <Button component={Link} to="/materials" variant="default">
        {t('all')}
      </Button>
      {mayDelete && (
        <Button variant="default" c="var(--mantine-color-error)" onClick={confirmRemoval}>
          {c('delete')}
        </Button>
      )}
    </>
  )
  return (
    <Page
      title={topic}
      description={[format(at), !held && t('upcoming'), confidential && t('confidential')].filter(Boolean).join(' · ')}
      actions={actions}
    >
      <Tabs defaultValue={first.current} keepMounted={false}>
        <Tabs.List mb="md">
          {tabs.map(({ name, label }) => (
            <Tabs.Tab key={name} value={name}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {tabs.map(({ name, content }) => (
          <Tabs.Panel key={name} value={name} pos="relative">
            {content}
            {materials.watermark && <Watermark text={watermark} overVideo />}
          </Tabs.Panel>
        ))}
      </Tabs>
    </Page>
  )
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
      <Anchor component={Link} to={`?id=${earlier}`} size="sm" mb={6} mr="auto">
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
