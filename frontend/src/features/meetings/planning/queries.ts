import { queryOptions, useQuery } from '@tanstack/react-query'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import type { Setting } from '@/components/policy/queries'
import { useSession } from '@/session/me'
import { serverHas } from '@/session/site'
import { type Meeting, refreshMs } from '../queries'

export const delegationQuery = queryOptions({
  queryKey: ['delegation'],
  queryFn: () => callApi(api.GET('/profile/delegates'), handledInline),
})

export const preferencesQuery = queryOptions({
  queryKey: ['planningPreferences'],
  queryFn: () => callApi(api.GET('/profile/planning'), () => true),
})

export const templatesQuery = queryOptions({
  queryKey: ['templates'],
  queryFn: () => callApi(api.GET('/templates'), handledInline),
})

/** Returns the people for whom the user may schedule. */
export function usePrincipals(): Schemas['Named'][] {
  return (
    useQuery({ ...delegationQuery, enabled: serverHas('teamPlanning'), refetchInterval: refreshMs }).data?.principals ??
    []
  )
}

/** What the meeting form needs to know about a meeting's host. */
export interface HostRules {
  policy: Setting[]
  personalRoom: Meeting
}

export async function readHostRules(hostId?: number): Promise<HostRules> {
  const params = { query: hostId === useSession.getState().me?.userId ? {} : { hostId } }
  const [policy, personalRoom] = await Promise.all([
    callApi(api.GET('/profile/policy', { params })),
    callApi(api.GET('/meetings/personal', { params })),
  ])
  return { policy, personalRoom }
}
