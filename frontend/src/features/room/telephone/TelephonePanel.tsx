import { Box, Button, Group, Stack, Text, TextInput, Title } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import type { ReactNode } from 'react'
import { api, callApi, type ErrorHandler } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useCommon } from '@/i18n/common'
import { useSession } from '@/session/me'
import { useSave } from '@/session/useSave'
import { Form } from '@/ui/forms/Form'
import { showFieldError } from '@/ui/forms/showFieldError'
import { Loaded } from '@/ui/layout/Loaded'
import { formatMeetingNumber } from '@/ui/meeting/number'
import { useRoom, useSeatAuth } from '../context'
import { DialIn } from './DialIn'
import { useHangUp } from './SoundBanner'
import { useText } from './text'
import { isRunning, type OutgoingCall, useTelephone } from './useTelephone'

/** The side panel for dialling in, calling out, and moving one's own sound to a telephone. */
export function TelephonePanel(): ReactNode {
  const t = useText()
  const number = formatMeetingNumber(useRoom(({ room }) => room?.number ?? ''))
  return (
    <Loaded query={useTelephone()}>
      {({ dialIn, mayCallOut, mayCallMe, calls }) => (
        <Stack gap="lg" mih={0} style={{ overflowY: 'auto' }}>
          {mayCallOut && (
            <Part title={t('callOut')}>
              <CallForm me={false} />
            </Part>
          )}
          {calls.length > 0 && (
            <Part title={t('calls')}>
              {calls.toReversed().map((call) => (
                <PlacedCall key={call.id} call={call} />
              ))}
            </Part>
          )}
          {mayCallMe && !calls.some((call) => call.me && isRunning(call)) && (
            <Part title={t('callMe')} about={t('callMeAbout')}>
              <CallForm me />
            </Part>
          )}
          {dialIn && (
            <Part title={t('dialIn')} about={t('dialInAbout', { number })}>
              <DialIn />
            </Part>
          )}
          <Text size="xs" c="dimmed">
            {t(dialIn || mayCallOut || mayCallMe ? 'keys' : 'nothingToDo')}
          </Text>
        </Stack>
      )}
    </Loaded>
  )
}

function Part({ title, about, children }: { title: string; about?: string; children: ReactNode }): ReactNode {
  return (
    <Stack component="section" aria-label={title} gap={8}>
      <div>
        <Title order={3} fz="sm">
          {title}
        </Title>
        <Text size="xs" c="dimmed">
          {about}
        </Text>
      </div>
      {children}
    </Stack>
  )
}

function useDial(handled?: ErrorHandler, after?: () => void) {
  const params = useSeatAuth()
  const dial = (body: Schemas['CallOutForm']) => callApi(api.POST('/rooms/{number}/calls', { params, body }), handled)
  return useSave(dial, { successMessage: '', after })
}

function CallForm({ me }: { me: boolean }): ReactNode {
  const t = useText()
  const c = useCommon()
  const ownNumber = useSession().me?.phone ?? ''
  const form = useForm({
    initialValues: { to: me ? ownNumber : '', name: '' },
    validate: { to: isNotEmpty(c('required')) },
  })
  const dial = useDial(showFieldError(form), form.reset)
  const label = t(me ? 'myNumber' : 'numberOrAddress')
  const to = (
    <TextInput
      flex={1}
      type={me ? 'tel' : 'text'}
      aria-label={label}
      placeholder={label}
      maxLength={400}
      autoComplete={me ? 'tel' : 'off'}
      {...form.getInputProps('to')}
    />
  )
  return (
    <Form onSubmit={form.onSubmit((values) => dial.mutate({ ...values, me }))}>
      <Stack gap={8}>
        {!me && <Group>{to}</Group>}
        <Group gap={8} wrap="nowrap" align="flex-start">
          {me ? (
            to
          ) : (
            <TextInput
              flex={1}
              aria-label={t('theirName')}
              placeholder={t('theirName')}
              maxLength={64}
              {...form.getInputProps('name')}
            />
          )}
          <Button type="submit" variant={me ? 'default' : undefined} loading={dial.isPending}>
            {t(me ? 'callMe' : 'call')}
          </Button>
        </Group>
      </Stack>
    </Form>
  )
}

function PlacedCall({ call }: { call: OutgoingCall }): ReactNode {
  const t = useText()
  const [dial, hangUp] = [useDial(), useHangUp()]
  const { id, to, name, me, state } = call
  const tone = state === 'connected' ? 'teal.4' : isRunning(call) || state === 'ended' ? 'dimmed' : 'orange.3'
  return (
    <Group gap={8} wrap="nowrap">
      <Box flex={1} miw={0}>
        <Text size="sm" truncate>
          {me || name.includes('****') || to.startsWith(name) ? to : `${name} · ${to}`}
        </Text>
        <Text role="status" size="xs" c={tone}>
          {t(`state_${state}`)}
        </Text>
      </Box>
      {isRunning(call) ? (
        <Button variant="default" size="compact-sm" loading={hangUp.isPending} onClick={() => hangUp.mutate(id)}>
          {t('hangUp')}
        </Button>
      ) : (
        <Button
          variant="subtle"
          size="compact-sm"
          loading={dial.isPending}
          onClick={() => dial.mutate({ to, name, me })}
        >
          {t('again')}
        </Button>
      )}
    </Group>
  )
}
