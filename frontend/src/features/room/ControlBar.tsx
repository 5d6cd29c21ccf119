import { ActionIcon, Button, Group, Menu } from '@mantine/core'
import { useMediaQuery } from '@mantine/hooks'
import {
  type Icon,
  IconCopy,
  IconDots,
  IconHandStop,
  IconKey,
  IconMessage,
  IconMoodSmile,
  IconPhoneOff,
  IconScreenShare,
  IconScreenShareOff,
  IconUserPlus,
  IconUsers,
} from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { problemOf } from '@/media/devices'
import { canShareScreen, captureScreen } from '@/media/screen'
import { useSession } from '@/session/me'
import { useSite } from '@/session/site'
import { copy } from '@/ui/clipboard'
import { confirmDialog, openDialog } from '@/ui/dialogs'
import { toast } from '@/ui/toast'
import { Control } from './Control'
import classes from './ControlBar.module.css'
import { claimHost } from './claimHost'
import { useCall, useOwnSeat, useRoom } from './context'
import { DeviceControl, DeviceItems } from './DeviceControl'
import { invitation } from './invitation'
import { useText } from './text'
import { togglePanel, useView } from './view'

interface Action {
  icon: Icon
  label: string
  /** The width of window from which it is in the bar. Below that it is under More. */
  from: 'any' | 'medium' | 'wide' | 'never'
  onClick(): void
  count?: number
  tone?: 'active'
}

export function ControlBar(): ReactNode {
  const t = useText()
  const call = useCall()
  const hosts = useOwnSeat()?.role === 'host'
  const medium = useMediaQuery('(min-width: 48em)', undefined, { getInitialValueInEffect: false })
  const wide = useMediaQuery('(min-width: 75em)', undefined, { getInitialValueInEffect: false })
  const { actions, end } = useActions()
  const fits = ({ from }: Action) => ({ any: true, medium, wide, never: false })[from]
  const rest = actions.filter((action) => !fits(action))
  if (hosts && !wide) rest.push({ icon: IconPhoneOff, label: t('endForAll'), from: 'never', onClick: end })
  return (
    <footer className={classes.bar}>
      <div className={classes.controls}>
        <DeviceControl kind="microphone" withMenu={medium} />
        <DeviceControl kind="camera" withMenu={medium} />
        {actions.filter(fits).map(({ from, ...action }) => (
          <Control key={action.icon.displayName} {...action} />
        ))}
        <Menu position="top">
          <Menu.Target>
            <Control icon={rest.length > 0 ? IconDots : IconMoodSmile} label={t(rest.length > 0 ? 'more' : 'react')} />
          </Menu.Target>
          <Menu.Dropdown maw="90vw" mah="75dvh" style={{ overflowY: 'auto' }}>
            <Reactions />
            {rest.map(({ icon: Glyph, label, onClick }) => (
              <Menu.Item key={label} leftSection={<Glyph size={16} />} onClick={onClick}>
                {label}
              </Menu.Item>
            ))}
            {!medium && <DeviceItems kind="microphone" />}
            {!medium && <DeviceItems kind="camera" />}
          </Menu.Dropdown>
        </Menu>
      </div>
      <div className={classes.exits}>
        {wide && hosts && (
          <Button variant="default" onClick={end}>
            {t('endForAll')}
          </Button>
        )}
        <Button color="danger" px={medium ? undefined : 'sm'} onClick={() => call.leave()}>
          {t('leave')}
        </Button>
      </div>
    </footer>
  )
}

function useActions(): { actions: Action[]; end(): void } {
  const t = useText()
  const call = useCall()
  const site = useSite()
  const { me } = useSession()
  const seat = useOwnSeat()
  const { room, seats, chat } = useRoom((state) => state)
  const { panel, read } = useView()
  const sharing = useStore(call.screen, Boolean)
  const end = async () => {
    if (await confirmDialog(t('endForAll'), t('endQuestion', { topic: room?.topic ?? '' }), t('endForAll')))
      call.send('end', {})
  }
  if (!seat || !room) return { actions: [], end }

  // Cancelling the picker also reads as "denied".
  const share = () =>
    captureScreen().then(
      (capture) => call.share(capture),
      (error) => problemOf(error) !== 'denied' && toast.error(t('shareFailed')),
    )
  const inviteContacts = async () => {
    const { default: InviteContacts } = await import('./InviteContacts') // guests never need it
    openDialog(t('invite'), () => <InviteContacts number={room.number} />, 'lg')
  }
  const active = (is: unknown) => (is ? 'active' : undefined)
  const unread = chat.filter(({ id, from }) => id > read && from !== seat.id).length
  const actions: (Action | false | undefined)[] = [
    canShareScreen() && {
      icon: sharing ? IconScreenShareOff : IconScreenShare,
      label: t(sharing ? 'stopSharing' : 'share'),
      from: 'medium',
      tone: active(sharing),
      onClick: sharing ? () => call.stopSharing() : share,
    },
    {
      icon: IconUsers,
      label: t('people'),
      from: 'medium',
      count: seats.length,
      tone: active(panel === 'people'),
      onClick: () => togglePanel('people'),
    },
    {
      icon: IconMessage,
      label: t('chat'),
      from: 'any',
      count: unread,
      tone: active(panel === 'chat' || unread),
      onClick: () => togglePanel('chat'),
    },
    {
      icon: IconHandStop,
      label: t(seat.hand ? 'lowerHand' : 'raiseHand'),
      from: 'medium',
      tone: active(seat.hand),
      onClick: () => call.send('hand', { raised: !seat.hand }),
    },
    me && { icon: IconUserPlus, label: t('invite'), from: 'wide', onClick: inviteContacts },
    {
      icon: IconCopy,
      label: t('copyInvitation'),
      from: 'wide',
      onClick: () => copy(invitation(room, seat.name, site)),
    },
    seat.role !== 'host' && { icon: IconKey, label: t('claimHost'), from: 'never', onClick: () => claimHost(call) },
  ]
  return { actions: actions.filter((action) => !!action), end }
}

function Reactions(): ReactNode {
  const call = useCall()
  return (
    <Group gap={2} p={4} wrap="nowrap">
      {(['👍', '👏', '❤️', '😂', '😮', '🎉'] as const).map((emoji) => (
        <ActionIcon
          key={emoji}
          role="menuitem"
          variant="subtle"
          color="gray"
          size={40}
          fz={22}
          onClick={() => call.send('react', { emoji })}
        >
          {emoji}
        </ActionIcon>
      ))}
    </Group>
  )
}
