import { Alert, Button, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Link, useLocation } from 'react-router'
import { api, call } from '@/api/client'
import { useCommon } from '@/i18n/common'
import { Card } from '@/session/Card'
import { queryClient } from '@/session/queries'
import { siteQuery, useSite } from '@/session/site'
import { Form } from '@/ui/Form'
import { underField } from '@/ui/forms'
import { NewPasswordFields, sameAs } from '@/ui/NewPasswordFields'
import { useEnter } from './enter'
import { useText } from './text'

export default function SetupScreen(): ReactNode {
  const t = useText()
  const site = useSite()
  const c = useCommon()
  const { enter } = useEnter()
  const token = useLocation().hash.slice(1)
  const form = useForm({
    initialValues: { displayName: '', email: '', phone: '', password: '', again: '' },
    validate: {
      displayName: isNotEmpty(c('required')),
      again: sameAs('password'),
    },
  })
  const setUp = useMutation({
    mutationFn: ({ again, ...owner }: typeof form.values) =>
      call(api.POST('/auth/setup', { body: { ...owner, token } }), underField(form)),
    onSuccess: async (signedIn) => {
      await enter(signedIn)
      await queryClient.invalidateQueries(siteQuery)
    },
  })

  if (setUp.isIdle && (!site.setupNeeded || !token)) {
    return (
      <Card title={t('setUp')}>
        <Alert>{t(site.setupNeeded ? 'notSetUp' : 'alreadySetUp')}</Alert>
        <Button component={Link} to="/login">
          {t('signIn')}
        </Button>
      </Card>
    )
  }
  return (
    <Card title={t('setUp')} subtitle={t('setUpAbout')}>
      <Form onSubmit={form.onSubmit((values) => setUp.mutate(values))}>
        <TextInput label={c('name')} autoComplete="name" autoFocus {...form.getInputProps('displayName')} />
        <TextInput label={c('email')} autoComplete="username" {...form.getInputProps('email')} />
        <TextInput label={t('phoneOptional')} autoComplete="tel" {...form.getInputProps('phone')} />
        <NewPasswordFields form={form} name="password" label={c('password')} />
        <Button type="submit" loading={setUp.isPending}>
          {t('createOwner')}
        </Button>
      </Form>
    </Card>
  )
}
