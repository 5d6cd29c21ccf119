import { Menu } from '@mantine/core'
import type { ReactNode } from 'react'
import { Link, useNavigate } from 'react-router'
import { api, callApi } from '@/api/client'
import { serverNow } from '@/api/clock'
import { useMe } from '@/session/me'
import { serverHas } from '@/session/site'
import { RowMenu } from '@/ui/lists/RowMenu'
import { pastPath } from '@/ui/meeting/pastPath'
import { showAnswers, showAttendance, showInvitation, showPasses } from '../dialogs'
import { type AgendaEntry, joinPathOf } from '../queries'
import { mayChange } from '../status'
import { useText } from '../text'
import { HostMenuItems } from './HostMenuItems'

/** How long before its start a meeting may well have been held. */
const earlyMs = 3_600_000

interface Props {
  entry: AgendaEntry
  /** Offers to join, for a row whose button does something else. */
  joins?: boolean
  onPick?(): void
}

/** Everything that the user can do with a meeting, other than what its row's button does. */
export function MeetingMenu({ entry, joins, onPick }: Props): ReactNode {
  const t = useText()
  const me = useMe()
  const { topic, mayHost } = entry
  const webinar = entry.kind === 'webinar'
  // A meeting may have been held and ended early, while its row still offers to join.
  const hasHistory = entry.rrule !== '' || (!joins && Date.parse(entry.date.start) <= serverNow() + earlyMs)
  const navigate = useNavigate()
  const openMaterials = () => {
    const path = { id: entry.id, occurrenceId: entry.date.id }
    callApi(api.POST('/meetings/{id}/occurrences/{occurrenceId}/materials', { params: { path } })).then(
      ({ id }) => navigate(`/materials?id=${id}`),
      () => {}, // The error has been shown.
    )
  }
  return (
    <RowMenu name={topic} onPick={onPick}>
      {joins && (
        <Menu.Item component={Link} to={joinPathOf(entry)}>
          {t(mayHost ? 'begin' : 'join')}
        </Menu.Item>
      )}
      <Menu.Item onClick={() => showInvitation(entry)}>{t('invitation')}</Menu.Item>
      {serverHas('materials') && !entry.calendarOf && <Menu.Item onClick={openMaterials}>{t('materials')}</Menu.Item>}
      {serverHas('teamPlanning') && hasHistory && (
        <Menu.Item component={Link} to={pastPath(entry.id)}>
          {t('history')}
        </Menu.Item>
      )}
      {mayHost && serverHas('teamPlanning') && !entry.instant && (
        <Menu.Item onClick={() => showAnswers(entry)}>{t('answers')}</Menu.Item>
      )}
      {mayHost && webinar && <Menu.Item onClick={() => showPasses(entry)}>{t('passes')}</Menu.Item>}
      {mayHost && <Menu.Item onClick={() => showAttendance(entry)}>{t(webinar ? 'report' : 'attendance')}</Menu.Item>}
      {mayChange(entry, me.userId) && <HostMenuItems entry={entry} />}
    </RowMenu>
  )
}
