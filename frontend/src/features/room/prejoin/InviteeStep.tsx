import { Anchor, Button, Divider, Stack, Text, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { IconShieldLock } from '@tabler/icons-react'
import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { Link, useLocation } from 'react-router'
import { ApiError, api, callApi, detailOf, handledInline } from '@/api/client'
import { useCommon } from '@/i18n/common'
import { useSession } from '@/session/me'
import { serverHas, useSite } from '@/session/site'
import { useCodeField } from '@/session/useCodeField'
import { Form } from '@/ui/forms/Form'
import { Notice } from '@/ui/layout/Notice'
import { useText } from '../text'

const proofKey = 'emailProof'

/** Returns the proof of an address that this tab got earlier, so that rejoining needs no second mail. */
export const savedEmailProof = (): string | undefined =>
  (serverHas('security') && sessionStorage.getItem(proofKey)) || undefined

interface Props {
  number: string
  linkKey?: string
  /** The server's reason for refusing the visitor. */
  refusal: string
  /** Looks the meeting up again. */
  onRetry(): Promise<unknown>
}

/** Shown to somebody whom a restricted meeting does not know. They can sign in, or prove an invited address. */
export function InviteeStep({ refusal, ...props }: Props): ReactNode {
  const t = useText()
  const c = useCommon()
  const { me } = useSession()
  const { mail } = useSite()
  const { pathname, search } = useLocation()
  const [proving, setProving] = useState(!me)
  const advice = me ? t('notInvitedAs', { name: me.displayName }) : t(mail ? 'inviteeAdvice' : 'inviteeSignIn')
  return (
    <Stack gap={0}>
      <Notice icon={IconShieldLock} title={refusal} text={advice}>
        {me ? (
          <>
            <Button onClick={props.onRetry}>{c('retry')}</Button>
            <Button variant="default" component={Link} to="/">
              {c('home')}
            </Button>
          </>
        ) : (
          <Button
            variant={mail ? 'default' : 'filled'}
            component={Link}
            to={`/login?redirect=${encodeURIComponent(pathname + search)}`}
          >
            {t('signIn')}
          </Button>
        )}
      </Notice>
      {mail && proving && <AddressForm {...props} />}
      {mail && !proving && (
        <Anchor component="button" size="sm" onClick={() => setProving(true)}>
          {t('invitedElsewhere')}
        </Anchor>
      )}
    </Stack>
  )
}

function AddressForm({ number, linkKey, onRetry }: Omit<Props, 'refusal'>): ReactNode {
  const t = useText()
  const c = useCommon()
  const form = useForm({
    initialValues: { email: '', code: '' },
    validate: { email: isNotEmpty(c('required')), code: isNotEmpty(c('required')) },
  })
  const onError = (error: Error) =>
    form.setFieldError(error instanceof ApiError && error.field === 'email' ? 'email' : 'code', detailOf(error))
  const { field, sending } = useCodeField({
    input: form.getInputProps('code'),
    ready: () => !form.validateField('email').hasError,
    send: (captcha) =>
      callApi(
        api.POST('/rooms/invitee/code', { body: { number, linkKey, email: form.getValues().email, ...captcha } }),
        handledInline,
      ),
    onError,
  })
  const verify = useMutation({
    mutationFn: async (body: typeof form.values) => {
      const { emailProof } = await callApi(api.POST('/rooms/invitee/verify', { body }), handledInline)
      sessionStorage.setItem(proofKey, emailProof)
      await onRetry()
    },
    onError,
  })
  return (
    <Form onSubmit={form.onSubmit((values) => (verify.isPending ? undefined : verify.mutate(values)))}>
      <Divider label={t('invitedByMail')} />
      <TextInput label={c('email')} inputMode="email" autoComplete="email" {...form.getInputProps('email')} />
      {field}
      {sending.isSuccess && (
        <Text role="status" size="xs" c="dimmed">
          {t('codeIfInvited')}
        </Text>
      )}
      <Button type="submit" size="md" loading={verify.isPending}>
        {c('next')}
      </Button>
    </Form>
  )
}
