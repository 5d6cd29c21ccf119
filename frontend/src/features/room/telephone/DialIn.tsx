import { Anchor, Stack, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Schemas } from '@/api/types'
import { inWindow } from '@/platform/desktop'
import { useRoom } from '../context'
import { text, useText } from './text'
import { useTelephone } from './useTelephone'

/** The numbers by which the meeting can be called. Each is a link that also keys in its number and passcode. */
export function DialIn(): ReactNode {
  const t = useText()
  const dialIn = useTelephone().data?.dialIn
  const passcode = useRoom(({ room }) => room?.passcode)
  if (!dialIn) return null
  return (
    <Stack gap={6} fz="sm" style={{ overflowWrap: 'anywhere' }}>
      {dialIn.numbers.map(({ number, label, link }) => (
        <div key={number + label}>
          {inWindow ? (
            number // The desktop app opens only web links.
          ) : (
            // A new window keeps the browser from leaving the meeting for the link.
            <Anchor href={link} target="_blank" size="sm" aria-label={t('oneTap', { number })}>
              {number}
            </Anchor>
          )}{' '}
          <Text span size="sm" c="dimmed">
            {label}
          </Text>
        </div>
      ))}
      {dialIn.sipAddress && <div>{t('sipAddressIs', { address: dialIn.sipAddress })}</div>}
      {dialIn.passcode !== passcode && <div>{t('telephonePasscodeIs', { passcode: dialIn.passcode })}</div>}
    </Stack>
  )
}

/** Returns the part of an invitation about the telephone. */
export function dialInLines({ numbers, sipAddress, passcode }: Schemas['DialIn'], room: Schemas['Room']): string[] {
  return [
    '',
    ...(numbers.length > 0 ? [text('joinByTelephone')] : []),
    ...numbers.flatMap(({ number, label, link }) => [
      `${number} ${label}`.trim(),
      text('oneTapIs', { digits: decodeURIComponent(link.replace('tel:', '')) }),
    ]),
    ...(sipAddress ? [text('sipAddressIs', { address: sipAddress })] : []),
    ...(passcode === room.passcode ? [] : [text('telephonePasscodeIs', { passcode })]),
  ]
}
