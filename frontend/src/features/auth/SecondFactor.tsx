import { Alert, Anchor, Button, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import { useCommon } from '@/i18n/common'
import { PublicCard } from '@/session/PublicCard'
import { passkeysWork } from '@/session/passkeys'
import { useSite } from '@/session/site'
import { Form } from '@/ui/forms/Form'
import { AuthError } from './AuthError'
import type { Challenge, CompleteSignIn } from './completeSignIn'
import { PasskeyButton } from './PasskeyButton'
import { useText } from './text'

export function SecondFactor({
  challenge,
  completeSignIn,
}: {
  challenge: Challenge
  completeSignIn: CompleteSignIn
}): ReactNode {
  const t = useText()
  const c = useCommon()
  const form = useForm({ initialValues: { code: '' }, validate: { code: isNotEmpty(c('required')) } })
  const answer = useMutation({
    mutationFn: (code: string) =>
      callApi(api.POST('/auth/totp', { body: { challenge: challenge.key, code } }), handledInline),
    onSuccess: completeSignIn,
  })
  const byCode = challenge.factors.includes('totp')
  const byPasskey = passkeysWork(useSite()) && challenge.factors.includes('passkey')

  return (
    <PublicCard title={t('secondFactor')} subtitle={t(byCode ? 'secondFactorAbout' : 'passkeyAbout')}>
      {byCode && (
        <Form onSubmit={form.onSubmit(({ code }) => answer.mutate(code))}>
          <TextInput label={c('code')} autoComplete="one-time-code" autoFocus {...form.getInputProps('code')} />
          <AuthError error={answer.error} signingIn />
          <Button type="submit" loading={answer.isPending}>
            {t('signIn')}
          </Button>
        </Form>
      )}
      {byPasskey && <PasskeyButton challenge={challenge.key} completeSignIn={completeSignIn} />}
      {!byCode && !byPasskey && <Alert color="orange">{t('passkeyElsewhere')}</Alert>}
      <Anchor href="/login" size="sm" ta="center">
        {t('backToSignIn')}
      </Anchor>
    </PublicCard>
  )
}
