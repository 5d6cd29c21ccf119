import { Menu } from '@mantine/core'
import type { ReactNode } from 'react'
import { useNavigate } from 'react-router'
import { api, callApi } from '@/api/client'
import { useMe } from '@/session/me'
import { serverHas } from '@/session/site'
import { RowMenu } from '@/ui/lists/RowMenu'
import { showAnswers, showAttendance, showInvitation, showPasses } from '../dialogs'
import type { AgendaEntry } from '../queries'
import { mayChange } from '../status'
import { useText } from '../text'
import { HostMenuItems } from './HostMenuItems'

/** Everything that the user can do with a meeting, other than join it. */
export function MeetingMenu({ entry, onPick }: { entry: AgendaEntry; onPick?(): void }): ReactNode {
  const t = useText()
  const me = useMe()
  const { topic, mayHost } = entry
  const webinar = entry.kind === 'webinar'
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
      <Menu.Item onClick={() => showInvitation(entry)}>{t('invitation')}</Menu.Item>
      {serverHas('materials') && !entry.calendarOf && <Menu.Item onClick={openMaterials}>{t('materials')}</Menu.Item>}
      {mayHost && serverHas('teamPlanning') && !entry.instant && (
        <Menu.Item onClick={() => showAnswers(entry)}>{t('answers')}</Menu.Item>
      )}
      {mayHost && webinar && <Menu.Item onClick={() => showPasses(entry)}>{t('passes')}</Menu.Item>}
      {mayHost && <Menu.Item onClick={() => showAttendance(entry)}>{t(webinar ? 'report' : 'attendance')}</Menu.Item>}
      {mayChange(entry, me.userId) && <HostMenuItems entry={entry} />}
    </RowMenu>
  )
}
