import { Menu } from '@mantine/core'
import type { ReactNode } from 'react'
import { serverHas } from '@/session/site'
import { openDialog } from '@/ui/dialogs/dialogs'
import { duplicate, edit, editFollowing, editOccurrence, saveAsTemplate } from '../dialogs'
import type { AgendaEntry } from '../queries'
import { useText } from '../text'
import { OccurrenceList } from './OccurrenceList'
import { useDelete } from './useDelete'

/** The items of a row's menu that only the meeting's own host and their delegates get. */
export function HostMenuItems({ entry }: { entry: AgendaEntry }): ReactNode {
  const t = useText()
  const remove = useDelete()
  const series = entry.rrule !== ''
  const plans = serverHas('teamPlanning')
  const ofSeries = plans
    ? (['deleteOne', 'deleteFollowing', 'deleteAll'] as const)
    : (['deleteOne', 'deleteAll'] as const)
  return (
    <>
      {series && (
        <Menu.Item onClick={() => openDialog(entry.topic, () => <OccurrenceList entry={entry} />, 'lg')}>
          {t('allDates')}
        </Menu.Item>
      )}
      {series && <Menu.Item onClick={() => editOccurrence(entry)}>{t('editOne')}</Menu.Item>}
      {series && plans && entry.kind === 'meeting' && (
        <Menu.Item onClick={() => editFollowing(entry)}>{t('editFollowing')}</Menu.Item>
      )}
      <Menu.Item onClick={() => edit(entry.id)}>{t(series ? 'editAll' : `edit_${entry.kind}`)}</Menu.Item>
      <Menu.Item onClick={() => duplicate(entry.id)}>{t(`copy_${entry.kind}`)}</Menu.Item>
      {plans && <Menu.Item onClick={() => saveAsTemplate(entry)}>{t('saveTemplate')}</Menu.Item>}
      <Menu.Divider />
      {(series ? ofSeries : ([`delete_${entry.kind}`] as const)).map((what) => (
        <Menu.Item key={what} color="danger" onClick={() => remove(entry, what)}>
          {t(what)}
        </Menu.Item>
      ))}
    </>
  )
}
