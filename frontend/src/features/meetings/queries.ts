import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useLanguage } from '@/i18n/language'

export type Meeting = Schemas['MeetingView']
export type AgendaEntry = Schemas['AgendaEntry'] & {
  /** The name of the person whose calendar it is from, if that is not the user's own. */
  calendarOf?: string
}

/** How often lists are refetched, which bounds how late they show that a meeting has started. */
export const refreshMs = 5000

export const readAgenda = (query: { from: string; to: string; hostId?: number }): Promise<AgendaEntry[]> =>
  callApi(api.GET('/agenda', { params: { query } }), handledInline)

/** Returns the user's agenda, and beside it those of some people whose delegate they are. */
export function useAgenda(
  query: { from: string; to: string },
  others: Schemas['Named'][] = [],
): UseQueryResult<AgendaEntry[]> {
  const readTheirs = async ({ id, name }: Schemas['Named']) =>
    (await readAgenda({ ...query, hostId: id })).map((entry) => ({ ...entry, calendarOf: name }))
  return useQuery({
    queryKey: ['agenda', query, others, useLanguage()],
    queryFn: async () => {
      const agendas: AgendaEntry[][] = await Promise.all([...others.map(readTheirs), readAgenda(query)])
      const once = new Map(agendas.flat().map((entry) => [`${entry.id} ${entry.date.id}`, entry])) // The user's own comes last, and wins.
      return [...once.values()].sort((a, b) => Date.parse(a.date.start) - Date.parse(b.date.start))
    },
    placeholderData: keepPreviousData,
    refetchInterval: refreshMs,
  })
}

export const readMeeting = (id: number): Promise<Meeting> =>
  callApi(api.GET('/meetings/{id}', { params: { path: { id } } }))

export const readPersonalRoom = (): Promise<Meeting> => callApi(api.GET('/meetings/personal'))

export function joinPathOf({ joinUrl }: { joinUrl: string }): string {
  const { pathname, search } = new URL(joinUrl)
  return pathname + search
}
