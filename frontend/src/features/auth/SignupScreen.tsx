import { Alert, Anchor, Button, Text, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { Link, useLocation, useNavigate } from 'react-router'
import { api, asSignup, callApi, handledInline } from '@/api/client'
import { useCommon } from '@/i18n/common'
import { NewPasswordFields, sameAs } from '@/session/NewPasswordFields'
import { PublicCard } from '@/session/PublicCard'
import { useSite } from '@/session/site'
import { Form } from '@/ui/forms/Form'
import { showFieldError } from '@/ui/forms/showFieldError'
import { toast } from '@/ui/toast'
import { CodeForm, type Recipient } from './CodeForm'
import { useText } from './text'

type Purpose = 'register' | 'reset'

/** The screen at /register and /forgot-password. The user verifies an address, and then chooses a password. */
export default function SignupScreen(): ReactNode {
  const t = useText()
  const c = useCommon()
  const site = useSite()
  const purpose: Purpose = useLocation().pathname === '/register' ? 'register' : 'reset'
  const [ticket, setTicket] = useState('')
  const verify = async (recipient: Recipient, code: string) =>
    setTicket(
      (
        await callApi(
          api.POST('/signup/verify_sms', { ...asSignup, body: { ...recipient, purpose, code } }),
          handledInline,
        )
      ).ticket,
    )

  const open = (site.mail || site.sms) && (purpose === 'reset' || site.registration)
  const ask = site.contact ? t('askContact', { contact: site.contact }) : t('askAdministrator')
  return (
    <PublicCard title={t(`title_${purpose}`)}>
      {!open && <Alert>{t(`closed_${purpose}`) + ask}</Alert>}
      {open &&
        (ticket ? (
          <NewPassword purpose={purpose} ticket={ticket} />
        ) : (
          <CodeForm purpose={purpose} action={c('next')} onCode={verify} />
        ))}
      {open && !ticket && (
        <Text size="xs" c="dimmed">
          {t('noCode') + ask}
        </Text>
      )}
      {purpose === 'reset' && (
        <Text size="xs" c="dimmed">
          {t('ownerReset')}
        </Text>
      )}
      <Anchor component={Link} to="/login" size="sm" ta="center">
        {t('backToSignIn')}
      </Anchor>
    </PublicCard>
  )
}

function NewPassword({ purpose, ticket }: { purpose: Purpose; ticket: string }): ReactNode {
  const t = useText()
  const c = useCommon()
  const navigate = useNavigate()
  const form = useForm({
    initialValues: { displayName: '', password: '', again: '' },
    validate: { again: sameAs('password') },
  })
  const save = useMutation({
    mutationFn: ({ again, ...values }: typeof form.values) =>
      callApi(api.POST('/signup/reset_password', { ...asSignup, body: { ...values, ticket } }), showFieldError(form)),
    onSuccess: () => {
      toast.success(t(`done_${purpose}`))
      navigate('/login')
    },
  })
  return (
    <Form onSubmit={form.onSubmit((values) => save.mutate(values))}>
      {purpose === 'register' && (
        <TextInput label={c('name')} autoComplete="name" {...form.getInputProps('displayName')} />
      )}
      <NewPasswordFields form={form} name="password" />
      <Button type="submit" loading={save.isPending}>
        {c('ok')}
      </Button>
    </Form>
  )
}
