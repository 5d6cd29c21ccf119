import { type UseQueryResult, useQuery } from '@tanstack/react-query'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useLanguage } from '@/i18n/language'

export type Opened = Schemas['Opened']
export type Transcript = Schemas['TranscriptView']
export type Minutes = Schemas['MinutesView']

/** How often the progress of a model's work is fetched. */
const progressMs = 1500

const withPass = ({ id, pass }: Opened) => ({ params: { path: { id } }, body: { pass } })

// The pass is part of each key, so that another opening never shows what this one was allowed to read.

export function useTranscript(opened: Opened): UseQueryResult<Transcript> {
  return useQuery({
    queryKey: ['transcript', opened.pass, useLanguage()],
    queryFn: () => callApi(api.POST('/recordings/{id}/transcript', withPass(opened)), handledInline),
    refetchInterval: ({ state }) => state.data?.transcribing.queued && progressMs,
    gcTime: 0,
  })
}

export function useMinutes(opened: Opened, enabled: boolean): UseQueryResult<Minutes> {
  return useQuery({
    queryKey: ['minutes', opened.pass, useLanguage()],
    queryFn: () => callApi(api.POST('/recordings/{id}/minutes', withPass(opened)), handledInline),
    refetchInterval: ({ state }) => state.data?.writing && progressMs,
    gcTime: 0,
    enabled,
  })
}
