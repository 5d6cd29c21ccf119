import { ActionIcon, Box, Button, Group, Menu, Text, UnstyledButton } from '@mantine/core'
import { IconDownload, IconPencil } from '@tabler/icons-react'
import { memo, type ReactNode, useDeferredValue, useState } from 'react'
import type { Open } from '@/components/recordings/DownloadItems'
import { saveFile } from '@/platform/saveFile'
import { useZone } from '@/session/time'
import { openDialog } from '@/ui/dialogs/dialogs'
import { formatDuration } from '@/ui/format'
import { Marked } from '@/ui/lists/Marked'
import { SmallSearch } from '@/ui/lists/SmallSearch'
import { matches } from '@/ui/lists/search'
import { VirtualList } from '@/ui/lists/VirtualList'
import { UserAvatar } from '@/ui/UserAvatar'
import type { Cue } from './cues'
import { LineForm } from './LineForm'
import classes from './Transcript.module.css'
import { useText } from './text'

interface Props {
  cues: Cue[]
  currentId?: number
  editable: boolean
  /** Given if the transcript may be downloaded. */
  open?: Open
  onPick(cue: Cue): void
}

/** A transcript's lines, with a search. The list follows the current line unless the pointer is over it. */
export function Lines({ cues, currentId, editable, open, onPick }: Props): ReactNode {
  const t = useText()
  const [typed, setTyped] = useState('')
  const keywords = useDeferredValue(typed.trim())
  const found = keywords ? cues.filter(({ name, text }) => matches(`${name} ${text}`, keywords)) : cues
  const rows = found.map((cue) => ({
    key: String(cue.id),
    render: () => <Line {...{ cue, keywords, editable, onPick }} current={cue.id === currentId} />,
  }))
  return (
    <>
      <Group gap="xs" wrap="nowrap">
        <SmallSearch label={t('search')} value={typed} onChange={setTyped} />
        {open && <ExportMenu open={open} />}
      </Group>
      {found.length === 0 && (
        <Text size="sm" c="dimmed" ta="center" py="xl">
          {t('nothingFound')}
        </Text>
      )}
      <VirtualList
        rows={rows}
        rowHeight={60}
        follow={keywords ? undefined : found.findIndex(({ id }) => id === currentId)}
      />
    </>
  )
}

function ExportMenu({ open }: { open: Open }): ReactNode {
  const t = useText()
  const timezone = useZone()
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button size="xs" variant="default" flex="none" leftSection={<IconDownload size={14} />}>
          {t('export')}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {(['text', 'vtt', 'srt'] as const).map((download) => (
          <Menu.Item key={download} onClick={async () => saveFile((await open({ download, timezone })).url)}>
            {t(`export_${download}`)}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  )
}

interface LineProps extends Pick<Props, 'editable' | 'onPick'> {
  cue: Cue
  keywords: string
  current: boolean
}

const Line = memo(function Line({ cue, keywords, current, editable, onPick }: LineProps): ReactNode {
  const t = useText()
  const time = formatDuration(cue.position)
  return (
    <div className={classes.line}>
      <UnstyledButton flex={1} miw={0} p={6} aria-current={current} onClick={() => onPick(cue)}>
        <Group gap="xs" align="flex-start" wrap="nowrap">
          {cue.name && <UserAvatar name={cue.name} size={28} />}
          <Box flex={1} miw={0} fz="sm" style={{ userSelect: 'text' }}>
            <Text size="xs" c={current ? undefined : 'dimmed'}>
              {[cue.name, time, cue.gap && t('gap')].filter(Boolean).join(' · ')}
            </Text>
            <Marked text={cue.text} keywords={keywords} />
          </Box>
        </Group>
      </UnstyledButton>
      {editable && (
        <ActionIcon
          className={classes.correct}
          variant="subtle"
          color="gray"
          m={2}
          aria-label={t('correctAt', { time })}
          onClick={() => openDialog(t('correct'), (done) => <LineForm cue={cue} done={done} />)}
        >
          <IconPencil size={16} />
        </ActionIcon>
      )}
    </div>
  )
})
