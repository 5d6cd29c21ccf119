import { useForm } from '@mantine/form'
import type { ReactNode } from 'react'
import { api, asMultipart, call } from '@/api/client'
import { useCommon } from '@/i18n/common'
import { Form } from '@/ui/Form'
import { underField } from '@/ui/forms'
import { PasswordField } from '@/ui/PasswordField'
import { useChange } from './change'

interface Props {
  hasPassword: boolean
  after(): unknown
  /** The buttons. */
  children(busy: boolean): ReactNode
}

export function PasswordChange({ hasPassword, after, children }: Props): ReactNode {
  const c = useCommon()
  const form = useForm({
    initialValues: { oldPassword: '', newPassword: '', again: '' },
    validate: { again: (again, { newPassword }) => (again === newPassword ? null : c('passwordsDiffer')) },
  })
  const save = useChange(
    ({ again, ...body }: typeof form.values) =>
      call(api.POST('/profile/savepwd', { ...asMultipart, body }), underField(form)),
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
      <PasswordField
        label={c('newPassword')}
        description={c('passwordRule')}
        autoComplete="new-password"
        {...form.getInputProps('newPassword')}
      />
      <PasswordField label={c('passwordAgain')} autoComplete="new-password" {...form.getInputProps('again')} />
      {children(save.isPending)}
    </Form>
  )
}
