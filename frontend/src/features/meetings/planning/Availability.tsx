import { Button, Group, ScrollArea, Stack, Text } from '@mantine/core'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import { serverNow } from '@/api/clock'
import { useLanguage } from '@/i18n/language'
import { dayBounds, formatIn, instantOf, wallClockIn } from '@/session/time'
import { listOf } from '@/ui/format'
import { Loaded } from '@/ui/layout/Loaded'
import type { Draft } from '../form/draft'
import { nameOf, type PersonOption, valuesOfKind } from '../form/personOptions'
import { fieldsOf, type When } from '../form/WhenFields'
import { overlap, type Span } from './spans'
import { Timeline, type Track } from './Timeline'
import { useText } from './text'

/** The server answers for this many people at once. */
const maxPeople = 100
const searchMs = 28 * 86_400_000

interface Props {
  draft: Draft
  host: { id: number; name: string }
  /** The meeting that is being changed, whose own dates keep nobody busy. */
  except?: number
  onPick(when: When): void
}

const usersIn = (picked: PersonOption[]) =>
  picked.flatMap((one) => valuesOfKind([one], 'user').map((id) => ({ id: Number(id), name: nameOf(one) })))

/** The free and busy times of the invitees and the place on the meeting's first day, and the next times that suit them. */
export function Availability({ draft, host, except, onPick }: Props): ReactNode {
  const t = useText()
  const { when, timezone, place } = draft
  const format = formatIn(useLanguage(), timezone)
  const optional = usersIn(draft.optional)
  const everyone = [host, ...usersIn(draft.alternativeHosts), ...usersIn(draft.invitees), ...optional]
  const people = [...new Map(everyone.map((person) => [person.id, person])).values()].slice(0, maxPeople)
  const isOptional = (id: number) => optional.some((person) => person.id === id)

  const { start, durationMinutes } = fieldsOf(when)
  const begins = instantOf(start, timezone)
  const wanted: Span = {
    start: new Date(begins).toISOString(),
    end: new Date(begins + durationMinutes * 60_000).toISOString(),
  }
  const day = dayBounds(when.day, timezone)
  const endsLater = Date.parse(wanted.end) > Date.parse(day.to)
  const shown = { from: day.from, to: endsLater ? wanted.end : day.to }
  const users = people.map(({ id }) => id)

  const taken = useQuery({
    queryKey: ['freeBusy', users, shown, timezone, place?.id, except],
    queryFn: () =>
      Promise.all([
        callApi(
          api.GET('/freebusy', { params: { query: { users, ...shown, timezone, except } }, ...commas }),
          handledInline,
        ),
        place && callApi(api.GET('/places/{id}', { params: { path: place, query: shown } }), handledInline),
      ]),
    placeholderData: keepPreviousData,
  })
  const needed = users.filter((id) => !isOptional(id))
  const { data: suggestions } = useQuery({
    queryKey: ['suggestions', needed, day.from, timezone, durationMinutes, place?.id, except],
    queryFn: () => {
      const from = Math.max(serverNow(), Date.parse(day.from))
      const query = { users: needed, timezone, except, durationMinutes, placeId: place?.id }
      const range = { from: new Date(from).toISOString(), to: new Date(from + searchMs).toISOString() }
      return callApi(
        api.GET('/freebusy/suggestions', { params: { query: { ...query, ...range } }, ...commas }),
        handledInline,
      )
    },
    placeholderData: keepPreviousData,
  })
  const pickStart = (instant: string) => {
    const wall = wallClockIn(instant, timezone)
    onPick({ ...when, day: wall.slice(0, 10), time: wall.slice(11, 16) })
  }

  return (
    <Stack gap="xs" p="sm" bg="var(--canvas)" bdrs="md" component="section" aria-label={t('availability')}>
      <Loaded query={taken}>
        {([times, booked]) => {
          const lines = [
            ...people.flatMap(({ id, name }) =>
              times.filter(({ userId }) => userId === id).map((own) => ({ ...own, key: `user ${id}`, name })),
            ),
            ...(booked && place
              ? [
                  {
                    key: 'place',
                    name: booked.name,
                    busy: booked.bookings.filter(({ meetingId }) => !except || meetingId !== except),
                  },
                ]
              : []),
          ]
          const clashing = lines
            .filter(({ busy }) => busy.some((span) => overlap(span, wanted)))
            .map(({ name }) => name)
          const tracks = lines.map(
            (line): Track => ({
              ...line,
              name: (
                <Text inherit truncate title={line.name}>
                  {line.name}
                </Text>
              ),
              day: when.day,
              onPick: (time) => onPick({ ...when, time }),
            }),
          )
          return (
            <>
              <Text size="sm" fw={500} c={clashing.length > 0 ? 'danger' : undefined} lineClamp={2} role="status">
                {clashing.length > 0 ? t('clashes', { names: listOf(clashing) }) : t('noClash')}
              </Text>
              <ScrollArea.Autosize mah={220} type="auto" viewportProps={{ tabIndex: 0 }}>
                <Timeline tracks={tracks} zone={timezone} wanted={wanted} />
              </ScrollArea.Autosize>
              <Text size="xs" c="dimmed">
                {t('legend')} {draft.repeat.freq !== 'none' && t('firstDateOnly')}{' '}
                {draft.invitees.length > usersIn(draft.invitees).length && t('namedOnly')}
              </Text>
              {booked && booked.capacity > 0 && booked.capacity < people.length && (
                <Text size="sm" c="danger">
                  {t('tooSmall', { name: booked.name, count: booked.capacity })}
                </Text>
              )}
            </>
          )
        }}
      </Loaded>
      {suggestions && (
        <Group gap={6}>
          <Text size="xs" c="dimmed">
            {t(suggestions.length > 0 ? 'suitsEveryone' : 'suitsNobody')}
          </Text>
          {suggestions.map((instant) => (
            <Button key={instant} variant="default" size="compact-xs" fw={400} onClick={() => pickStart(instant)}>
              {format(instant, 'day')} {format(instant, 'time')}
            </Button>
          ))}
        </Group>
      )}
    </Stack>
  )
}

const commas = { querySerializer: { array: { style: 'form', explode: false } } } as const
