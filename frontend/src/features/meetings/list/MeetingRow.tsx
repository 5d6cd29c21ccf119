import { Badge, Box, Button, Group, Stack, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { Link } from 'react-router'
import { useMe } from '@/session/me'
import { serverHas } from '@/session/site'
import { formatSpan, useFormat, useZone, wallClockIn } from '@/session/time'
import { Rows } from '@/ui/layout/Page'
import { MeetingNumber } from '@/ui/meeting/MeetingNumber'
import { pastPath } from '@/ui/meeting/pastPath'
import { useNow } from '@/ui/time/useNow'
import { UserAvatar } from '@/ui/UserAvatar'
import { AnswerMenu } from '../planning/Answers'
import { type AgendaEntry, joinPathOf } from '../queries'
import { isOver, keyOf, spanOf, toneOf, tones } from '../status'
import { useText } from '../text'
import { MeetingMenu } from './MeetingMenu'
import classes from './MeetingRow.module.css'

interface Props {
  entry: AgendaEntry
  /** Leaves out the date, in a list of one day. */
  timeOnly?: boolean
  /** Called when the user picks one of the row's actions, so that a surrounding dialog can close. */
  onAct?(): void
}

export function MeetingRow({ entry, timeOnly, onAct }: Props): ReactNode {
  const t = useText()
  const format = useFormat()
  const me = useMe()
  const zone = useZone()
  const { topic, number, date, repeatsAsHeld: repeats, host, inProgress, mayHost, people } = entry
  const now = useNow(30_000)
  const due = inProgress || (Date.parse(date.start) - now < 15 * 60_000 && Date.parse(date.end) > now)
  const colour = tones[toneOf(entry, me.userId, now)]
  // The tile has the month and the day. Only a date in another year is spelled out.
  const [day, today] = [wallClockIn(date.start, zone), wallClockIn(now, zone)]
  const spelledOut = !timeOnly && day.slice(0, 4) !== today.slice(0, 4)
  const hours = formatSpan(format, spanOf(entry), spelledOut)
  const when = timeOnly || spelledOut ? hours : `${format(date.start, 'weekday')} ${hours}`
  const facts = [
    // The rule's days are in the meeting's time zone, so name that zone if it is not the user's.
    !timeOnly && repeats && (entry.timezone === zone ? repeats : `${repeats} (${entry.timezone})`),
    entry.place?.name,
    entry.calendarOf && entry.calendarOf !== host.name && t('calendarOf', { name: entry.calendarOf }),
    host.id !== me.userId && t('hostedBy', { name: host.name }),
    entry.scheduledBy && t('scheduledBy', { name: entry.scheduledBy }),
  ]
  const recap = serverHas('teamPlanning') && isOver(entry, now)
  const asked =
    serverHas('teamPlanning') && host.id !== me.userId && !entry.calendarOf && !entry.instant && !isOver(entry, now)
  return (
    <Group component="article" aria-label={topic} gap="sm" wrap="nowrap">
      {timeOnly ? (
        <Box className={classes.bar} bg={`${colour}.5`} />
      ) : (
        <Box
          className={classes.date}
          bg={`var(--mantine-color-${colour}-light)`}
          c={`var(--mantine-color-${colour}-light-color)`}
        >
          {format(date.start, 'month')}
          <b>{Number(day.slice(8, 10))}</b>
        </Box>
      )}
      <Stack gap={2} flex={1} miw={0}>
        <div className={classes.title}>
          <Text fw={500} size="sm" truncate maw="100%">
            {topic}
          </Text>
          {entry.kind === 'webinar' && <Badge color={tones.webinar}>{t('webinar')}</Badge>}
          {entry.confidential && <Badge color="gray">{t('confidential')}</Badge>}
          {inProgress && <Badge color={tones.live}>{t('inProgress', { count: people })}</Badge>}
        </div>
        <div className={classes.facts}>
          <span>{when}</span>
          {number && <MeetingNumber number={number} />}
          {facts.map((fact) => fact && <span key={fact}>{fact}</span>)}
          {asked && (
            <span>
              <AnswerMenu entry={entry} />
            </span>
          )}
        </div>
      </Stack>
      <Box visibleFrom="xs" title={host.name}>
        <UserAvatar name={host.name} path={entry.hostAvatar} size={28} />
      </Box>
      {entry.joinUrl && (
        <Group gap={4} wrap="nowrap" flex="none">
          <Button
            component={Link}
            to={recap ? pastPath(entry.id, date.start) : joinPathOf(entry)}
            size="xs"
            w={60}
            px={0}
            variant={due ? 'filled' : 'default'}
            onClick={onAct}
          >
            {t(recap ? 'recap' : mayHost && !inProgress ? 'begin' : 'join')}
          </Button>
          <MeetingMenu entry={entry} joins={recap} onPick={onAct} />
        </Group>
      )}
    </Group>
  )
}

export function MeetingRows({ entries, timeOnly }: { entries: AgendaEntry[]; timeOnly?: boolean }): ReactNode {
  return (
    <Rows>
      {entries.map((entry) => (
        <MeetingRow key={keyOf(entry)} entry={entry} timeOnly={timeOnly} />
      ))}
    </Rows>
  )
}
