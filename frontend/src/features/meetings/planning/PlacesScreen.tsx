import { ActionIcon, Box, Button, Group, Menu, NumberInput, Stack, Text, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { IconChevronLeft, IconChevronRight, IconDoor, IconPlus } from '@tabler/icons-react'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import dayjs from 'dayjs'
import { type ReactNode, useState } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import { serverNow } from '@/api/clock'
import type { Schemas } from '@/api/types'
import { useCommon } from '@/i18n/common'
import { isAdmin, useMe } from '@/session/me'
import { dayBounds, useFormat, useZone, wallClockIn } from '@/session/time'
import { useSave } from '@/session/useSave'
import { DialogButtons } from '@/ui/dialogs/DialogButtons'
import { confirmDialog, openDialog } from '@/ui/dialogs/dialogs'
import { DayInput } from '@/ui/forms/DateInputs'
import { Form } from '@/ui/forms/Form'
import { showFieldError } from '@/ui/forms/showFieldError'
import { Loaded } from '@/ui/layout/Loaded'
import { Notice } from '@/ui/layout/Notice'
import { Page } from '@/ui/layout/Page'
import { Paged, SearchBox, useList } from '@/ui/lists/PagedList'
import { RowMenu } from '@/ui/lists/RowMenu'
import { scheduleAt } from '../dialogs'
import { refreshMs } from '../queries'
import { overlap } from './spans'
import { Timeline, type Track } from './Timeline'
import { text, useText } from './text'

type Place = Schemas['PlaceView']

const addDays = (day: string, count: number) => dayjs(day).add(count, 'day').format('YYYY-MM-DD')

function trackOf(place: Place, day: string, zone: string, name: ReactNode): Track {
  const { from: start, to: end } = dayBounds(day, zone)
  return {
    key: `${place.id} ${day}`,
    name,
    day,
    busy: place.bookings
      .filter((booking) => overlap(booking, { start, end }))
      .map((booking) => ({ ...booking, title: booking.topic || booking.host || undefined })),
    onPick: (time) => scheduleAt(place, `${day} ${time}`),
  }
}

/** Shows every place's bookings on one day. A click on a free time books it. */
export default function PlacesScreen(): ReactNode {
  const t = useText()
  const zone = useZone()
  const administers = isAdmin(useMe())
  const [day, setDay] = useState(() => wallClockIn(serverNow(), zone).slice(0, 10))
  const list = useList(
    ['places', day, zone],
    (paging) =>
      callApi(api.GET('/places', { params: { query: { ...paging, ...dayBounds(day, zone) } } }), handledInline),
    refreshMs,
  )
  const add = administers && (
    <Button leftSection={<IconPlus size={16} />} onClick={() => editPlace()}>
      {t('addPlace')}
    </Button>
  )
  return (
    <Page title={t('places')} description={t('placesAbout')} actions={add}>
      <Group justify="space-between">
        <SearchBox list={list} label={t('searchPlaces')} />
        <DayStepper day={day} step={1} onChange={setDay} />
      </Group>
      <Paged list={list} empty={<Notice icon={IconDoor} title={t('noPlaces')} text={t('noPlacesAdvice')} />}>
        {(places) => (
          <Box p="md">
            <Timeline
              roomy
              zone={zone}
              tracks={places.map((place) => trackOf(place, day, zone, <PlaceName place={place} day={day} />))}
            />
          </Box>
        )}
      </Paged>
    </Page>
  )
}

function DayStepper({ day, step, onChange }: { day: string; step: number; onChange(day: string): void }): ReactNode {
  const t = useText()
  const arrow = (label: string, by: number, icon: ReactNode) => (
    <ActionIcon
      variant="subtle"
      color="gray"
      data-repeatable
      aria-label={label}
      onClick={() => onChange(addDays(day, by))}
    >
      {icon}
    </ActionIcon>
  )
  return (
    <Group gap={4} wrap="nowrap">
      {arrow(t('earlier'), -step, <IconChevronLeft size={18} />)}
      <DayInput aria-label={t('day')} w={170} clearable={false} value={day} onChange={(to) => to && onChange(to)} />
      {arrow(t('later'), step, <IconChevronRight size={18} />)}
    </Group>
  )
}

function PlaceName({ place, day }: { place: Place; day: string }): ReactNode {
  const t = useText()
  const c = useCommon()
  const { id, name, capacity } = place
  const remove = useSave(() => callApi(api.DELETE('/places/{id}', { params: { path: { id } } })), {
    successMessage: c('deleted'),
  })
  const askToRemove = async () => {
    if (await confirmDialog(c('delete'), t('deletePlaceAsk', { name }), c('delete'))) remove.mutate()
  }
  return (
    <Group gap={0} wrap="nowrap" justify="space-between">
      <Box miw={0}>
        <Text size="sm" fw={500} truncate title={name}>
          {name}
        </Text>
        <Text size="xs" c="dimmed">
          {capacity > 0 && t('seats', { count: capacity })}
        </Text>
      </Box>
      <RowMenu name={name}>
        <Menu.Item onClick={() => scheduleAt(place, day > dayjs().format('YYYY-MM-DD') ? `${day} 09:00` : undefined)}>
          {t('book')}
        </Menu.Item>
        <Menu.Item onClick={() => openDialog(name, () => <PlaceWeek id={id} firstDay={day} />, '60rem')}>
          {t('week')}
        </Menu.Item>
        {isAdmin(useMe()) && (
          <>
            <Menu.Item onClick={() => editPlace(place)}>{c('edit')}</Menu.Item>
            <Menu.Item color="danger" onClick={askToRemove}>
              {c('delete')}
            </Menu.Item>
          </>
        )}
      </RowMenu>
    </Group>
  )
}

/** One place's own calendar, seven days at a time. */
function PlaceWeek({ id, firstDay }: { id: number; firstDay: string }): ReactNode {
  const zone = useZone()
  const format = useFormat()
  const [first, setFirst] = useState(firstDay)
  const days = Array.from({ length: 7 }, (_, i) => addDays(first, i))
  const range = { from: dayBounds(first, zone).from, to: dayBounds(addDays(first, 6), zone).to }
  const query = useQuery({
    queryKey: ['place', id, range],
    queryFn: () => callApi(api.GET('/places/{id}', { params: { path: { id }, query: range } }), handledInline),
    placeholderData: keepPreviousData,
  })
  return (
    <Stack>
      <DayStepper day={first} step={7} onChange={setFirst} />
      <Loaded query={query}>
        {(place) => (
          <Timeline
            roomy
            zone={zone}
            tracks={days.map((day) => trackOf(place, day, zone, format(dayBounds(day, zone).from, 'day')))}
          />
        )}
      </Loaded>
    </Stack>
  )
}

function editPlace(place?: Place): void {
  openDialog(text(place ? 'editPlace' : 'addPlace'), (done) => <PlaceForm place={place} done={done} />)
}

function PlaceForm({ place, done }: { place?: Place; done(): void }): ReactNode {
  const t = useText()
  const c = useCommon()
  const form = useForm({
    initialValues: { name: place?.name ?? '', capacity: place?.capacity || '' },
    validate: { name: isNotEmpty(c('required')) },
  })
  const save = useSave(
    ({ name, capacity }: typeof form.values) => {
      const body = { name, capacity: Number(capacity) }
      const request = place
        ? api.PATCH('/places/{id}', { params: { path: place }, body })
        : api.POST('/places', { body })
      return callApi(request, showFieldError(form))
    },
    { after: () => done() },
  )
  return (
    <Form onSubmit={form.onSubmit((values) => save.mutate(values))}>
      <TextInput
        label={t('placeName')}
        placeholder={t('placeExample')}
        data-autofocus
        {...form.getInputProps('name')}
      />
      <NumberInput
        label={t('capacity')}
        min={1}
        max={100_000}
        allowDecimal={false}
        {...form.getInputProps('capacity')}
      />
      <DialogButtons busy={save.isPending} onCancel={done} />
    </Form>
  )
}
