import { useForm } from '@mantine/form'
import type { ReactNode } from 'react'
import { api, asMultipart, callApi } from '@/api/client'
import { useCommon } from '@/i18n/common'
import { Form } from '@/ui/forms/Form'
import { PasswordField } from '@/ui/forms/PasswordField'
import { showFieldError } from '@/ui/forms/showFieldError'
import { NewPasswordFields, sameAs } from './NewPasswordFields'
import { useSave } from './useSave'

interface Props {
  hasPassword: boolean
  after(): unknown
  /** Renders the form's buttons. */
  children(busy: boolean): ReactNode
}

export function PasswordChange({ hasPassword, after, children }: Props): ReactNode {
  const c = useCommon()
  const form = useForm({
    initialValues: { oldPassword: '', newPassword: '', again: '' },
    validate: { again: sameAs('newPassword') },
  })
  const save = useSave(
    ({ again, ...body }: typeof form.values) =>
      callApi(api.POST('/profile/savepwd', { ...asMultipart, body }), showFieldError(form)),
    { after },
  )
  return (
    <Form onSubmit={form.onSubmit((values) => save.mutate(values))}>
      {hasPassword && (
        <PasswordField
          label={c('currentPassword')}
          autoComplete="current-password"
          data-autofocus
          {...form.getInputProps('oldPassword')}
        />
      )}
      <NewPasswordFields form={form} name="newPassword" />
      {children(save.isPending)}
    </Form>
  )
}
