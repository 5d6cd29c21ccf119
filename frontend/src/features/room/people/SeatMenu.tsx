import { Menu } from '@mantine/core'
import type { ReactNode } from 'react'
import { isModerator, isViewer, outranks, type Seat } from '@/call/state'
import { confirmDialog, promptDialog } from '@/ui/dialogs/dialogs'
import { RowMenu } from '@/ui/lists/RowMenu'
import { useCall, useOwnSeat, useRoom, useScreenOnStage } from '../context'
import { useRoomUi } from '../roomUi'
import { type text, useText } from '../text'

type Item = [offered: boolean, label: Parameters<typeof text>[0], act: () => unknown]

/** The menu of actions that the user may take on a seat. The server enforces the same rules. */
export function SeatMenu({ seat }: { seat: Seat }): ReactNode {
  const t = useText()
  const call = useCall()
  const own = useOwnSeat()
  const spotlit = useRoom(({ room }) => room?.controls.spotlight === seat.id)
  const pinned = useRoomUi(({ pinned }) => pinned === seat.id)
  const shared = useScreenOnStage()
  const { id, name, role } = seat
  const [self, inside, outranksSeat] = [id === own?.id, seat.place === 'inside', outranks(own, seat)]
  const webinar = useRoom(({ room }) => room?.webinar.on ?? false)
  const localAllowed = useRoom(({ room }) => room?.recording.localAllowed ?? false)
  const [mayManage, onStage] = [outranksSeat && inside, inside && !isViewer(seat)]
  const hasBrowser = seat.telephone !== 'caller'
  const mayAppoint = outranksSeat && onStage && hasBrowser && own?.role === 'host'

  const save = (typed: string) => call.request('rename', { seat: id, name: typed })
  const rename = () => promptDialog({ title: t('rename'), label: t('newName'), value: name, valid: /\S/, save })
  const roleAfterHosting = own?.standsIn ? 'coHost' : webinar ? 'panelist' : 'participant'
  const withConfirmation = (action: 'makeHost' | 'remove', act: () => void) => async () => {
    const question = t(`sure_${action}`, { name, role: t(`role_${roleAfterHosting}`) })
    if (await confirmDialog(t(action), question, t(action))) act()
  }
  const items: Item[] = [
    [
      mayManage && isViewer(seat),
      seat.talking ? 'forbidTalk' : 'allowTalk',
      () => call.send('allowTalk', { seat: id, allowed: !seat.talking }),
    ],
    [
      outranksSeat && webinar,
      isViewer(seat) ? 'promote' : 'demote',
      () => call.send('promote', { seat: id, role: isViewer(seat) ? 'panelist' : 'viewer' }),
    ],
    [inside && !self && hasBrowser, 'writeTo', () => useRoomUi.setState({ panel: 'chat', chatTo: id })],
    [onStage && !shared, pinned ? 'unpin' : 'pin', () => useRoomUi.setState({ pinned: pinned ? undefined : id })],
    [
      onStage && !shared && isModerator(own),
      spotlit ? 'unspotlight' : 'spotlight',
      () => call.send('control', { spotlight: spotlit ? '' : id }),
    ],
    [
      mayManage && (onStage || seat.talking),
      seat.microphone ? 'muteOne' : 'askToUnmute',
      () => call.send(seat.microphone ? 'stop' : 'ask', { seat: id, source: 'microphone' }),
    ],
    [
      mayManage && onStage && hasBrowser,
      seat.camera ? 'stopVideo' : 'askForVideo',
      () => call.send(seat.camera ? 'stop' : 'ask', { seat: id, source: 'camera' }),
    ],
    [
      mayManage && (seat.sharing || seat.board === true),
      'stopShare',
      () => call.send('stop', { seat: id, source: 'screen' }),
    ],
    [mayManage && seat.hand > 0, 'lowerHand', () => call.send('hand', { seat: id, raised: false })],
    [
      mayManage && localAllowed && onStage && hasBrowser && !isModerator(seat),
      seat.mayRecord ? 'forbidRecording' : 'allowRecording',
      () => call.send('allowRecording', { seat: id, allowed: !seat.mayRecord }),
    ],
    [self || mayManage, 'rename', rename],
    [
      mayAppoint,
      role === 'coHost' ? 'unmakeCoHost' : 'makeCoHost',
      () => call.send('setRole', { seat: id, role: role === 'coHost' ? 'participant' : 'coHost' }),
    ],
    [mayAppoint, 'makeHost', withConfirmation('makeHost', () => call.send('setRole', { seat: id, role: 'host' }))],
    [mayManage, 'sendBack', () => call.send('sendBack', { seat: id })],
    [outranksSeat, 'remove', withConfirmation('remove', () => call.send('remove', { seat: id }))],
  ]
  if (!items.some(([offered]) => offered)) return null
  return (
    <RowMenu name={name}>
      {items.map(
        ([offered, label, act]) =>
          offered && (
            <Menu.Item key={label} color={label === 'remove' ? 'danger' : undefined} onClick={act}>
              {t(label)}
            </Menu.Item>
          ),
      )}
    </RowMenu>
  )
}
