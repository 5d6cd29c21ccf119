import { Button, Group, Skeleton, Stack, Text, Title } from '@mantine/core'
import { IconCoffee } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Link } from 'react-router'
import { api, callApi, handledInline } from '@/api/client'
import { useLanguage } from '@/i18n/language'
import { dayBounds, formatSpan, useFormat, useZone, wallClockIn } from '@/session/time'
import { Loaded } from '@/ui/layout/Loaded'
import { Panel } from '@/ui/layout/Page'
import { MeetingNumber } from '@/ui/meeting/MeetingNumber'
import { useNow } from '@/ui/time/useNow'
import { UserAvatar } from '@/ui/UserAvatar'
import { MeetingMenu } from '../list/MeetingMenu'
import { MeetingRows } from '../list/MeetingRow'
import { useText as usePlanningText } from '../planning/text'
import { type AgendaEntry, joinPathOf, readAgenda, refreshMs } from '../queries'
import { spanOf } from '../status'
import { useText } from '../text'
import { countdown, splitDay } from './next'
import classes from './Today.module.css'

/** The next meeting, and beneath it the rest of the day. */
export function Today(): ReactNode {
  const t = useText()
  const format = useFormat()
  const zone = useZone()
  const now = useNow(5000)
  const day = dayBounds(wallClockIn(now, zone).slice(0, 10), zone)
  const query = useQuery({
    queryKey: ['today', day, useLanguage()],
    queryFn: () => {
      const first = api.GET('/meetings/page', { params: { query: { when: 'upcoming', pageSize: 1 } } })
      return Promise.all([readAgenda(day), callApi(first, handledInline)])
    },
    refetchInterval: refreshMs,
  })
  return (
    <Stack flex={1} miw={0}>
      <Loaded query={query} placeholder={<Skeleton className={classes.card} radius="lg" />}>
        {([today, upcoming]) => {
          const { next, rest } = splitDay(today, upcoming.list[0], now)
          return (
            <>
              {next ? <NextMeeting entry={next} now={now} /> : <NothingNext />}
              <Panel title={t('today')} description={format(now, 'day')}>
                {rest.length > 0 ? (
                  <MeetingRows entries={rest} timeOnly />
                ) : (
                  <Text size="sm" c="dimmed">
                    {t(today.length > 0 ? 'nothingElseToday' : 'freeToday')}
                  </Text>
                )}
              </Panel>
            </>
          )
        }}
      </Loaded>
    </Stack>
  )
}

function NextMeeting({ entry, now }: { entry: AgendaEntry; now: number }): ReactNode {
  const t = useText()
  const planning = usePlanningText()
  const format = useFormat()
  const { topic, number, date, host, mayHost, inProgress } = entry
  const isToday = format(date.start, 'fullDay') === format(now, 'fullDay')
  return (
    <article className={classes.card} data-next aria-label={topic}>
      <Group justify="space-between" wrap="nowrap" gap="xs">
        <span className={classes.countdown} data-live={inProgress || undefined} role="timer">
          {countdown(entry, now)}
        </span>
        <MeetingMenu entry={entry} />
      </Group>
      <div>
        <Title order={2} fz="1.375rem" lineClamp={2}>
          {topic}
        </Title>
        <Text size="sm" mt={4}>
          {formatSpan(format, spanOf(entry), !isToday)} · <MeetingNumber number={number} />
          {entry.place && ` · ${entry.place.name}`}
          {entry.kind === 'webinar' && ` · ${t('webinar')}`}
          {entry.answer === 'no' && ` · ${planning('answer_no')}`}
        </Text>
      </div>
      <Group justify="space-between" wrap="nowrap">
        <Group gap="xs" wrap="nowrap" miw={0}>
          <span className={classes.host}>
            <UserAvatar name={host.name} path={entry.hostAvatar} size={28} />
          </span>
          <Text size="sm" truncate>
            {t('hostedBy', { name: host.name })}
          </Text>
        </Group>
        <Button component={Link} to={joinPathOf(entry)} variant="white" size="md" px="xl" flex="none">
          {t(mayHost && !inProgress ? 'begin' : 'join')}
        </Button>
      </Group>
    </article>
  )
}

function NothingNext(): ReactNode {
  const t = useText()
  return (
    <Stack className={classes.card} align="center" justify="center" gap={6} ta="center">
      <IconCoffee size={32} stroke={1.4} color="var(--mantine-color-dimmed)" />
      <Title order={2}>{t('none_upcoming')}</Title>
      <Text size="sm" c="dimmed">
        {t('nothingNextAdvice')}
      </Text>
    </Stack>
  )
}
