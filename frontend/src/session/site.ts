import { queryOptions, useQuery, useSuspenseQuery } from '@tanstack/react-query'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useCommon } from '@/i18n/common'
import { desktop } from '@/platform/desktop'
import { queryClient } from './queryClient'

export type Site = Schemas['Site']

export const siteQuery = queryOptions({
  queryKey: ['site'],
  queryFn: () => callApi(api.GET('/site'), handledInline),
  staleTime: 60_000,
})

/** Returns the server's public settings. The router loads them before any screen. */
export function useSite(): Site {
  return useSuspenseQuery(siteQuery).data
}

type Feature = 'materials' | 'preparedPolls' | 'departments' | 'identities' | 'security' | 'teamPlanning' | 'telephone'

/** Whether the server is recent enough for a screen. The desktop app carries its own console, so it may not be. */
export function serverHas(feature: Feature): boolean {
  return queryClient.getQueryData(siteQuery.queryKey)?.features?.includes(feature) ?? false
}

/** Returns the product's title and logo, or the built-in ones if the desktop app has no server yet. */
export function useBrand(): { title: string; logo: string } {
  const c = useCommon()
  const { data } = useQuery({ ...siteQuery, enabled: false })
  return { title: data?.title || c('product'), logo: data?.logo || '/logo.svg' }
}

/** Makes a link usable from another computer, by replacing a loopback address with the server's network address. */
export function shareableUrl(link: string, site: Site): string {
  const url = new URL(link, desktop?.server || location.origin)
  const local = ['localhost', '127.0.0.1', '[::1]'].includes(url.hostname)
  return local && site.secureUrl ? site.secureUrl + url.pathname + url.search : url.href
}
