import { Button, Textarea, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import type { ReactNode } from 'react'
import { api, callApi } from '@/api/client'
import { useCommon } from '@/i18n/common'
import { useSave } from '@/session/useSave'
import { DialogButtons } from '@/ui/dialogs/DialogButtons'
import { confirmDialog } from '@/ui/dialogs/dialogs'
import { changedFields } from '@/ui/forms/changedFields'
import { Form } from '@/ui/forms/Form'
import { showFieldError } from '@/ui/forms/showFieldError'
import type { Cue } from './cues'
import { useText } from './text'

/** Corrects or deletes one line of a transcript. */
export function LineForm({ cue: { id, name, text }, done }: { cue: Cue; done(): void }): ReactNode {
  const t = useText()
  const c = useCommon()
  const params = { path: { id } }
  const form = useForm({ initialValues: { name, text }, validate: { text: isNotEmpty(c('required')) } })
  const save = useSave(
    () =>
      callApi(
        api.PATCH('/transcripts/lines/{id}', { params, body: changedFields({ name, text }, form.values) }),
        showFieldError(form),
      ),
    { after: () => done() },
  )
  const remove = useSave(() => callApi(api.DELETE('/transcripts/lines/{id}', { params })), {
    successMessage: c('deleted'),
    after: () => done(),
  })
  const askToRemove = async () =>
    (await confirmDialog(t('deleteLine'), t('deleteLineQuestion', { text: text || t('gap') }), c('delete'))) &&
    remove.mutate()
  return (
    <Form onSubmit={form.onSubmit(() => save.mutate())}>
      <TextInput label={t('speaker')} {...form.getInputProps('name')} />
      <Textarea label={t('words')} autosize minRows={3} maxRows={10} data-autofocus {...form.getInputProps('text')} />
      <Button variant="subtle" color="danger" size="compact-sm" mr="auto" onClick={askToRemove}>
        {t('deleteLine')}
      </Button>
      <DialogButtons busy={save.isPending} onCancel={done} />
    </Form>
  )
}
