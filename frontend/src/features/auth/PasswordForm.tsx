import { Alert, Button, Checkbox, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { ApiError, api, asForm, call, inline } from '@/api/client'
import { Form } from '@/ui/Form'
import { PasswordField } from '@/ui/PasswordField'
import { useEnter } from './enter'
import { useText } from './text'

const phoneLogin = 11

export function PasswordForm(): ReactNode {
  const t = useText()
  const enter = useEnter()
  const form = useForm({
    initialValues: { email: '', password: '', remember: false },
    validate: { email: isNotEmpty(t('nameRequired')), password: (value) => (value ? null : t('passwordRequired')) },
  })
  const login = useMutation({
    mutationFn: (values: typeof form.values) => {
      const type = values.email.normalize('NFKC').includes('@') ? {} : { type: phoneLogin }
      return call(
        api.POST('/auth/login', { ...asForm, body: { ...values, ...type, captchaKey: '', captchaCode: '' } }),
        inline,
      )
    },
    onSuccess: enter,
  })
  const { error } = login
  return (
    <Form onSubmit={form.onSubmit((values) => login.mutate(values))}>
      <TextInput label={t('emailOrPhone')} autoComplete="username" autoFocus {...form.getInputProps('email')} />
      <PasswordField label={t('password')} autoComplete="current-password" {...form.getInputProps('password')} />
      <Checkbox label={t('stay')} {...form.getInputProps('remember', { type: 'checkbox' })} />
      {error && (
        <Alert color="danger">{error instanceof ApiError && error.status < 500 ? error.detail : t('loginBroke')}</Alert>
      )}
      <Button type="submit" loading={login.isPending}>
        {t('signIn')}
      </Button>
    </Form>
  )
}
