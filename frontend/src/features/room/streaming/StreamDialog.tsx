import { Alert, Button, Group, Loader, Select, Stack, Text, TextInput } from '@mantine/core'
import { IconAlertTriangle, IconBroadcast } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { useStore } from 'zustand'
import type { Schemas } from '@/api/types'
import type { Call } from '@/call/call'
import { ownSeat } from '@/call/state'
import { useCommon } from '@/i18n/common'
import { openDialog } from '@/ui/dialogs/dialogs'
import { Form } from '@/ui/forms/Form'
import { text, useText } from './text'

type Streaming = Schemas['Streaming']

const maxKeyLength = 1000

export function openStreamDialog(call: Call): void {
  openDialog(text('title'), (done) => <StreamDialog call={call} close={() => done()} />)
}

/** Starts a stream, or shows how the running one is doing. */
function StreamDialog({ call, close }: { call: Call; close(): void }): ReactNode {
  const t = useText()
  const c = useCommon()
  const streaming = useStore(call.room, ({ room }) => room?.streaming) ?? { on: false }
  const rehearsing = useStore(call.room, ({ room }) => room?.webinar.rehearsing)
  const hosting = useStore(call.room, (state) => ownSeat(state)?.role === 'host')
  const { status, addresses = [] } = streaming
  const running = status !== undefined && status !== 'failed'
  const mayStart = !running && hosting && !rehearsing && addresses.length > 0
  const stop = () => {
    call.send('stopStream', {})
    close()
  }
  const buttons = (
    <>
      {status === 'failed' && (
        <Button variant="subtle" color="gray" mr="auto" px="xs" onClick={stop}>
          {t('dismiss')}
        </Button>
      )}
      <Button variant="default" onClick={close}>
        {c('close')}
      </Button>
    </>
  )
  return (
    <Stack>
      {status ? <Status {...streaming} status={status} /> : <Text size="sm">{t('about')}</Text>}
      {!running && (rehearsing || !hosting) && <Alert>{t(hosting ? 'afterRehearsal' : 'onlyHost')}</Alert>}
      {mayStart ? (
        <StartForm call={call} addresses={addresses} last={streaming.address}>
          {buttons}
        </StartForm>
      ) : (
        <Group justify="flex-end" gap="xs">
          {buttons}
          {running && (
            <Button color="danger" onClick={stop}>
              {t('stop')}
            </Button>
          )}
        </Group>
      )}
    </Stack>
  )
}

function Status({ status, trouble, address }: Streaming & Required<Pick<Streaming, 'status'>>): ReactNode {
  const t = useText()
  const color = status === 'failed' ? 'danger' : trouble ? 'orange' : status === 'live' ? 'teal' : 'gray'
  const waiting = <Loader size={18} color={color} />
  const icons = { connecting: waiting, reconnecting: waiting, live: <IconBroadcast />, failed: <IconAlertTriangle /> }
  return (
    <Alert color={color} icon={icons[status]} title={t(`status_${status}`)}>
      {trouble && <div>{t(`trouble_${trouble}`)}</div>}
      {status !== 'failed' && <div style={{ overflowWrap: 'anywhere' }}>{address}</div>}
    </Alert>
  )
}

interface StartProps {
  call: Call
  addresses: string[]
  /** The address of the stream that has failed, if one has. */
  last?: string
  children: ReactNode
}

/** The key is only in this form's state, so it is gone as soon as the stream has been started. */
function StartForm({ call, addresses, last, children }: StartProps): ReactNode {
  const t = useText()
  const [chosen, setChosen] = useState(last ?? null)
  const [key, setKey] = useState('')
  const [error, setError] = useState('')
  const [starting, setStarting] = useState(false)
  const address = addresses.find((allowed) => allowed === chosen) ?? addresses[0] ?? ''
  const start = async () => {
    if (starting) return
    if (!key.trim()) return setError(t('keyNeeded'))
    setStarting(true)
    await call.request('startStream', { address, key }).then(
      () => setKey(''),
      ({ message }: Error) => setError(message),
    )
    setStarting(false)
  }
  const inputWrapperOrder = ['label' as const, 'input' as const, 'description' as const, 'error' as const]
  return (
    <Form onSubmit={start}>
      <Select
        label={t('address')}
        description={t('addressAbout')}
        inputWrapperOrder={inputWrapperOrder}
        data={addresses}
        value={address}
        allowDeselect={false}
        onChange={setChosen}
      />
      <TextInput
        type="password"
        autoComplete="one-time-code" // It keeps browsers from taking the key for the user's password.
        data-autofocus
        label={t('key')}
        description={t('keyAbout')}
        inputWrapperOrder={inputWrapperOrder}
        maxLength={maxKeyLength + 1} // The server refuses a longer key, which is better than cutting it short.
        value={key}
        error={error}
        onChange={(event) => {
          setKey(event.currentTarget.value)
          setError('')
        }}
      />
      <Group justify="flex-end" gap="xs">
        {children}
        <Button type="submit" loading={starting}>
          {t('start')}
        </Button>
      </Group>
    </Form>
  )
}
