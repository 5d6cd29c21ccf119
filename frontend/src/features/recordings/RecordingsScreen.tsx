import { useQuery } from '@tanstack/react-query'
import { type ReactElement, type ReactNode, useEffect } from 'react'
import { useSearchParams } from 'react-router'
import { api, callApi, handledInline } from '@/api/client'
import { useText } from '@/components/recordings/text'
import { NoSpeechServer } from '@/components/recordings/transcript/NoSpeechServer'
import { openViewer } from '@/components/recordings/Viewer'
import { isAdmin, useMe } from '@/session/me'
import { useSite } from '@/session/site'
import { Page } from '@/ui/layout/Page'
import { UrlTabs } from '@/ui/layout/UrlTabs'
import { CloudList } from './CloudList'
import { LocalList } from './LocalList'

export default function RecordingsScreen(): ReactNode {
  const t = useText()
  const transcripts = useTranscriptsTab()
  useLinkedViewer()
  return (
    <Page title={t('recordings')}>
      <UrlTabs
        tabs={{
          cloud: [t('cloud'), <CloudList key="cloud" />],
          local: [t('local'), <LocalList key="local" />],
          ...(transcripts && { transcripts: [t('transcripts'), transcripts] }),
        }}
      />
    </Page>
  )
}

async function hasTranscripts(): Promise<boolean> {
  const pages = await Promise.all(
    (['mine', 'shared', 'bin'] as const).map((shelf) =>
      callApi(
        api.GET('/recordings/page', { params: { query: { kind: 'transcript', shelf, pageSize: 1 } } }),
        handledInline,
      ),
    ),
  )
  return pages.some(({ total }) => total > 0)
}

/** Without a speech server, the tab is only for someone who has transcripts from before, or who could connect one. */
function useTranscriptsTab(): ReactElement | undefined {
  const me = useMe()
  const { speech } = useSite()
  const off = speech === false // An older server does not say, and has no transcripts.
  const { data: kept } = useQuery({ queryKey: ['hasTranscripts'], queryFn: hasTranscripts, enabled: off })
  if (speech || kept) return <CloudList key="transcripts" kind="transcript" />
  return off && isAdmin(me) ? <NoSpeechServer /> : undefined
}

/** Opens what the URL's `open` and `at` name. The mailed minutes link to each moment in that way. */
function useLinkedViewer(): void {
  const [query, setQuery] = useSearchParams()
  const [id, moment] = [Number(query.get('open')), Number(query.get('at'))]
  useEffect(() => {
    if (!id) return
    setQuery({ tab: 'transcripts' }, { replace: true })
    openViewer(id, moment).catch(() => {}) // The error has been shown.
  }, [id, moment, setQuery])
}
