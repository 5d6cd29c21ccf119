import 'dayjs/locale/zh-cn'
import { ActionIcon, Alert, Box, Button, Chip, Group, SegmentedControl, Stack, Text, Title } from '@mantine/core'
import { IconChevronLeft, IconChevronRight, IconDoor, IconPlus, IconRss, IconSettings } from '@tabler/icons-react'
import dayjs from 'dayjs'
import { type ReactNode, useState } from 'react'
import { Link, useSearchParams } from 'react-router'
import { useCommon } from '@/i18n/common'
import { useLanguage } from '@/i18n/language'
import { isAdmin, useMe } from '@/session/me'
import { serverHas, useSite } from '@/session/site'
import { dayBounds, useZone, wallClockIn } from '@/session/time'
import { usePhoneLayout } from '@/ui/appearance/device'
import { openDialog } from '@/ui/dialogs/dialogs'
import { Page } from '@/ui/layout/Page'
import { useNow } from '@/ui/time/useNow'
import { schedule } from '../dialogs'
import { ImportButton } from '../import/CalendarImport'
import { usePrincipals } from '../planning/queries'
import { useAgenda } from '../queries'
import { tones } from '../status'
import { useText } from '../text'
import { Agenda } from './Agenda'
import { CalendarFeed } from './CalendarFeed'
import { Grid } from './Grid'

const views = ['day', 'week', 'month'] as const
const iso = 'YYYY-MM-DD'

export default function CalendarScreen(): ReactNode {
  const t = useText()
  const c = useCommon()
  const zone = useZone()
  const locale = useLanguage()
  const phone = usePhoneLayout()
  const today = wallClockIn(useNow(30_000), zone).slice(0, 10)
  const [chosenView, setView] = useState<(typeof views)[number]>('week')
  // On a phone the week is an agenda, and a month's entries would be too small to read or to tap.
  const offered = views.filter((name) => !phone || name !== 'month')
  const view = offered.includes(chosenView) ? chosenView : 'week'
  // A notice links to the day of its meeting.
  const linked = Date.parse(useSearchParams()[0].get('at') ?? '')
  const firstDate = linked > 0 ? wallClockIn(linked, zone).slice(0, 10) : today
  const [date, setDate] = useState(firstDate)
  const [followed, setFollowed] = useState(linked)
  if (linked > 0 && linked !== followed) {
    setFollowed(linked)
    setDate(firstDate)
  }

  const principals = usePrincipals()
  const [hidden, setHidden] = useState<number[]>([])
  const beside = principals.filter(({ id }) => !hidden.includes(id))
  const toggle = (id: number) =>
    setHidden(hidden.includes(id) ? hidden.filter((other) => other !== id) : [...hidden, id])

  // Load the month with a margin on both sides, which covers every view of any date in it.
  const month = dayjs(date).startOf('month')
  const agenda = useAgenda(
    {
      from: dayBounds(month.subtract(7, 'day').format(iso), zone).from,
      to: dayBounds(month.add(43, 'day').format(iso), zone).to,
    },
    beside,
  )
  const step = (by: number) => setDate(dayjs(date).add(by, view).format(iso))
  const administers = isAdmin(useMe())
  const offersPlaces = useSite().places || administers
  const tools = (
    <>
      {serverHas('teamPlanning') && (
        <>
          {offersPlaces && (
            <Button component={Link} to="/places" variant="default" leftSection={<IconDoor size={16} />}>
              {t('places')}
            </Button>
          )}
          <Button component={Link} to="/calendarSettings" variant="default" leftSection={<IconSettings size={16} />}>
            {t('calendarSettings')}
          </Button>
        </>
      )}
      <Button
        variant="default"
        leftSection={<IconRss size={16} />}
        onClick={() => openDialog(t('subscribe'), () => <CalendarFeed />, 'lg')}
      >
        {t('subscribe')}
      </Button>
      <ImportButton />
    </>
  )

  return (
    <Page
      title={t('calendar')}
      actions={
        <>
          {!phone && tools}
          <Button leftSection={<IconPlus size={16} />} onClick={() => schedule()}>
            {t('schedule')}
          </Button>
        </>
      }
    >
      {agenda.error && (
        <Alert color="danger" title={agenda.error.message}>
          {c('retryAdvice')}
        </Alert>
      )}
      <Stack gap="sm">
        <Group gap="xs">
          <Title order={2} mr={phone ? 'auto' : 'xs'} miw={phone ? undefined : '8.5em'}>
            {dayjs(date)
              .locale(locale)
              .format(t(view === 'day' ? 'dayTitle' : 'monthTitle'))}
          </Title>
          <Group gap={2} wrap="nowrap">
            <ActionIcon
              variant="subtle"
              color="gray"
              data-repeatable
              aria-label={t('earlier')}
              onClick={() => step(-1)}
            >
              <IconChevronLeft size={18} />
            </ActionIcon>
            <Button variant="default" size="xs" onClick={() => setDate(today)}>
              {t('toToday')}
            </Button>
            <ActionIcon variant="subtle" color="gray" data-repeatable aria-label={t('later')} onClick={() => step(1)}>
              <IconChevronRight size={18} />
            </ActionIcon>
          </Group>
          {!phone && <Legend zone={zone} />}
          <SegmentedControl
            size="xs"
            w={phone ? '100%' : undefined}
            data={offered.map((value) => ({
              value,
              label: t(phone && value === 'week' ? 'view_agenda' : `view_${value}`),
            }))}
            value={view}
            onChange={setView}
          />
        </Group>
        {principals.length > 0 && (
          <Group gap="xs">
            {principals.map(({ id, name }) => (
              <Chip
                key={id}
                size="xs"
                variant="light"
                color={tones.principal}
                checked={!hidden.includes(id)}
                onChange={() => toggle(id)}
              >
                {t('calendarOf', { name })}
              </Chip>
            ))}
          </Group>
        )}
        {phone && view === 'week' ? (
          <Agenda
            date={date}
            today={today}
            entries={agenda.isPlaceholderData ? undefined : agenda.data}
            onPick={setDate}
          />
        ) : (
          <Grid view={view} date={date} entries={agenda.data ?? []} />
        )}
        {phone && !agenda.isPending && (
          <>
            <Legend zone={zone} />
            {tools}
          </>
        )}
      </Stack>
    </Page>
  )
}

function Legend({ zone }: { zone: string }): ReactNode {
  const t = useText()
  return (
    <Group gap="4px 14px" flex={1} justify="center" fz="xs" c="dimmed">
      {(Object.keys(tones) as (keyof typeof tones)[])
        .filter((tone) => tone !== 'principal')
        .map((tone) => (
          <Group key={tone} gap={5} wrap="nowrap">
            <Box w={8} h={8} bdrs="xl" bg={`${tones[tone]}.5`} />
            {t(`tone_${tone}`)}
          </Group>
        ))}
      <Text inherit>{zone}</Text>
    </Group>
  )
}
