import { Loader } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { useParams, useSearchParams } from 'react-router'
import { ApiError } from '@/api/client'
import { recall } from '@/call/memory'
import { useCommon } from '@/i18n/common'
import { PublicPage } from '@/session/PublicPage'
import { type Preview, previewMeeting } from './preview'
import { NeedsHttps, TurnedAway } from './Refusals'
import { Visit } from './Visit'

/** /j/{number} and /my/{name}: finds the meeting, and says so if there is no way in. */
export default function JoinScreen(): ReactNode {
  const c = useCommon()
  const { number = '' } = useParams()
  const [query] = useSearchParams()
  const passcode = recall(number)?.entry.passcode || (query.get('pwd') ?? '')
  const [watchOnly, setWatchOnly] = useState(false)
  const { data, error, refetch } = useQuery({
    queryKey: ['preview', number],
    queryFn: () => findMeeting(number, passcode),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  })

  if (data && (isSecureContext || watchOnly))
    return <Visit key={number} found={data.preview} passcode={data.passcode} />
  return (
    <PublicPage>
      {data ? (
        <NeedsHttps onWatch={() => setWatchOnly(true)} />
      ) : error ? (
        <TurnedAway error={error} onRetry={refetch} />
      ) : (
        <Loader aria-label={c('loading')} />
      )}
    </PublicPage>
  )
}

/** A link whose passcode has since been changed leads to the question, not to a dead end. */
async function findMeeting(number: string, passcode: string): Promise<{ preview: Preview; passcode: string }> {
  try {
    return { preview: await previewMeeting(number, passcode), passcode }
  } catch (error) {
    if (passcode && error instanceof ApiError && error.field === 'passcode') return findMeeting(number, '')
    throw error
  }
}
