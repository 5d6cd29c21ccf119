import { Badge, Box, Button, Group, Menu, Progress, SegmentedControl, Text } from '@mantine/core'
import { IconCloud, IconFileText } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Link, useSearchParams } from 'react-router'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { DownloadItems, type Open } from '@/components/recordings/DownloadItems'
import { useText } from '@/components/recordings/text'
import { SearchHits } from '@/components/recordings/transcript/SearchHits'
import { openViewer } from '@/components/recordings/Viewer'
import { useCommon } from '@/i18n/common'
import { useLanguage } from '@/i18n/language'
import { useFormat } from '@/session/time'
import { useSave } from '@/session/useSave'
import { openDialog } from '@/ui/dialogs/dialogs'
import { formatFileSize } from '@/ui/format'
import { Notice } from '@/ui/layout/Notice'
import { Rows } from '@/ui/layout/Page'
import { Paged, SearchBox, useLinkedList } from '@/ui/lists/PagedList'
import { RowMenu } from '@/ui/lists/RowMenu'
import { askToRename, confirmDeletion, confirmTranscriptDeletion } from './prompts'
import { fillParent, RecordingRow } from './RecordingRow'
import { ShareForm } from './ShareForm'

type Recording = Schemas['RecordingView']

const shelves = ['mine', 'shared', 'bin'] as const
type Shelf = (typeof shelves)[number]

const progressMs = 2000
const maxTopic = 200

/** Lists the cloud recordings, or the transcripts. A search of transcripts also finds what was said in them. */
export function CloudList({ kind }: { kind?: 'transcript' }): ReactNode {
  const t = useText()
  const [query, setQuery] = useSearchParams()
  const shelf = shelves.find((name) => name === query.get('shelf')) ?? 'mine'
  const list = useLinkedList(
    ['recordings', kind, shelf, useLanguage()],
    async (paging) => {
      const page = await callApi(
        api.GET('/recordings/page', { params: { query: { ...paging, shelf, kind } } }),
        handledInline,
      )
      // Each row keeps its shelf, since old rows show while the next shelf loads.
      return { ...page, list: page.list.map((recording) => ({ recording, shelf })) }
    },
    progressMs,
  )
  const { data: space } = useQuery({
    queryKey: ['space'],
    queryFn: () => callApi(api.GET('/recordings/space'), handledInline),
    refetchInterval: 5 * progressMs,
    enabled: !kind,
  })
  const spoken = kind && shelf !== 'bin' && list.paging.keywords
  const empty = kind ? (
    <Notice icon={IconFileText} title={t('noTranscripts')} text={t(`transcriptAdvice_${shelf}`)} />
  ) : (
    <Notice icon={IconCloud} title={t('none')} text={t(`advice_${shelf}`)} />
  )
  return (
    <>
      <Group gap="xs">
        <SearchBox list={list} label={t(kind ? 'searchTranscripts' : 'search')} />
        <SegmentedControl
          data={shelves.map((value) => ({ value, label: t(`shelf_${value}`) }))}
          value={shelf}
          onChange={(to) => setQuery({ tab: kind ? 'transcripts' : 'cloud', shelf: to }, { replace: true })}
        />
        <Text size="sm" c="dimmed" ml="auto" miw="8em" mih="1lh" ta="right">
          {space &&
            !kind &&
            t(space.quota ? 'usedOf' : 'used', {
              used: formatFileSize(space.used),
              quota: formatFileSize(space.quota),
            })}
        </Text>
      </Group>
      {(!spoken || Boolean(list.query.data?.total)) && (
        <Paged list={list} empty={empty}>
          {(rows) => (
            <Box p="md">
              <Rows>
                {rows.map((row) => (
                  <CloudRow key={row.recording.id} {...row} />
                ))}
              </Rows>
            </Box>
          )}
        </Paged>
      )}
      {spoken && <SearchHits keywords={spoken} />}
    </>
  )
}

function CloudRow({ recording, shelf }: { recording: Recording; shelf: Shelf }): ReactNode {
  const t = useText()
  const c = useCommon()
  const format = useFormat()
  const { id, kind, topic, transcribing, status, thumbnail, ownerName, keptUntil, sharing, link, meetingPath } =
    recording
  const params = { path: { id } }
  const open: Open = (body) => callApi(api.POST('/recordings/{id}/open', { params, body }))
  const rename = useSave((topic: string) =>
    callApi(api.PATCH('/recordings/{id}', { params, body: { topic } }), handledInline),
  )
  // The request names the shelf, so that a repeated or stale "Delete" cannot purge a recording that is already in the
  // bin.
  const from = { shelf: shelf === 'bin' ? 'bin' : 'mine' } as const
  const remove = useSave(() => callApi(api.DELETE('/recordings/{id}', { params: { ...params, query: from } })), {
    successMessage: c('deleted'),
  })
  const restore = useSave(() => callApi(api.POST('/recordings/{id}/restore', { params })), {
    successMessage: t('restored'),
  })
  const retry = useSave(() => callApi(api.POST('/recordings/{id}/retry', { params })), { successMessage: '' })

  const [ready, own] = [status === 'ready', shelf === 'mine']
  const confirm = () => (kind ? confirmTranscriptDeletion(topic, !own) : confirmDeletion(topic, own ? 'cloud' : 'bin'))
  const primary =
    shelf === 'bin'
      ? { label: t('restore'), act: () => restore.mutate() }
      : own && ready
        ? { label: t('share'), act: () => openDialog(t('share'), () => <ShareForm recording={recording} />) }
        : status === 'failed' && { label: c('retry'), act: () => retry.mutate() }
  return (
    <RecordingRow
      recording={recording}
      preview={thumbnail && <img src={thumbnail} alt="" style={fillParent} />}
      facts={[
        shelf === 'shared' && ownerName,
        own &&
          (sharing.participants || sharing.company || recording.departments || (link && !link.expired)) &&
          t('isShared'),
        own && link?.expired && t('linkExpired'),
        keptUntil && t('keptUntil', { day: format(keptUntil, 'fullDay') }),
      ]}
      status={
        ready ? (
          transcribing?.queued && <Transcribing progress={transcribing.progress} />
        ) : (
          <Status recording={recording} />
        )
      }
      onPlay={ready ? () => openViewer(id) : undefined}
    >
      {primary && (
        <Button size="xs" variant="default" flex="none" onClick={primary.act}>
          {primary.label}
        </Button>
      )}
      {(shelf !== 'shared' || meetingPath || (recording.mayDownload && !kind)) && (
        <RowMenu name={topic}>
          {meetingPath && shelf !== 'bin' && (
            <Menu.Item component={Link} to={meetingPath}>
              {t('meetingPage')}
            </Menu.Item>
          )}
          {ready && !kind && recording.mayDownload && <DownloadItems recording={recording} open={open} />}
          {own && <Menu.Item onClick={() => askToRename(topic, maxTopic, rename.mutateAsync)}>{t('rename')}</Menu.Item>}
          {shelf !== 'shared' && status !== 'recording' && (
            <Menu.Item color="danger" onClick={async () => (await confirm()) && remove.mutate()}>
              {own ? c('delete') : t('purge')}
            </Menu.Item>
          )}
        </RowMenu>
      )}
    </RecordingRow>
  )
}

function Status({ recording: { status, progress, problem } }: { recording: Recording }): ReactNode {
  const t = useText()
  return (
    <Group gap="xs">
      <Badge color={status === 'processing' ? undefined : 'danger'} miw="max-content">
        {t(`status_${status as Exclude<typeof status, 'ready'>}`)}
      </Badge>
      {progress > 0 && <Progress w={120} size="sm" value={progress * 100} aria-label={t('status_processing')} />}
      <Text size="xs" c="dimmed">
        {problem}
      </Text>
    </Group>
  )
}

function Transcribing({ progress }: { progress: number }): ReactNode {
  const t = useText()
  return (
    <Group gap="xs">
      <Badge miw="max-content">{t('transcribing')}</Badge>
      <Progress w={120} size="sm" value={progress * 100} aria-label={t('transcribing')} />
    </Group>
  )
}
