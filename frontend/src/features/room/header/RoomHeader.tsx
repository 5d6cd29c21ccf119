import { ActionIcon, Box, Button, Group, Popover, Stack, Text, Title, UnstyledButton } from '@mantine/core'
import {
  IconCameraRotate,
  IconEye,
  IconInfoCircle,
  IconLayoutGrid,
  IconLayoutNavbar,
  IconLock,
  IconMaximize,
} from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { seatsOnStage } from '@/call/state'
import { useText as useDeviceText } from '@/components/devices/text'
import { useCommon } from '@/i18n/common'
import { shareableUrl, useSite } from '@/session/site'
import { usePhoneLayout } from '@/ui/appearance/device'
import { copy } from '@/ui/clipboard'
import { formatDuration } from '@/ui/format'
import { formatMeetingNumber } from '@/ui/meeting/number'
import { useNow } from '@/ui/time/useNow'
import { TranscriptionIndicator } from '../captions/TranscriptionIndicator'
import { useCall, useOwnSeat, useRoom, useScreenOnStage } from '../context'
import classes from '../Room.module.css'
import { RecordingIndicator } from '../recording/RecordingIndicator'
import { useRoomUi } from '../roomUi'
import { StreamIndicator } from '../streaming/StreamIndicator'
import { DialIn } from '../telephone/DialIn'
import { useText } from '../text'
import { ConfidentialMark } from './ConfidentialMark'
import { Statistics } from './Quality'

export function RoomHeader(): ReactNode {
  const t = useText()
  const c = useCommon()
  const site = useSite()
  const phone = usePhoneLayout()
  const room = useRoom(({ room }) => room)
  const breakout = useOwnSeat()?.breakout ?? 0
  if (!room) return null
  const link = shareableUrl(room.joinUrl, site)
  return (
    <Group component="header" className={classes.header} h={48} px="md" gap="sm" wrap="nowrap" flex="none">
      <Popover position="bottom-start" width={330} shadow="md">
        <Popover.Target>
          <UnstyledButton miw={44} h={44} aria-label={t('meetingInfo')}>
            <Group gap={6} wrap="nowrap">
              <IconInfoCircle size={18} style={{ flex: 'none' }} />
              <Title fz="sm" fw={500} lineClamp={1}>
                {room.breakouts.names?.[breakout - 1] ?? room.topic}
              </Title>
            </Group>
          </UnstyledButton>
        </Popover.Target>
        <Popover.Dropdown>
          <Stack gap={6} fz="sm">
            <Text fw={600}>{room.topic}</Text>
            <div>{t('numberIs', { number: formatMeetingNumber(room.number) })}</div>
            {room.passcode && <div>{t('passcodeIs', { passcode: room.passcode })}</div>}
            <div>{t('hostIs', { name: room.hostName })}</div>
            <DialIn />
            {room.confidential && <div>{t('confidentialAbout')}</div>}
            <Text size="sm" c="dimmed">
              {link}
            </Text>
            <Button variant="light" size="xs" mt={4} onClick={() => copy(link)}>
              {c('copyLink')}
            </Button>
          </Stack>
        </Popover.Dropdown>
      </Popover>
      <Text size="sm" c="dimmed" visibleFrom="sm" flex="none">
        {formatMeetingNumber(room.number)}
      </Text>
      {room.controls.locked && <IconLock size={16} role="img" aria-label={t('isLocked')} />}
      {room.webinar.on && (
        <Group
          gap={4}
          wrap="nowrap"
          flex="none"
          fz="sm"
          c="dimmed"
          role="img"
          aria-label={t('watching', { count: room.webinar.viewers })}
        >
          <IconEye size={16} />
          {room.webinar.viewers.toLocaleString()}
        </Group>
      )}
      <Elapsed since={room.startedAt} />
      {room.confidential && <ConfidentialMark />}
      <StreamIndicator />
      <RecordingIndicator />
      <TranscriptionIndicator />
      <Group ml="auto" gap={phone ? 0 : 'sm'} mr={phone ? -8 : 0} wrap="nowrap" flex="none">
        {phone && <CameraSwitch />}
        <LayoutSwitch />
        <Statistics />
        {document.fullscreenEnabled && (
          <ActionIcon variant="subtle" color="gray" aria-label={t('fullScreen')} onClick={toggleFullScreen}>
            <IconMaximize size={18} />
          </ActionIcon>
        )}
      </Group>
    </Group>
  )
}

function CameraSwitch(): ReactNode {
  const d = useDeviceText()
  const { devices } = useCall()
  const hasChoice = useStore(devices.store, ({ camera, available }) => camera.on && available.camera.length > 1)
  return (
    hasChoice && (
      <ActionIcon variant="subtle" color="gray" aria-label={d('switchCamera')} onClick={() => devices.switchCamera()}>
        <IconCameraRotate size={20} />
      </ActionIcon>
    )
  )
}

/** Switches between gallery and speaker view. It is hidden while a shared screen or a spotlight decides the layout. */
function LayoutSwitch(): ReactNode {
  const t = useText()
  const other = useRoomUi(({ layout }) => (layout === 'gallery' ? 'speaker' : 'gallery'))
  const shared = useScreenOnStage()
  const spotlit = useRoom((state) => seatsOnStage(state).some(({ id }) => id === state.room?.controls.spotlight))
  if (shared || spotlit) return null
  const Glyph = other === 'gallery' ? IconLayoutGrid : IconLayoutNavbar
  return (
    <Button
      size="xs"
      variant="subtle"
      color="gray"
      px={8}
      aria-label={t(`view_${other}`)}
      onClick={() => useRoomUi.setState({ layout: other, pinned: undefined, browsing: false, page: 0 })}
    >
      <Glyph size={18} />
      <Box component="span" visibleFrom="xs" ml={8}>
        {t(`view_${other}`)}
      </Box>
    </Button>
  )
}

/** The whole page goes full screen, so that the watermark and dialogs remain visible. */
function toggleFullScreen(): void {
  if (document.fullscreenElement) document.exitFullscreen()
  else document.documentElement.requestFullscreen()
}

function Elapsed({ since }: { since: string }): ReactNode {
  const now = useNow(1000)
  return (
    <Text size="sm" c="dimmed" flex="none" visibleFrom="xs" style={{ fontVariantNumeric: 'tabular-nums' }}>
      {formatDuration((now - Date.parse(since)) / 1000)}
    </Text>
  )
}
