import { Alert, Button, Group, NumberInput, Select, SimpleGrid, Switch, Textarea, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { useMutation } from '@tanstack/react-query'
import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react'
import { useLocation } from 'react-router'
import { ApiError, api, callApi, detailOf, type ErrorHandler, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useCommon } from '@/i18n/common'
import { useSave } from '@/session/useSave'
import { refreshMe } from '@/session/watch'
import { changedFields } from '@/ui/forms/changedFields'
import { Form } from '@/ui/forms/Form'
import { showFieldError } from '@/ui/forms/showFieldError'
import { Panel } from '@/ui/layout/Page'
import { type text, useText } from './text'

export type System = Schemas['SystemView']
export type SectionName =
  | 'general'
  | 'signIn'
  | 'security'
  | 'mail'
  | 'sms'
  | 'ldap'
  | 'oidc'
  | 'saml'
  | 'wecom'
  | 'dingtalk'
  | 'feishu'
  | 'streaming'
  | 'speech'
  | 'languageModel'
  | 'syslog'
type Key = Parameters<typeof text>[0]
type Values = Record<string, string | number | boolean>

/** Describes one setting's field. The kind of control follows from the type of its value. */
export interface Field<Name = string> {
  name: Name
  label: Key
  about?: Key
  example?: string
  as?: 'secret' | 'lines' | { choices: Record<string, Key> }
  wide?: boolean
  /** Whether to show the field, given the form's values. By default it is always shown. */
  shown?(values: Values): boolean
}

/** Describes a section's test button. */
export interface Test {
  /** The label of a field for the test message's recipient. */
  to?: string
  /** The phrase that quotes a model's answer. */
  answer?: Key
}

interface Props<Section extends SectionName> {
  section: Section
  system: System
  fields: Field<keyof Required<System>[Section] & string>[]
  test?: Test
  children?: ReactNode
}

// Saves a section. All sections' routes have the same shape, so the mail section's types are used for each.
function put(section: SectionName, values: Partial<Values>, handled: ErrorHandler): Promise<System> {
  return callApi(api.PUT(`/settings/${section as 'mail'}`, { body: values as Schemas['MailServer'] }), handled)
}

function testSettings(section: SectionName, values: Values, to: string): Promise<Schemas['TrialResult']> {
  return callApi(
    api.POST(`/settings/${section as 'mail'}/test`, { body: { settings: values as Schemas['MailServer'], to } }),
    handledInline,
  )
}

export function SectionForm<Section extends SectionName>({
  section,
  system,
  fields,
  test,
  children,
}: Props<Section>): ReactNode {
  const t = useText()
  const c = useCommon()
  const [to, setTo] = useState('')
  const form = useForm<Values>({ initialValues: system[section] as Values })
  const save = useSave(
    (values: Values) => put(section, changedFields(form.getInitialValues(), values), showFieldError(form)),
    {
      after: (saved) => {
        form.setInitialValues(saved[section] as Values)
        form.setValues(saved[section] as Values)
        if (section === 'security') return refreshMe() // The new rules may bind this administrator too.
      },
    },
  )
  const testRun = useMutation({
    mutationFn: () => testSettings(section, form.values, to),
    onError: (error) => error instanceof ApiError && showFieldError(form)(error),
  })
  const location = useLocation()
  useEffect(() => {
    const linked = new URLSearchParams(location.search).get('field') // A search result links to one field.
    if (linked) document.querySelector<HTMLElement>(`[data-path="${CSS.escape(linked)}"]`)?.focus()
  }, [location])
  const testOnEnter = (event: KeyboardEvent) => {
    if (event.key !== 'Enter' || event.nativeEvent.isComposing || event.keyCode === 229) return
    event.preventDefault() // Enter would otherwise submit the form.
    if (!testRun.isPending) testRun.mutate()
  }

  const describeResult = ({ people, answer = '' }: Schemas['TrialResult']) => {
    if (test?.answer) return t(test.answer, { answer })
    return people ? t('foundPeople', { count: people }) : t(test?.to ? 'testSent' : 'testPassed')
  }

  const control = ({ name, label, about, example, as, wide }: Field) => {
    const value = (system[section] as Values)[name]
    const whole = wide || as === 'lines' || typeof value === 'boolean'
    const shared = {
      label: t(label),
      description: about && t(about),
      style: whole ? { gridColumn: '1 / -1' } : undefined,
    }
    if (typeof value === 'boolean')
      return <Switch key={name} {...shared} {...form.getInputProps(name, { type: 'checkbox' })} />
    const props = {
      ...shared,
      placeholder: example,
      inputWrapperOrder: ['label' as const, 'input' as const, 'description' as const, 'error' as const],
      ...form.getInputProps(name),
    }
    if (typeof value === 'number')
      return <NumberInput key={name} allowNegative={false} allowDecimal={false} {...props} />
    if (typeof as === 'object')
      return (
        <Select
          key={name}
          data={Object.entries(as.choices).map(([value, key]) => ({ value, label: t(key) }))}
          {...props}
        />
      )
    if (as === 'lines')
      return (
        <Textarea
          key={name}
          autosize
          minRows={2}
          maxRows={8}
          spellCheck={false}
          styles={{ input: { fontFamily: 'monospace' } }}
          {...props}
        />
      )
    return (
      <TextInput key={name} type={as ? 'password' : 'text'} autoComplete={as ? 'new-password' : 'off'} {...props} />
    )
  }

  return (
    <Panel title={t(`tab_${section}`)} description={t(`about_${section}`)}>
      <Form onSubmit={form.onSubmit((values) => save.mutate(values))}>
        {children}
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          {fields.filter(({ name, shown }) => name in form.values && (shown?.(form.values) ?? true)).map(control)}
        </SimpleGrid>
        {testRun.error && <Alert color="danger">{detailOf(testRun.error)}</Alert>}
        {testRun.data && <Alert color="teal">{describeResult(testRun.data)}</Alert>}
        <Group gap="xs" mt="xs">
          {test?.to && (
            <TextInput
              aria-label={test.to}
              placeholder={test.to}
              value={to}
              onChange={(event) => setTo(event.currentTarget.value)}
              onKeyDown={testOnEnter}
            />
          )}
          {test && (
            <Button variant="default" loading={testRun.isPending} onClick={() => testRun.mutate()}>
              {t('test')}
            </Button>
          )}
          <Button type="submit" ml="auto" loading={save.isPending}>
            {c('save')}
          </Button>
        </Group>
      </Form>
    </Panel>
  )
}
