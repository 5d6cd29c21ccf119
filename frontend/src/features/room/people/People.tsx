import { Box, Button, Group, Text, TextInput } from '@mantine/core'
import { IconHandStop, IconSearch } from '@tabler/icons-react'
import { memo, type ReactNode, useState } from 'react'
import type { Schemas } from '@/api/types'
import { isModerator, isViewer, type Seat, sortSeats } from '@/call/state'
import { deviceIcon } from '@/components/devices/icons'
import { useNameSearch } from '@/ui/lists/search'
import { type Row, VirtualList } from '@/ui/lists/VirtualList'
import { useCall, useOwnSeat, useRoom } from '../context'
import { connectionOf, originOf, roleOf } from '../names'
import { useText } from '../text'
import { HostTools } from './HostTools'
import { SeatAvatar } from './SeatAvatar'
import { SeatMenu } from './SeatMenu'

export function People(): ReactNode {
  const t = useText()
  const call = useCall()
  const own = useOwnSeat()
  const [search, setSearch] = useState('')
  const everyone = useRoom(({ seats }) => seats)
  const seats = useNameSearch(everyone, search, ({ name }) => name)
  const at = (wanted: Seat['place']) =>
    sortSeats(
      seats.filter(({ place }) => place === wanted),
      own?.id,
    )
  const [waiting, inLobby, inside] = [at('waiting'), at('lobby'), at('inside')]
  const [speakers, audience] = [inside.filter((seat) => !isViewer(seat)), inside.filter(isViewer)]
  const webinar = useRoom(({ room }) => room?.webinar.on)
  const removed = useRoom(({ room }) => room?.removed) ?? []
  const section = (key: string, label: string, rows: Row[], action?: ReactNode): Row[] =>
    rows.length > 0 ? [{ key, render: () => <Heading label={label} action={action} /> }, ...rows] : []
  const people = (some: Seat[]): Row[] =>
    some.map((seat) => ({ key: seat.id, render: () => <Person seat={seat} own={seat.id === own?.id} /> }))
  const admitAll = !search && (
    <Button variant="subtle" size="compact-xs" onClick={() => call.send('admit', {})}>
      {t('admitAll')}
    </Button>
  )
  const rows = [
    ...section('waiting', t('waitingCount', { count: waiting.length }), people(waiting), admitAll),
    ...section('inside', t(webinar ? 'panelCount' : 'insideCount', { count: speakers.length }), people(speakers)),
    ...section('audience', t('audienceCount', { count: audience.length }), people(audience)),
    ...section('lobby', t('earlyCount', { count: inLobby.length }), people(inLobby)),
    ...section(
      'removed',
      t('removedCount', { count: removed.length }),
      removed.map((person) => ({ key: `removed ${person.seat}`, render: () => <RemovedPerson {...person} /> })),
    ),
  ]
  return (
    <>
      <TextInput
        type="search"
        size="xs"
        aria-label={t('findPerson')}
        placeholder={t('findPerson')}
        leftSection={<IconSearch size={14} />}
        value={search}
        onChange={(event) => setSearch(event.currentTarget.value)}
      />
      {seats.length === 0 && (
        <Text size="sm" c="dimmed" ta="center" py="xl">
          {t('nobodyFound')}
        </Text>
      )}
      <VirtualList rows={rows} rowHeight={48} />
      {isModerator(own) && <HostTools />}
    </>
  )
}

function Heading({ label, action }: { label: string; action?: ReactNode }): ReactNode {
  return (
    <Group justify="space-between" pt="xs" mih={32}>
      <Text size="xs" c="dimmed">
        {label}
      </Text>
      {action}
    </Group>
  )
}

function RemovedPerson({ seat, name }: Schemas['RemovedPerson']): ReactNode {
  const t = useText()
  const call = useCall()
  return (
    <Group gap={8} py={6} wrap="nowrap">
      <Text size="sm" c="dimmed" truncate flex={1}>
        {name}
      </Text>
      <Button variant="default" size="compact-xs" onClick={() => call.send('allowBack', { seat })}>
        {t('allowBack')}
      </Button>
    </Group>
  )
}

const Person = memo(function Person({ seat, own }: { seat: Seat; own: boolean }): ReactNode {
  const t = useText()
  const call = useCall()
  const breakout = useRoom(({ room }) => room?.breakouts.names?.[seat.breakout - 1])
  const notes = [
    own && t('me'),
    roleOf(seat),
    seat.talking && t('mayTalk'),
    seat.recording && t('recording'),
    connectionOf(seat),
    breakout,
  ]
  const [Microphone, Camera] = [deviceIcon('microphone', seat.microphone), deviceIcon('camera', seat.camera)]
  const tone = (on: boolean) => `var(--mantine-color-${on ? 'dimmed' : 'danger-4'})`
  return (
    <Group component="article" aria-label={seat.name} gap={8} py={6} wrap="nowrap">
      <SeatAvatar seat={seat} size={32} />
      <Box flex={1} miw={0}>
        <Group gap={6} wrap="nowrap">
          <Text size="sm" truncate>
            {seat.name}
          </Text>
          {originOf(seat) && (
            <Text size="xs" fw={500} c="orange.3" flex="none">
              {originOf(seat)}
            </Text>
          )}
        </Group>
        <Text size="xs" c="dimmed" truncate>
          {notes.filter(Boolean).join(' · ')}
        </Text>
      </Box>
      {seat.place === 'inside' && (
        <>
          {seat.hand > 0 && (
            <IconHandStop size={18} color="var(--mantine-color-orange-3)" role="img" aria-label={t('handUp')} />
          )}
          {(!isViewer(seat) || seat.talking) && (
            <Microphone
              size={18}
              color={tone(seat.microphone)}
              role="img"
              aria-label={t(seat.microphone ? 'unmuted' : 'muted')}
            />
          )}
          {!isViewer(seat) && seat.telephone !== 'caller' && <Camera size={18} color={tone(seat.camera)} aria-hidden />}
        </>
      )}
      {seat.place === 'waiting' && (
        <Button size="compact-sm" onClick={() => call.send('admit', { seat: seat.id })}>
          {t('admit')}
        </Button>
      )}
      <SeatMenu seat={seat} />
    </Group>
  )
})
