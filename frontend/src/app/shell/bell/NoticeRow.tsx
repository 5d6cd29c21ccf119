import { ActionIcon, Box, Text, ThemeIcon, UnstyledButton } from '@mantine/core'
import {
  IconAlarm,
  IconBell,
  IconCalendarEvent,
  IconCalendarPlus,
  IconCalendarX,
  IconFileText,
  IconMovie,
  IconNotes,
  IconPhoneX,
  IconUserX,
} from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useNavigate } from 'react-router'
import type { Schemas } from '@/api/types'
import { formatSpan, useFormat } from '@/session/time'
import classes from './Bell.module.css'
import { useText } from './text'

const icons = {
  invited: IconCalendarPlus,
  changed: IconCalendarEvent,
  cancelled: IconCalendarX,
  declined: IconUserX,
  reminder: IconAlarm,
  missedCall: IconPhoneX,
  recording: IconMovie,
  transcript: IconFileText,
  minutes: IconNotes,
  other: IconBell,
}

interface Props {
  notice: Schemas['BellNotice']
  onRead(): void
  onLeave(): void
}

export function NoticeRow({
  notice: { kind, text, topic, start, end, path, at, read },
  onRead,
  onLeave,
}: Props): ReactNode {
  const t = useText()
  const format = useFormat()
  const navigate = useNavigate()
  const Glyph = icons[kind] ?? IconBell // A newer server may have more kinds.
  const open = () => {
    if (!read) onRead()
    if (!path) return
    onLeave()
    navigate(path)
  }
  const today = format(at, 'fullDay') === format(Date.now(), 'fullDay')
  return (
    <li className={classes.row}>
      <UnstyledButton className={classes.open} onClick={open} style={{ cursor: path || !read ? 'pointer' : 'default' }}>
        <ThemeIcon variant="light" radius="xl" size={32} color={read ? 'gray' : undefined}>
          <Glyph size={18} stroke={1.6} />
        </ThemeIcon>
        <Box miw={0}>
          <Text size="sm" fw={read ? 400 : 600}>
            {text}
          </Text>
          <Text size="sm" lineClamp={2}>
            {topic}
          </Text>
          <Text size="xs" c="dimmed">
            {start && formatSpan(format, { start, end: end ?? start })}
          </Text>
          <Text size="xs" c="dimmed" mt={2}>
            {t('received', { when: format(at, today ? 'time' : 'dateTime') })}
          </Text>
        </Box>
      </UnstyledButton>
      {!read && (
        <ActionIcon
          variant="subtle"
          size="lg"
          mt="xs"
          mr="xs"
          aria-label={t('markRead')}
          title={t('markRead')}
          onClick={onRead}
        >
          <span className={classes.dot} />
        </ActionIcon>
      )}
    </li>
  )
}
