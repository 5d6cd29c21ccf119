import {
  Alert,
  Badge,
  Button,
  NumberInput,
  Select,
  SimpleGrid,
  Switch,
  Textarea,
  TextInput,
  type TextInputProps,
} from '@mantine/core'
import { useForm } from '@mantine/form'
import type { ReactNode } from 'react'
import { useCommon } from '@/i18n/common'
import { useSave } from '@/session/useSave'
import { Form } from '@/ui/forms/Form'
import { showFieldError } from '@/ui/forms/showFieldError'
import { Panel } from '@/ui/layout/Page'
import { type Settings, saveTelephone } from './settings'
import { useText } from './text'

const tones = { trying: 'gray', registered: 'teal', failed: 'danger' }

export function Pbx({ settings: { pbx, registration, registrationProblem } }: { settings: Settings }): ReactNode {
  const t = useText()
  const c = useCommon()
  const form = useForm({ initialValues: pbx, validate: { port: (port) => (port ? null : c('required')) } })
  const save = useSave((values: Settings['pbx']) => saveTelephone({ pbx: values }, showFieldError(form)), {
    after: (saved) => form.setValues(saved.pbx),
  })
  const input = (name: 'host' | 'domain' | 'username' | 'authName' | 'callerId', props?: TextInputProps) => (
    <TextInput
      label={t(name)}
      autoComplete="off"
      inputWrapperOrder={['label', 'input', 'description', 'error']}
      {...props}
      {...form.getInputProps(name)}
    />
  )
  const status = registration !== 'off' && (
    <Badge color={tones[registration]}>{t(`registration_${registration}`)}</Badge>
  )
  return (
    <Panel title={t('pbx')} description={t('pbxAbout')} actions={status}>
      {registrationProblem && <Alert color="danger">{t('problem', { problem: registrationProblem })}</Alert>}
      <Form onSubmit={form.onSubmit((values) => save.mutate(values))}>
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          {input('host', { description: t('hostAbout'), placeholder: 'pbx.example.com' })}
          {input('domain', { description: t('domainAbout') })}
          <Select
            label={t('transport')}
            allowDeselect={false}
            data={[
              { value: 'udp', label: 'UDP' },
              { value: 'tcp', label: 'TCP' },
              { value: 'tls', label: 'TLS + SRTP' },
            ]}
            {...form.getInputProps('transport')}
          />
          <NumberInput label={t('port')} min={1} max={65535} allowDecimal={false} {...form.getInputProps('port')} />
          {input('username')}
          <TextInput
            label={c('password')}
            type="password"
            autoComplete="new-password"
            {...form.getInputProps('password')}
          />
          {input('authName', { description: t('emptyIsExtension') })}
          {input('callerId', { description: t('emptyIsExtension') })}
        </SimpleGrid>
        {form.values.transport === 'tls' && (
          <Textarea
            label={t('rootCertificate')}
            autosize
            minRows={2}
            maxRows={8}
            spellCheck={false}
            styles={{ input: { fontFamily: 'monospace' } }}
            {...form.getInputProps('rootCertificate')}
          />
        )}
        <Switch label={t('register')} {...form.getInputProps('register', { type: 'checkbox' })} />
        <Button type="submit" ml="auto" loading={save.isPending}>
          {c('save')}
        </Button>
      </Form>
    </Panel>
  )
}
