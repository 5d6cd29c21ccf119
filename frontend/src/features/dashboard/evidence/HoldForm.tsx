import { SegmentedControl, Textarea, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { type ReactNode, useState } from 'react'
import { api, callApi } from '@/api/client'
import { type Option, SearchSelect } from '@/components/people/SearchSelect'
import { useCommon } from '@/i18n/common'
import { useSave } from '@/session/useSave'
import { DialogButtons } from '@/ui/dialogs/DialogButtons'
import { Form } from '@/ui/forms/Form'
import { showFieldError } from '@/ui/forms/showFieldError'
import { useText } from './text'

/** Finds disabled users too, since a hold is often placed on somebody who has left. */
async function searchUsers(keywords: string): Promise<Option[]> {
  const { list } = await callApi(api.GET('/users/page', { params: { query: { keywords, pageSize: 30 } } }))
  return list.map(({ userId, displayName, email, phone, directoryName, login }) => ({
    id: userId,
    name: `${displayName} (${email || phone || directoryName || login})`,
  }))
}

export function HoldForm({ done }: { done(): void }): ReactNode {
  const t = useText()
  const c = useCommon()
  const [onPerson, setOnPerson] = useState(false)
  const form = useForm<{ number: string; userId: Option | null; reason: string }>({
    initialValues: { number: '', userId: null, reason: '' },
    validate: {
      number: (number) => (onPerson || number.trim() ? null : c('required')),
      userId: (user) => (!onPerson || user ? null : c('required')),
      reason: (reason) => (reason.trim() ? null : c('required')),
    },
  })
  const place = useSave(
    ({ number, userId, reason }: typeof form.values) =>
      callApi(
        api.POST('/holds', { body: onPerson ? { userId: userId?.id, reason } : { number, reason } }),
        showFieldError(form),
      ),
    { successMessage: t('placed'), after: () => done() },
  )
  return (
    <Form onSubmit={form.onSubmit((values) => place.mutate(values))}>
      <SegmentedControl
        aria-label={t('subject')}
        data={(['meeting', 'person'] as const).map((value) => ({ value, label: t(value) }))}
        value={onPerson ? 'person' : 'meeting'}
        onChange={(chosen) => setOnPerson(chosen === 'person')}
      />
      {onPerson ? (
        <SearchSelect
          name="all users"
          search={searchUsers}
          label={t('person')}
          description={t('personAbout')}
          {...form.getInputProps('userId')}
          value={form.values.userId}
        />
      ) : (
        <TextInput
          label={t('number')}
          description={t('numberAbout')}
          maxLength={200}
          data-autofocus
          {...form.getInputProps('number')}
        />
      )}
      <Textarea label={t('reason')} autosize minRows={2} maxLength={500} {...form.getInputProps('reason')} />
      <DialogButtons action={t('place')} busy={place.isPending} onCancel={done} />
    </Form>
  )
}
