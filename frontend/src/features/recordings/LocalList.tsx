import { Anchor, Badge, Box, Button, Group, Menu, Text } from '@mantine/core'
import { IconDeviceDesktop } from '@tabler/icons-react'
import { type ReactNode, useEffect, useState } from 'react'
import { Player } from '@/components/recordings/Player'
import { useText } from '@/components/recordings/text'
import { useCommon } from '@/i18n/common'
import { recordingStore } from '@/platform'
import type { LocalRecording } from '@/platform/recordingStore'
import { saveFile } from '@/platform/saveFile'
import { useSession } from '@/session/me'
import { useZone, wallClockIn } from '@/session/time'
import { useSave } from '@/session/useSave'
import { openDialog } from '@/ui/dialogs/dialogs'
import { Notice } from '@/ui/layout/Notice'
import { Rows } from '@/ui/layout/Page'
import { Paged, SearchBox, useList } from '@/ui/lists/PagedList'
import { RowMenu } from '@/ui/lists/RowMenu'
import { matches } from '@/ui/lists/search'
import { toast } from '@/ui/toast'
import { askToRename, confirmDeletion } from './prompts'
import { fillParent, RecordingRow } from './RecordingRow'

function toastFailure(work: Promise<void> | undefined): Promise<void> {
  return Promise.resolve(work).catch((error: Error) => {
    toast.error(error.message)
    throw error
  })
}

const reveal = (id?: string) => toastFailure(recordingStore.folder?.reveal(id)).catch(() => {})

export function LocalList(): ReactNode {
  const t = useText()
  const owner = useSession(({ me }) => me?.userId ?? 0)
  const [folder, setFolder] = useState<string>()
  const choose = useSave(() => toastFailure(recordingStore.folder?.choose()), { successMessage: '' })
  const list = useList(
    ['localRecordings', owner],
    async ({ keywords, pageNum, pageSize }) => {
      const stored = await recordingStore.list(owner)
      setFolder(stored.folder)
      const all = stored.recordings.filter(({ topic }) => matches(topic, keywords))
      return { list: all.slice((pageNum - 1) * pageSize, pageNum * pageSize), total: all.length }
    },
    2000,
  )
  return (
    <>
      <Group gap="xs" justify="space-between">
        <SearchBox list={list} label={t('search')} />
        {recordingStore.folder ? (
          <Group gap="xs" wrap="nowrap" miw={0}>
            <Anchor component="button" size="sm" truncate="end" title={folder} onClick={() => reveal()}>
              {folder ?? t('reveal')}
            </Anchor>
            <Button size="xs" variant="default" flex="none" loading={choose.isPending} onClick={() => choose.mutate()}>
              {t('changeFolder')}
            </Button>
          </Group>
        ) : (
          <Text size="sm" c="dimmed">
            {t('inThisBrowser')}
          </Text>
        )}
      </Group>
      <Paged
        list={list}
        empty={
          <Notice
            icon={IconDeviceDesktop}
            title={t('none')}
            text={t(recordingStore.available ? 'advice_local' : 'noLibrary')}
          />
        }
      >
        {(recordings) => (
          <Box p="md">
            <Rows>
              {recordings.map((recording) => (
                <LocalRow key={recording.id} recording={recording} />
              ))}
            </Rows>
          </Box>
        )}
      </Paged>
    </>
  )
}

function usePlaybackUrl({ id, state }: LocalRecording): string | undefined {
  const [address, setAddress] = useState<string>()
  useEffect(() => {
    if (state !== 'ready') return
    const asking = recordingStore.playbackUrl(id).catch(() => undefined) // It has been deleted meanwhile.
    asking.then(setAddress)
    return () => void asking.then((url) => url && URL.revokeObjectURL(url))
  }, [id, state])
  return address
}

function LocalRow({ recording }: { recording: LocalRecording }): ReactNode {
  const t = useText()
  const c = useCommon()
  const { id, topic, state, recovered, seconds, startedAt } = recording
  const url = usePlaybackUrl(recording)
  const rename = useSave((name: string) => recordingStore.rename(id, name))
  const remove = useSave(() => toastFailure(recordingStore.remove(id)), { successMessage: c('deleted') })
  const day = wallClockIn(startedAt, useZone()).slice(0, 10)
  const saveAs = async () => saveFile(await recordingStore.playbackUrl(id), `${topic} ${day}.webm`)
  const note = state === 'ready' ? recovered && t('recovered') : t(`status_${state}`)
  return (
    <RecordingRow
      recording={recording}
      preview={
        url && <video src={`${url}#t=${Math.min(2, seconds / 2)}`} preload="metadata" muted style={fillParent} />
      }
      status={note && <Badge color={state === 'ready' ? 'orange' : 'danger'}>{note}</Badge>}
      onPlay={url ? () => openDialog(topic, () => <Player url={url} />, '64rem') : undefined}
    >
      {url && (
        <Button size="xs" variant="default" flex="none" onClick={recordingStore.folder ? () => reveal(id) : saveAs}>
          {t(recordingStore.folder ? 'reveal' : 'saveFile')}
        </Button>
      )}
      {state !== 'recording' && (
        <RowMenu name={topic}>
          <Menu.Item onClick={() => askToRename(topic, recordingStore.maxName, rename.mutateAsync)}>
            {t('rename')}
          </Menu.Item>
          <Menu.Item color="danger" onClick={async () => (await confirmDeletion(topic, 'local')) && remove.mutate()}>
            {c('delete')}
          </Menu.Item>
        </RowMenu>
      )}
    </RecordingRow>
  )
}
