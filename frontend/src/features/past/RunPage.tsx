import { Button, Group, Paper } from '@mantine/core'
import { IconInbox, IconLink } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Link } from 'react-router'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useMaterialTabs } from '@/components/documents/useMaterialTabs'
import { useCommon } from '@/i18n/common'
import { shareableUrl, useSite } from '@/session/site'
import { formatSpan, useFormat } from '@/session/time'
import { copy } from '@/ui/clipboard'
import { formatDuration } from '@/ui/format'
import { Loaded } from '@/ui/layout/Loaded'
import { Notice } from '@/ui/layout/Notice'
import { Page } from '@/ui/layout/Page'
import { UrlTabs } from '@/ui/layout/UrlTabs'
import { formatMeetingNumber } from '@/ui/meeting/number'
import { pastPath } from '@/ui/meeting/pastPath'
import { isNotFound, NotFound } from './NotFound'
import { Absent, Present, type RunPath } from './People'
import { Recordings } from './Recordings'
import { Polls, Questions } from './Results'
import { RunBadges } from './RunBadges'
import { useText } from './text'

interface Content {
  page: Schemas['PastPage']
  materials?: Schemas['MaterialsView']
}

/** How often the page is read again while the meeting runs or a recording is being prepared. */
const refreshMs = 10_000

async function read(path: RunPath): Promise<Content> {
  const page = await callApi(api.GET('/meetings/{id}/runs/{run}', { params: { path } }), handledInline)
  const id = page.materialsId
  return {
    page,
    materials: id ? await callApi(api.GET('/materials/{id}', { params: { path: { id } } }), handledInline) : undefined,
  }
}

const isSettled = ({ page }: Content) =>
  page.end && page.recordings.every(({ status }) => status === 'ready' || status === 'failed')

export function RunPage({ path }: { path: RunPath }): ReactNode {
  const query = useQuery({
    queryKey: ['run', path],
    queryFn: () => read(path),
    refetchInterval: ({ state: { data } }) => (data && !isSettled(data) ? refreshMs : false),
  })
  if (isNotFound(query.error)) return <NotFound error={query.error} />
  return <Loaded query={query}>{(content) => <Recap path={path} {...content} />}</Loaded>
}

function Recap({ path, page, materials }: Content & { path: RunPath }): ReactNode {
  const t = useText()
  const c = useCommon()
  const site = useSite()
  const format = useFormat()
  const materialTabs = useMaterialTabs(materials)
  const { start, end, people, mayHost, polls, questions } = page
  const tabs: Record<string, [string, ReactNode]> = {}
  if (people > 0)
    tabs.present = [t('present', { total: people }), <Present key="present" path={path} detailed={mayHost} />]
  if (people > 0 && mayHost) tabs.absent = [t('absent'), <Absent key="absent" path={path} />]
  for (const { name, label, content } of materialTabs)
    if (name !== 'notes' || materials?.hasNotes) tabs[name] = [label, content]
  if (polls.length > 0) tabs.polls = [t('polls'), <Polls key="polls" polls={polls} />]
  if (questions.length > 0) tabs.questions = [t('questions'), <Questions key="questions" questions={questions} />]
  const hasTabs = Object.keys(tabs).length > 0

  const facts = [
    formatSpan(format, { start, end: end ?? start }),
    end && t('lasted', { duration: formatDuration((Date.parse(end) - Date.parse(start)) / 1000) }),
    formatMeetingNumber(page.number),
    page.hostName && t('hostedBy', { name: page.hostName }),
  ]
  const actions = (
    <>
      {page.otherRuns && (
        <Button component={Link} to={pastPath(path.id)} variant="default">
          {t('allRuns')}
        </Button>
      )}
      <Button
        variant="default"
        leftSection={<IconLink size={16} />}
        onClick={() => copy(shareableUrl(page.link, site))}
      >
        {c('copyLink')}
      </Button>
    </>
  )
  const description = (
    <Group component="span" gap="0.125rem 1rem">
      {facts.map((fact) => fact && <span key={fact}>{fact}</span>)}
    </Group>
  )
  return (
    <Page title={page.topic} description={description} actions={actions}>
      {(!end || page.confidential || !page.attended) && (
        <Group gap="xs">
          <RunBadges run={page} />
        </Group>
      )}
      {page.recordings.length > 0 && <Recordings page={page} />}
      {hasTabs && <UrlTabs tabs={tabs} />}
      {!hasTabs && page.recordings.length === 0 && (
        <Paper withBorder>
          <Notice icon={IconInbox} title={t('nothingShared')} text={t('nothingSharedAdvice')} />
        </Paper>
      )}
    </Page>
  )
}
