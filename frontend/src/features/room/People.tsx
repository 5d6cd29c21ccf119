import { Box, Button, Group, Popover, Stack, Switch, Text, TextInput } from '@mantine/core'
import {
  IconHandStop,
  IconMicrophone,
  IconMicrophoneOff,
  IconSearch,
  IconVideo,
  IconVideoOff,
} from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { inOrder, moderates, type Seat } from '@/call/state'
import { useCall, useOwnSeat, useRoom } from './context'
import { SeatMenu } from './SeatMenu'
import { Face } from './Tile'
import { useText } from './text'

export function People(): ReactNode {
  const t = useText()
  const call = useCall()
  const own = useOwnSeat()
  const [typed, setTyped] = useState('')
  const seats = useRoom(({ seats }) => seats).filter(({ name }) =>
    name.toLowerCase().includes(typed.trim().toLowerCase()),
  )
  const waiting = seats.filter(({ place }) => place !== 'inside')
  const inside = inOrder(
    seats.filter(({ place }) => place === 'inside'),
    own?.id,
  )
  const heading = (label: string, action?: ReactNode) => (
    <Group justify="space-between" mt="xs" mih={22}>
      <Text size="xs" c="dimmed">
        {label}
      </Text>
      {action}
    </Group>
  )
  return (
    <>
      <TextInput
        type="search"
        size="xs"
        aria-label={t('findPerson')}
        placeholder={t('findPerson')}
        leftSection={<IconSearch size={14} />}
        value={typed}
        onChange={(event) => setTyped(event.currentTarget.value)}
      />
      <Box flex={1} mih={0} style={{ overflowY: 'auto' }}>
        {waiting.length > 0 &&
          heading(
            t('waitingCount', { count: waiting.length }),
            !typed && (
              <Button variant="subtle" size="compact-xs" onClick={() => call.send('admit', {})}>
                {t('admitAll')}
              </Button>
            ),
          )}
        {waiting.map((seat) => (
          <Person key={seat.id} seat={seat} own={false} />
        ))}
        {heading(t('insideCount', { count: inside.length }))}
        {inside.map((seat) => (
          <Person key={seat.id} seat={seat} own={seat.id === own?.id} />
        ))}
      </Box>
      {moderates(own) && <HostTools />}
    </>
  )
}

function Person({ seat, own }: { seat: Seat; own: boolean }): ReactNode {
  const t = useText()
  const call = useCall()
  const breakout = useRoom(({ room }) => room?.breakouts.names?.[seat.breakout - 1])
  const notes = [
    own && t('me'),
    seat.role !== 'participant' && t(`role_${seat.role}`),
    seat.guest && t('guest'),
    seat.away && t('away'),
    breakout,
  ]
  const [Microphone, Camera] = [
    seat.microphone ? IconMicrophone : IconMicrophoneOff,
    seat.camera ? IconVideo : IconVideoOff,
  ]
  const tone = (on: boolean) => `var(--mantine-color-${on ? 'dimmed' : 'danger-4'})`
  return (
    <Group component="article" aria-label={seat.name} gap={8} py={6} wrap="nowrap">
      <Face seat={seat} size={32} />
      <Box flex={1} miw={0}>
        <Text size="sm" truncate>
          {seat.name}
        </Text>
        <Text size="xs" c="dimmed" truncate>
          {notes.filter(Boolean).join(' · ')}
        </Text>
      </Box>
      {seat.place === 'inside' ? (
        <>
          {seat.hand > 0 && (
            <IconHandStop size={18} color="var(--mantine-color-orange-3)" role="img" aria-label={t('handUp')} />
          )}
          <Microphone
            size={18}
            color={tone(seat.microphone)}
            role="img"
            aria-label={t(seat.microphone ? 'unmuted' : 'muted')}
          />
          <Camera size={18} color={tone(seat.camera)} aria-hidden />
        </>
      ) : (
        <Button size="compact-sm" onClick={() => call.send('admit', { seat: seat.id })}>
          {t('admit')}
        </Button>
      )}
      <SeatMenu seat={seat} />
    </Group>
  )
}

const switches = ['locked', 'waitingRoom', 'muteOnEntry', 'noUnmuting', 'onlyHostsShare'] as const

function HostTools(): ReactNode {
  const t = useText()
  const call = useCall()
  const controls = useRoom(({ room }) => room?.controls)
  return (
    <Group grow gap="xs">
      <Button variant="default" size="xs" onClick={() => call.send('stop', { source: 'microphone' })}>
        {t('muteAll')}
      </Button>
      <Popover position="top-end" shadow="md">
        <Popover.Target>
          <Button variant="default" size="xs">
            {t('controls')}
          </Button>
        </Popover.Target>
        <Popover.Dropdown>
          <Stack gap="sm">
            {switches.map((name) => (
              <Switch
                key={name}
                label={t(`control_${name}`)}
                checked={controls?.[name]}
                onChange={() => call.send('control', { [name]: !controls?.[name] })}
              />
            ))}
          </Stack>
        </Popover.Dropdown>
      </Popover>
    </Group>
  )
}
