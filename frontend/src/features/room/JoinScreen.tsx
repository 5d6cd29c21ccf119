import { Loader } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useEffect, useState } from 'react'
import { useParams, useSearchParams } from 'react-router'
import { ApiError } from '@/api/client'
import { approvalPollMs, type Claim, type Preview, previewMeeting } from '@/call/preview'
import { dropScreen } from '@/call/quickStart'
import { loadSavedSeat } from '@/call/savedSeat'
import { useCommon } from '@/i18n/common'
import { PublicPage, Surface } from '@/session/PublicPage'
import { MeetingPage } from './MeetingPage'
import { InviteeStep, savedEmailProof } from './prejoin/InviteeStep'
import { JoinError, NeedsHttps } from './prejoin/JoinErrors'
import { browserSupport, OtherBrowserNeeded } from './prejoin/OtherBrowserNeeded'
import { PasscodeStep } from './prejoin/PasscodeStep'
import { Registration } from './registration/Registration'

/**
 * The screen at /j/{number} and /my/{name}. It looks the meeting up, and shows the next step or why it cannot be
 * joined.
 */
export default function JoinScreen(): ReactNode {
  const c = useCommon()
  const { number = '' } = useParams()
  const [query] = useSearchParams()
  const pass = query.get('pass') ?? undefined
  const linkKey = query.get('k') ?? undefined
  const inLink = query.get('pwd') ?? ''
  const [watchOnly, setWatchOnly] = useState(false)
  const { data, error, refetch } = useQuery({
    queryKey: ['preview', number, pass, linkKey, inLink],
    queryFn: () =>
      findMeeting({
        number,
        passcode: loadSavedSeat(number)?.entry.passcode || inLink,
        pass,
        linkKey,
        emailProof: savedEmailProof(),
      }),
    refetchInterval: ({ state }) => state.data?.pending !== undefined && approvalPollMs,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  })
  useEffect(() => {
    if (error || data?.uninvited) dropScreen()
  }, [error, data])

  const { preview, claim, pending, uninvited } = data ?? {}
  if (uninvited && !error)
    return (
      <PublicPage>
        <Surface width={460}>
          <InviteeStep number={number} linkKey={linkKey} refusal={uninvited.message} onRetry={() => refetch()} />
        </Surface>
      </PublicPage>
    )
  const meeting = preview && claim && !error
  if (meeting && preview.viewer && preview.passcodeNeeded && !loadSavedSeat(number))
    return <PasscodeStep number={preview.number} emailProof={claim.emailProof} />
  if (meeting && preview.registrationNeeded && !loadSavedSeat(number))
    return <Registration meeting={preview} claim={claim} />
  const { receives, sends } = browserSupport()
  if (meeting && receives && ((isSecureContext && sends) || watchOnly || preview.viewer))
    return <MeetingPage key={number} meeting={preview} claim={claim} />
  const problem = error ?? pending
  const watch = () => setWatchOnly(true)
  return (
    <PublicPage>
      {meeting || problem ? (
        <Surface width={520}>
          {problem && <JoinError error={problem} onRetry={refetch} />}
          {meeting &&
            (receives && sends ? (
              <NeedsHttps onWatch={watch} />
            ) : (
              <OtherBrowserNeeded onWatch={receives ? watch : undefined} />
            ))}
        </Surface>
      ) : (
        <Loader aria-label={c('loading')} />
      )}
    </PublicPage>
  )
}

interface Found {
  claim: Claim
  preview?: Preview
  pending?: ApiError
  /** Why a restricted meeting refuses the visitor. It is kept as data, so that the form stays while they try again. */
  uninvited?: ApiError
}

async function findMeeting(claim: Claim): Promise<Found> {
  try {
    const preview = await previewMeeting(claim)
    return { preview, claim: { ...claim, number: preview.number } }
  } catch (error) {
    if (!(error instanceof ApiError)) throw error
    if (loadSavedSeat(claim.number)) return { claim, preview: previewForRejoin(claim.number) }
    if (error.reason === 'link_pending') return { claim, pending: error }
    if (['not_invited', 'not_in_enterprise'].includes(error.reason)) return { claim, uninvited: error }
    // If the link's passcode is out of date, ask for the current one instead of failing.
    if (claim.passcode && error.field === 'passcode') return findMeeting({ ...claim, passcode: '' })
    throw error
  }
}

/**
 * Returns a preview that asks for nothing. A reloaded tab rejoins with its seat key, even if newcomers are now refused.
 */
function previewForRejoin(number: string): Preview {
  const nothingNeeded = { passcodeNeeded: false, registrationNeeded: false, realNames: 'none' } as const
  return { number, ...nothingNeeded, topic: '', hostName: '', name: '', muteOnEntry: false, viewer: !isSecureContext }
}
