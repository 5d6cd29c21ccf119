import { useDebouncedValue } from '@mantine/hooks'
import { useQuery } from '@tanstack/react-query'
import { api, callApi, handledInline } from '@/api/client'
import { searchableBy } from '@/app/screens'
import { useText as useAppText } from '@/app/text'
import { usePolicy } from '@/components/policy/queries'
import { personalSettings } from '@/features/profile/destinations'
import { systemSettings } from '@/features/settings/sections'
import { useLanguage } from '@/i18n/language'
import { useMe } from '@/session/me'
import { useSite } from '@/session/site'
import { currentFormat } from '@/session/time'
import type { Destination } from '@/ui/layout/destination'
import { findDestinations } from '@/ui/lists/search'
import { formatMeetingNumber, joinPath } from '@/ui/meeting/number'
import { useText } from './text'

export type Group = 'join' | 'pages' | 'settings' | 'meetings' | 'people' | 'recordings' | 'transcripts'

export interface Result extends Destination {
  /** The path of a person's picture. */
  avatar?: string
}

/** The most results from one source. Its own screen lists the rest. */
const perSource = 5

const link = (path: string, query: Record<string, string>) => `${path}?${new URLSearchParams(query)}`

async function findMeetings(keywords: string, when: 'upcoming' | 'previous'): Promise<Result[]> {
  const query = { keywords, when, pageSize: perSource }
  const { list } = await callApi(api.GET('/meetings/page', { params: { query } }), handledInline)
  return list.map(({ topic, number, date }) => ({
    to: link('/meeting', { tab: when, q: topic }),
    title: topic,
    detail: `${currentFormat()(date.start)} · ${formatMeetingNumber(number)}`,
  }))
}

async function findPeople(keywords: string): Promise<Result[]> {
  const query = { keywords, pageSize: perSource }
  const { list } = await callApi(api.GET('/contacts/page', { params: { query } }), handledInline)
  return list.map(({ displayName, email, groupName, avatar }) => ({
    to: link('/contacts', { q: email || displayName }),
    title: displayName,
    detail: [groupName, email].filter(Boolean).join(' · '),
    avatar,
  }))
}

async function findRecordings(keywords: string, shelf: 'mine' | 'shared'): Promise<Result[]> {
  const query = { keywords, shelf, pageSize: perSource }
  const { list } = await callApi(api.GET('/recordings/page', { params: { query } }), handledInline)
  return list.map(({ topic, startedAt }) => ({
    to: link('/recordings', { shelf, q: topic }),
    title: topic,
    detail: currentFormat()(startedAt),
  }))
}

async function askServer(keywords: string): Promise<[Group, Result[]][]> {
  const [upcoming, previous, people, mine, shared] = await Promise.all([
    findMeetings(keywords, 'upcoming'),
    findMeetings(keywords, 'previous'),
    findPeople(keywords),
    findRecordings(keywords, 'mine'),
    findRecordings(keywords, 'shared'),
  ])
  return [
    // A series that is under way is in both lists.
    ['meetings', [...upcoming, ...previous.filter((past) => !upcoming.some(({ title }) => title === past.title))]],
    ['people', people],
    ['recordings', [...mine, ...shared]],
  ]
}

/** Returns the screens and the settings that the user may open. */
function useOwnDestinations(): { pages: Destination[]; settings: Destination[] } {
  const a = useAppText()
  const menu = searchableBy(useMe())
  const opens = (screen: string) => menu.some(({ path }) => path === screen)
  const policy = usePolicy({ level: 'user' }).data ?? []
  const policyAt = (to: string, detail: string) => policy.map(({ name }) => ({ to, title: name, detail }))
  return {
    pages: menu.map(({ path, label }) => ({ to: path, title: a(label) })),
    settings: [
      ...personalSettings(),
      ...policyAt('/userSetting', a('settings')),
      ...(opens('/accountSetting') ? policyAt('/accountSetting', a('accountSetting')) : []),
      ...(opens('/systemSettings') ? systemSettings() : []),
    ],
  }
}

/**
 * Searches the whole console. Results only ever add to the end of the list, so the settings wait for the server's
 * answer. Those of an earlier search are never shown, since Enter would open the wrong one.
 */
export function useResults(typed: string): { groups: [Group, Result[]][]; searching: boolean; failed: boolean } {
  const t = useText()
  const wanted = typed.trim()
  const [keywords] = useDebouncedValue(wanted, 200)
  const { pages, settings } = useOwnDestinations()
  const { data, isError } = useQuery({
    queryKey: ['search', keywords, useLanguage()],
    queryFn: () => askServer(keywords),
    enabled: keywords !== '',
  })
  const [found, failed] = keywords === wanted ? [data, isError] : [undefined, false]
  const { speech } = useSite()
  // Each search of transcripts is audited, so it is only offered here, and not run as the user types.
  const spoken = {
    to: link('/recordings', { tab: 'transcripts', q: wanted }),
    title: t('inTranscripts', { keywords: wanted }),
  }
  const join = joinPath(wanted)
  const groups: [Group, Result[]][] = [
    ['join', join ? [{ to: join, title: t('joinThis') }] : []],
    ['pages', findDestinations(pages, wanted)],
    ...(found ?? []),
    ['settings', found || failed ? findDestinations(settings, wanted).slice(0, perSource) : []],
    ['transcripts', speech && found ? [spoken] : []],
  ]
  return {
    groups: groups.filter(([, results]) => results.length > 0),
    searching: !!wanted && !found && !failed,
    failed,
  }
}
