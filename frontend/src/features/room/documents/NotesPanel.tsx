import { SegmentedControl, Stack } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { useStore } from 'zustand'
import { Notes } from '@/components/documents/lazy'
import { useFolderDocument } from '@/components/documents/useFolderDocument'
import type { NotesDocument } from '@/documents/notes'
import { useCall, useConfidential, useRoom } from '../context'
import { useText } from '../text'

export function NotesPanel(): ReactNode {
  const t = useText()
  const shared = useCall().documents.notes()
  const topic = useRoom(({ room }) => room?.topic ?? '')
  const confidential = useConfidential()
  const earlier = useStore(shared.state, ({ opened }) => opened?.earlierNotes)
  const [shown, setShown] = useState('thisTime')
  return (
    <Stack flex={1} mih={0} gap={6}>
      {earlier && (
        <SegmentedControl
          size="xs"
          flex="none"
          value={shown}
          onChange={setShown}
          data={(['thisTime', 'lastTime'] as const).map((value) => ({ value, label: t(value) }))}
        />
      )}
      {earlier && shown === 'lastTime' ? (
        <EarlierNotes folder={earlier} topic={topic} />
      ) : (
        <Notes shared={shared} topic={topic} confidential={confidential} />
      )}
    </Stack>
  )
}

function EarlierNotes({ folder, topic }: { folder: number; topic: string }): ReactNode {
  const shared = useFolderDocument<NotesDocument>(folder, 'notes')
  const confidential = useConfidential()
  return shared && <Notes shared={shared} topic={topic} confidential={confidential} readOnly />
}
