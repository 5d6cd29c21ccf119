import { Button, Flex, Paper, Text, TextInput, Title } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { useMutation } from '@tanstack/react-query'
import type { ReactNode, SyntheticEvent } from 'react'
import { ApiError } from '@/api/client'
import type { Entry } from '@/call/call'
import { DevicePreview } from '@/devices/DevicePreview'
import type { Devices } from '@/media/devices'
import { useSession } from '@/session/me'
import { PublicPage } from '@/session/PublicPage'
import { Form } from '@/ui/Form'
import { groupNumber } from '@/ui/meetingNumber'
import { type Preview, previewMeeting } from './preview'
import { useText } from './text'

const lastName = 'guestName'

interface Props {
  found: Preview
  passcode: string
  devices: Devices
  onJoin(entry: Entry): void
}

/** The last look in the mirror before going in. */
export function Doorstep({ found, passcode, devices, onJoin }: Props): ReactNode {
  const t = useText()
  const { me } = useSession()
  const form = useForm({
    mode: 'uncontrolled',
    initialValues: { name: me?.displayName ?? localStorage.getItem(lastName) ?? '', passcode },
    validate: {
      name: isNotEmpty(t('nameRequired')),
      passcode: found.passcodeNeeded ? isNotEmpty(t('passcodeRequired')) : undefined,
    },
  })
  const join = useMutation({
    mutationFn: async (values: ReturnType<typeof form.getValues>) => {
      if (found.passcodeNeeded) await previewMeeting(found.number, values.passcode)
      if (!me) localStorage.setItem(lastName, values.name)
      onJoin({ number: found.number, ...values })
    },
    onError: (error) => form.setFieldError('passcode', error instanceof ApiError ? error.detail : error.message),
  })
  const submit = (event: SyntheticEvent<HTMLFormElement>) => {
    // From the fields themselves: some autofill gets past React's events.
    form.setValues(Object.fromEntries(new FormData(event.currentTarget)))
    form.onSubmit((values) => join.mutate(values))(event)
  }

  return (
    <PublicPage>
      <Paper withBorder w="100%" maw={980} p={{ base: 'md', sm: 'xl' }}>
        <Flex direction={{ base: 'column', sm: 'row' }} gap="xl">
          <DevicePreview devices={devices} />
          <Form justify="center" w={{ sm: 280 }} onSubmit={submit}>
            <div>
              <Title lineClamp={3}>{found.topic || t('readyToJoin')}</Title>
              <Text c="dimmed" size="sm" mt={6}>
                {t('numberIs', { number: groupNumber(found.number) })}
              </Text>
              {found.hostName && (
                <Text c="dimmed" size="sm">
                  {t('hostIs', { name: found.hostName })}
                </Text>
              )}
            </div>
            <TextInput
              name="name"
              label={t('yourName')}
              maxLength={64}
              autoComplete="name"
              {...form.getInputProps('name')}
            />
            {found.passcodeNeeded && (
              <TextInput name="passcode" label={t('passcode')} autoComplete="off" {...form.getInputProps('passcode')} />
            )}
            <Button type="submit" size="md" loading={join.isPending}>
              {t('join')}
            </Button>
          </Form>
        </Flex>
      </Paper>
    </PublicPage>
  )
}
