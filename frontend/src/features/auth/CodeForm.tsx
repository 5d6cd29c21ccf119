import { Button, Group, Text, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useEffect, useState } from 'react'
import { api, asSignup, call, inline } from '@/api/client'
import { useCommon } from '@/i18n/common'
import { useSite } from '@/session/site'
import { Form } from '@/ui/Form'
import { Failure } from './Failure'
import { useText } from './text'
import { useCaptcha } from './useCaptcha'

export type Recipient = { email: string } | { phone: string }

interface Props {
  purpose: 'register' | 'reset' | 'login'
  action: string
  onCode(recipient: Recipient, code: string): Promise<void>
}

/** Sends a code to an address, and takes it back. */
export function CodeForm({ purpose, action, onCode }: Props): ReactNode {
  const t = useText()
  const c = useCommon()
  const { mail, sms } = useSite()
  const captcha = useCaptcha()
  const [wait, setWait] = useState(0)
  useEffect(() => {
    const timer = wait > 0 ? setTimeout(setWait, 1000, wait - 1) : undefined
    return () => clearTimeout(timer)
  }, [wait])

  const label = purpose === 'login' || !sms ? c('email') : mail ? t('emailOrPhone') : c('phone')
  const form = useForm({
    initialValues: { address: '', code: '' },
    validate: { address: isNotEmpty(c('required')), code: isNotEmpty(c('required')) },
  })
  const { address, code } = form.values
  const recipient =
    purpose === 'login' || address.normalize('NFKC').includes('@') ? { email: address } : { phone: address }
  const finish = useMutation({ mutationFn: () => onCode(recipient, code) })
  const send = useMutation({
    mutationFn: () =>
      call(api.POST('/signup/sendsms', { ...asSignup, body: { ...recipient, purpose, ...captcha.answer } }), inline),
    onMutate: finish.reset,
    onSuccess: () => setWait(60),
    onError: captcha.tried,
  })
  return (
    <Form onSubmit={form.onSubmit(() => finish.mutate())}>
      <TextInput label={label} autoComplete="username" autoFocus {...form.getInputProps('address')} />
      {wait === 0 && captcha.field}
      <Group align="flex-start" gap="xs" wrap="nowrap">
        <TextInput
          flex={1}
          label={c('code')}
          inputMode="numeric"
          autoComplete="one-time-code"
          {...form.getInputProps('code')}
        />
        <Button
          mt={25}
          variant="default"
          disabled={wait > 0}
          loading={send.isPending}
          onClick={() => form.validateField('address').hasError || send.mutate()}
        >
          {wait > 0 ? t('resendIn', { seconds: wait }) : t('sendCode')}
        </Button>
      </Group>
      {send.isSuccess && (
        <Text role="status" size="sm" c="dimmed">
          {t(purpose === 'register' ? 'codeSent' : 'codeSentIfKnown')}
        </Text>
      )}
      <Failure error={finish.error ?? send.error} />
      <Button type="submit" loading={finish.isPending}>
        {action}
      </Button>
    </Form>
  )
}
