import { ActionIcon, Group, Text } from '@mantine/core'
import {
  IconPlayerPauseFilled,
  IconPlayerPlayFilled,
  IconPlayerRecordFilled,
  IconPlayerStopFilled,
} from '@tabler/icons-react'
import { type ReactNode, useEffect } from 'react'
import { moderates } from '@/call/state'
import { toast } from '@/ui/toast'
import { useCall, useOwnSeat, useRoom } from './context'
import { text, useText } from './text'

/** Shows everyone that they are being recorded, and hosts how to pause or stop it. */
export function RecordingSign(): ReactNode {
  const t = useText()
  const call = useCall()
  const hosts = moderates(useOwnSeat())
  const cloud = useRoom(({ room }) => room?.recording.cloud ?? 'off')
  const local = useRoom(({ seats }) => seats.some(({ recording }) => recording))
  const rolling = cloud === 'on' || local
  useEffect(() => {
    if (rolling) toast.info(text('beingRecorded'))
  }, [rolling])
  if (cloud === 'off' && !local) return null
  const act = (Glyph: typeof IconPlayerStopFilled, label: string, to: typeof cloud) => (
    <ActionIcon
      size="sm"
      variant="subtle"
      color="gray"
      aria-label={label}
      title={label}
      onClick={() => call.send('record', { cloud: to })}
    >
      <Glyph size={14} />
    </ActionIcon>
  )
  return (
    <Group gap={4} px={8} h={28} bg="dark.6" bdrs="xl" wrap="nowrap" flex="none">
      <IconPlayerRecordFilled size={14} color={`var(--mantine-color-${rolling ? 'danger-4' : 'dimmed'})`} />
      <Text role="status" size="xs">
        {t(rolling ? 'recording' : 'recordingPaused')}
      </Text>
      {hosts && cloud === 'on' && act(IconPlayerPauseFilled, t('pauseRecording'), 'paused')}
      {hosts && cloud === 'paused' && act(IconPlayerPlayFilled, t('resumeRecording'), 'on')}
      {hosts && cloud !== 'off' && act(IconPlayerStopFilled, t('stopCloud'), 'off')}
    </Group>
  )
}
