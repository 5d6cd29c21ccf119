import { Group, Text, Title } from '@mantine/core'
import type { ReactNode } from 'react'
import { formatMeetingNumber } from '@/ui/meeting/number'
import { UserAvatar } from '@/ui/UserAvatar'
import { StreamedNotice } from '../streaming/StreamedNotice'
import { useText } from '../text'

interface Props {
  meeting: { topic: string; number: string; hostName: string; streamed?: boolean }
  order: 1 | 2
}

/** Says which meeting a page is about. Until the passcode is given, only its number is known. */
export function MeetingHeading({ meeting: { topic, number, hostName, streamed }, order }: Props): ReactNode {
  const t = useText()
  return (
    <div>
      <Title order={order} lineClamp={3}>
        {topic || t('readyToJoin')}
      </Title>
      <Group gap="xs" mt="xs" wrap="nowrap">
        {hostName && <UserAvatar name={hostName} size={38} />}
        <div style={{ minWidth: 0 }}>
          {hostName && (
            <Text size="sm" truncate>
              {t('hostIs', { name: hostName })}
            </Text>
          )}
          <Text c="dimmed" size="sm">
            {t('numberIs', { number: formatMeetingNumber(number) })}
          </Text>
        </div>
      </Group>
      {streamed && <StreamedNotice />}
    </div>
  )
}
