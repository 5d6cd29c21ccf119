import { Alert, Button, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Link, useLocation } from 'react-router'
import { api, callApi } from '@/api/client'
import { useCommon } from '@/i18n/common'
import { NewPasswordFields, sameAs } from '@/session/NewPasswordFields'
import { PublicCard } from '@/session/PublicCard'
import { queryClient } from '@/session/queryClient'
import { siteQuery, useSite } from '@/session/site'
import { Form } from '@/ui/forms/Form'
import { showFieldError } from '@/ui/forms/showFieldError'
import { useCompleteSignIn } from './completeSignIn'
import { useText } from './text'

export default function SetupScreen(): ReactNode {
  const t = useText()
  const site = useSite()
  const c = useCommon()
  const { completeSignIn } = useCompleteSignIn()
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
      callApi(api.POST('/auth/setup', { body: { ...owner, token } }), showFieldError(form)),
    onSuccess: async (signedIn) => {
      await completeSignIn(signedIn)
      await queryClient.invalidateQueries(siteQuery)
    },
  })

  if (setUp.isIdle && (!site.setupNeeded || !token)) {
    return (
      <PublicCard title={t('setUp')}>
        <Alert>{t(site.setupNeeded ? 'notSetUp' : 'alreadySetUp')}</Alert>
        <Button component={Link} to="/login">
          {t('signIn')}
        </Button>
      </PublicCard>
    )
  }
  return (
    <PublicCard title={t('setUp')} subtitle={t('setUpAbout')}>
      <Form onSubmit={form.onSubmit((values) => setUp.mutate(values))}>
        <TextInput label={c('name')} autoComplete="name" autoFocus {...form.getInputProps('displayName')} />
        <TextInput label={c('email')} autoComplete="username" {...form.getInputProps('email')} />
        <TextInput label={t('phoneOptional')} autoComplete="tel" {...form.getInputProps('phone')} />
        <NewPasswordFields form={form} name="password" label={c('password')} />
        <Button type="submit" loading={setUp.isPending}>
          {t('createOwner')}
        </Button>
      </Form>
    </PublicCard>
  )
}
