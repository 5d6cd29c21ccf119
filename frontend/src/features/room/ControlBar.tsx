import { Button, Menu } from '@mantine/core'
import { useMediaQuery } from '@mantine/hooks'
import {
  IconCopy,
  IconDots,
  IconKey,
  IconPhoneOff,
  IconScreenShare,
  IconScreenShareOff,
  IconUserPlus,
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

export function ControlBar(): ReactNode {
  const t = useText()
  const call = useCall()
  const site = useSite()
  const { me } = useSession()
  const seat = useOwnSeat()
  const room = useRoom(({ room }) => room)
  const wide = useMediaQuery('(min-width: 48em)', undefined, { getInitialValueInEffect: false })
  if (!seat || !room) return null

  const hosts = seat.role === 'host'
  const invite = () => copy(invitation(room, seat.name, site))
  const inviteContacts = async () => {
    const { default: InviteContacts } = await import('./InviteContacts') // guests never need it
    openDialog(t('invite'), () => <InviteContacts number={room.number} />, 'lg')
  }
  const end = async () => {
    if (await confirmDialog(t('endForAll'), t('endQuestion', { topic: room.topic }), t('endForAll')))
      call.send('end', {})
  }
  return (
    <footer className={classes.bar}>
      <div className={classes.controls}>
        <DeviceControl kind="microphone" withMenu={wide} />
        <DeviceControl kind="camera" withMenu={wide} />
        {canShareScreen() && <ShareControl />}
        {wide && me && <Control icon={IconUserPlus} label={t('invite')} onClick={inviteContacts} />}
        {wide && <Control icon={IconCopy} label={t('copyInvitation')} onClick={invite} />}
        {!(wide && hosts) && (
          <Menu position="top">
            <Menu.Target>
              <Control icon={IconDots} label={t('more')} />
            </Menu.Target>
            <Menu.Dropdown maw="90vw">
              {!wide && (
                <>
                  <DeviceItems kind="microphone" />
                  <DeviceItems kind="camera" />
                  <Menu.Divider />
                  {me && (
                    <Menu.Item leftSection={<IconUserPlus size={16} />} onClick={inviteContacts}>
                      {t('invite')}
                    </Menu.Item>
                  )}
                  <Menu.Item leftSection={<IconCopy size={16} />} onClick={invite}>
                    {t('copyInvitation')}
                  </Menu.Item>
                </>
              )}
              {hosts ? (
                <Menu.Item color="danger" leftSection={<IconPhoneOff size={16} />} onClick={end}>
                  {t('endForAll')}
                </Menu.Item>
              ) : (
                <Menu.Item leftSection={<IconKey size={16} />} onClick={() => claimHost(call)}>
                  {t('claimHost')}
                </Menu.Item>
              )}
            </Menu.Dropdown>
          </Menu>
        )}
      </div>
      <div className={classes.exits}>
        {wide && hosts && (
          <Button variant="default" onClick={end}>
            {t('endForAll')}
          </Button>
        )}
        <Button color="danger" px={wide ? undefined : 'sm'} onClick={() => call.leave()}>
          {t('leave')}
        </Button>
      </div>
    </footer>
  )
}

function ShareControl(): ReactNode {
  const t = useText()
  const call = useCall()
  const sharing = useStore(call.screen, Boolean)
  // Cancelling the picker also reads as "denied".
  const share = () =>
    captureScreen().then(
      (capture) => call.share(capture),
      (error) => problemOf(error) !== 'denied' && toast.error(t('shareFailed')),
    )
  return sharing ? (
    <Control icon={IconScreenShareOff} label={t('stopSharing')} tone="active" onClick={() => call.stopSharing()} />
  ) : (
    <Control icon={IconScreenShare} label={t('share')} onClick={share} />
  )
}
