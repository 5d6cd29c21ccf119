import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query'
import { api, call, inline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useLanguage } from '@/i18n/language'

export type Meeting = Schemas['MeetingView']
export type Entry = Schemas['AgendaEntry']

/** How soon a list shows that a meeting has started. */
export const liveMs = 5000

export function useAgenda(query: { from: string; to: string }): UseQueryResult<Entry[]> {
  return useQuery({
    queryKey: ['agenda', query, useLanguage()],
    queryFn: () => call(api.GET('/agenda', { params: { query } }), inline),
    placeholderData: keepPreviousData,
    refetchInterval: liveMs,
  })
}

export const readMeeting = (id: number): Promise<Meeting> =>
  call(api.GET('/meetings/{id}', { params: { path: { id } } }))

export const readPersonalRoom = (): Promise<Meeting> => call(api.GET('/meetings/personal'))

export function pathOf({ joinUrl }: { joinUrl: string }): string {
  const { pathname, search } = new URL(joinUrl)
  return pathname + search
}
