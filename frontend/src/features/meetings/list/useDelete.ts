import { api, callApi } from '@/api/client'
import { useCommon } from '@/i18n/common'
import { useFormat } from '@/session/time'
import { useSave } from '@/session/useSave'
import { confirmDialog } from '@/ui/dialogs/dialogs'
import type { AgendaEntry } from '../queries'
import { useText } from '../text'

type Deletion = 'delete_meeting' | 'delete_webinar' | 'deleteOne' | 'deleteFollowing' | 'deleteAll'

function request({ entry: { id, date }, what }: { entry: AgendaEntry; what: Deletion }): Promise<unknown> {
  const params = { path: { id, occurrenceId: date.id } }
  if (what === 'deleteOne') return callApi(api.DELETE('/meetings/{id}/occurrences/{occurrenceId}', { params }))
  if (what === 'deleteFollowing')
    return callApi(api.DELETE('/meetings/{id}/occurrences/{occurrenceId}/following', { params }))
  return callApi(api.DELETE('/meetings/{id}', { params }))
}

/** Returns a function that confirms and then deletes one occurrence, the rest of a series, or the whole meeting. */
export function useDelete(): (entry: AgendaEntry, what: Deletion) => Promise<void> {
  const t = useText()
  const c = useCommon()
  const format = useFormat()
  const remove = useSave(request, { successMessage: c('deleted') })
  return async (entry, what) => {
    const question = what === 'delete_meeting' || what === 'delete_webinar' ? 'askToDelete' : (`ask_${what}` as const)
    const about = { topic: entry.topic, date: format(entry.date.start) }
    if (await confirmDialog(t(what), t(question, about), c('delete'))) remove.mutate({ entry, what })
  }
}
