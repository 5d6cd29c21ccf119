import { Badge, Button, Group, Menu, Stack, Text } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Link } from 'react-router'
import { api, call, inline } from '@/api/client'
import { useCommon } from '@/i18n/common'
import { useChange } from '@/session/change'
import { useMe } from '@/session/me'
import { useFormat, useZone } from '@/session/time'
import { confirmDialog, openDialog } from '@/ui/dialogs'
import { GroupedNumber } from '@/ui/GroupedNumber'
import { Loaded } from '@/ui/Loaded'
import { RowMenu } from '@/ui/lists'
import { Row, Rows } from '@/ui/Page'
import { useNow } from '@/ui/useNow'
import { OneDateForm } from './OneDateForm'
import { duplicate, edit, showAttendance, showInvitation, showPasses } from './plan'
import { type Entry, pathOf } from './queries'
import { text, useText } from './text'

interface Props {
  entry: Entry
  /** Today's schedule needs no date. */
  timeOnly?: boolean
  /** Called when the row's meeting is about to change or be left. */
  onAct?(): void
}

export function EntryRow({ entry, timeOnly, onAct }: Props): ReactNode {
  const t = useText()
  const format = useFormat()
  const me = useMe()
  const zone = useZone()
  const { topic, number, date, repeats, host, inProgress, mayHost, people } = entry
  const webinar = entry.kind === 'webinar'
  const now = useNow(30_000)
  const due = inProgress || (Date.parse(date.start) - now < 15 * 60_000 && Date.parse(date.end) > now)
  const hours = `${format(date.start, 'time')} – ${format(date.end, 'time')}`
  const when = timeOnly ? hours : `${format(date.start, 'fullDay')} ${hours}`
  const facts = [
    // The rule counts days in the meeting's zone, where the date may be another.
    !timeOnly && repeats && (entry.timezone === zone ? repeats : `${repeats} (${entry.timezone})`),
    host.id !== me.userId && t('hostedBy', { name: host.name }),
  ]
  return (
    <Group component="article" aria-label={topic} gap="xs" wrap="nowrap">
      <Stack gap={2} flex={1} miw={0}>
        <Group gap="xs" wrap="nowrap">
          <Text fw={500} size="sm" truncate>
            {topic}
          </Text>
          {webinar && <Badge miw="max-content">{t('webinar')}</Badge>}
          {inProgress && (
            <Badge color="teal" miw="max-content">
              {t('inProgress', { count: people })}
            </Badge>
          )}
        </Group>
        <Text size="xs" c="dimmed">
          {when} · <GroupedNumber number={number} />
          {facts.map((fact) => fact && ` · ${fact}`)}
        </Text>
      </Stack>
      <Button
        component={Link}
        to={pathOf(entry)}
        size="xs"
        flex="none"
        variant={due ? 'filled' : 'default'}
        onClick={onAct}
      >
        {t(mayHost && !inProgress ? 'begin' : 'join')}
      </Button>
      <RowMenu name={topic} onPick={onAct}>
        <Menu.Item onClick={() => showInvitation(entry)}>{t('invitation')}</Menu.Item>
        {mayHost && webinar && <Menu.Item onClick={() => showPasses(entry)}>{t('passes')}</Menu.Item>}
        {mayHost && <Menu.Item onClick={() => showAttendance(entry)}>{t(webinar ? 'report' : 'attendance')}</Menu.Item>}
        {host.id === me.userId && <HostItems entry={entry} />}
      </RowMenu>
    </Group>
  )
}

function editOne(entry: Entry): void {
  openDialog(text('editOne'), (done) => <OneDateForm entry={entry} done={done} />, 'lg')
}

/** Returns what asks before deleting one date, or the whole meeting. */
function useDelete(): (entry: Entry, what: 'deleteMeeting' | 'deleteOne' | 'deleteAll') => Promise<void> {
  const t = useText()
  const c = useCommon()
  const format = useFormat()
  const remove = useChange(
    ({ id, occurrenceId }: { id: number; occurrenceId?: string }) =>
      call(
        occurrenceId
          ? api.DELETE('/meetings/{id}/occurrences/{occurrenceId}', { params: { path: { id, occurrenceId } } })
          : api.DELETE('/meetings/{id}', { params: { path: { id } } }),
      ),
    { said: c('deleted') },
  )
  return async ({ id, topic, date }, what) => {
    if (await confirmDialog(t(what), t(`ask_${what}`, { topic, date: format(date.start) }), c('delete'))) {
      remove.mutate({ id, occurrenceId: what === 'deleteOne' ? date.id : undefined })
    }
  }
}

function HostItems({ entry }: { entry: Entry }): ReactNode {
  const t = useText()
  const remove = useDelete()
  const series = entry.rrule !== ''
  return (
    <>
      {series && (
        <Menu.Item onClick={() => openDialog(entry.topic, () => <Dates entry={entry} />, 'lg')}>
          {t('allDates')}
        </Menu.Item>
      )}
      {series && <Menu.Item onClick={() => editOne(entry)}>{t('editOne')}</Menu.Item>}
      <Menu.Item onClick={() => edit(entry.id)}>{t(series ? 'editAll' : 'editMeeting')}</Menu.Item>
      <Menu.Item onClick={() => duplicate(entry.id)}>{t('duplicate')}</Menu.Item>
      <Menu.Divider />
      {(series ? (['deleteOne', 'deleteAll'] as const) : (['deleteMeeting'] as const)).map((what) => (
        <Menu.Item key={what} color="danger" onClick={() => remove(entry, what)}>
          {t(what)}
        </Menu.Item>
      ))}
    </>
  )
}

/** The coming dates of a series, each to be moved or deleted. */
function Dates({ entry }: { entry: Entry }): ReactNode {
  const t = useText()
  const c = useCommon()
  const format = useFormat()
  const remove = useDelete()
  const query = useQuery({
    queryKey: ['occurrences', entry.id],
    queryFn: () => {
      const from = new Date(Math.min(Date.now(), Date.parse(entry.date.start))).toISOString()
      return call(
        api.GET('/meetings/{id}/occurrences', { params: { path: { id: entry.id }, query: { from, pageSize: 30 } } }),
        inline,
      )
    },
  })
  return (
    <Loaded query={query}>
      {({ list, total }) => (
        <Rows>
          {list.map((date) => (
            <article key={date.id}>
              <Row
                label={`${format(date.start, 'fullDay')} ${format(date.start, 'time')} – ${format(date.end, 'time')}`}
              >
                <Button variant="subtle" size="compact-sm" onClick={() => editOne({ ...entry, date })}>
                  {c('edit')}
                </Button>
                <Button
                  variant="subtle"
                  color="danger"
                  size="compact-sm"
                  onClick={() => remove({ ...entry, date }, 'deleteOne')}
                >
                  {c('delete')}
                </Button>
              </Row>
            </article>
          ))}
          {total > list.length && (
            <Text size="sm" c="dimmed">
              {t('laterDates')}
            </Text>
          )}
        </Rows>
      )}
    </Loaded>
  )
}
