import { ActionIcon, Menu } from '@mantine/core'
import { IconCheck, IconDots, IconDownload } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { api, asFile, download } from '@/api/client'
import { isModerator } from '@/call/state'
import { useZone } from '@/session/time'
import { useCall, useConfidential, useOwnSeat, useRoom, useSeatAuth } from '../context'
import { useText } from '../text'

const tick = (shown: unknown) => ({
  'aria-current': Boolean(shown),
  leftSection: <IconCheck size={16} opacity={shown ? 1 : 0} />,
})

/** Saves the chat, and lets a host say who may write to whom and whether the chat is kept. */
export function ChatMenu(): ReactNode {
  const t = useText()
  const call = useCall()
  const seatAuth = useSeatAuth()
  const timezone = useZone()
  const moderator = isModerator(useOwnSeat())
  const { chatLimit = '', keepChat } = useRoom(({ room }) => room?.controls) ?? {}
  const webinar = useRoom(({ room }) => room?.webinar.on)
  const confidential = useConfidential()
  const save = () =>
    download(api.GET('/rooms/{number}/chat', { ...asFile, params: { ...seatAuth, query: { timezone } } })).catch(
      () => {},
    ) // The error has been shown.
  return (
    <Menu position="top-end">
      <Menu.Target>
        <ActionIcon w={36} h={30} variant="default" aria-label={t('chatOptions')}>
          <IconDots size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item leftSection={<IconDownload size={16} />} disabled={confidential} onClick={save}>
          {t('saveChat')}
        </Menu.Item>
        {moderator && (
          <>
            <Menu.Item {...tick(keepChat)} onClick={() => call.send('control', { keepChat: !keepChat })}>
              {t('keepChat')}
            </Menu.Item>
            <Menu.Label>{t(webinar ? 'panelistsWriteTo' : 'participantsWriteTo')}</Menu.Label>
            {(['', 'public', 'hosts', 'nobody'] as const).map((limit) => (
              <Menu.Item
                key={limit}
                {...tick(limit === chatLimit)}
                onClick={() => call.send('control', { chatLimit: limit })}
              >
                {t(`chatLimit_${limit || 'none'}`)}
              </Menu.Item>
            ))}
          </>
        )}
      </Menu.Dropdown>
    </Menu>
  )
}
