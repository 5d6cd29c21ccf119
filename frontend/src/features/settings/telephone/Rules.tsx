import { Button, Menu, NumberInput, SegmentedControl, Text, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import type { ReactNode } from 'react'
import { api, callApi } from '@/api/client'
import type { Schemas } from '@/api/types'
import { GroupSelect, type Option, SearchSelect } from '@/components/people/SearchSelect'
import { useCommon } from '@/i18n/common'
import { useSave } from '@/session/useSave'
import { DialogButtons } from '@/ui/dialogs/DialogButtons'
import { confirmDialog, openDialog } from '@/ui/dialogs/dialogs'
import { Form } from '@/ui/forms/Form'
import { showFieldError } from '@/ui/forms/showFieldError'
import { Panel, Row, Rows } from '@/ui/layout/Page'
import { RowMenu } from '@/ui/lists/RowMenu'
import { saveTelephone } from './settings'
import { text, useText } from './text'

type Rule = Schemas['NamedCallRule']

const unnamed = ({ name: _, ...rule }: Rule): Schemas['CallRule'] => rule

const nameOf = ({ name, userId, groupId }: Rule) => name || text(userId || groupId ? 'gone' : 'who_everyone')

/** The rules on who may call where, and for how long. */
export function Rules({ rules }: { rules: Rule[] }): ReactNode {
  const t = useText()
  const c = useCommon()
  const remove = useSave((at: number) => saveTelephone({ rules: rules.toSpliced(at, 1).map(unnamed) }), {
    successMessage: c('deleted'),
  })
  const askToRemove = async (rule: Rule, at: number) => {
    const question = t('deleteRuleQuestion', { name: nameOf(rule), prefixes: rule.prefixes })
    if (await confirmDialog(t('deleteRule'), question, c('delete'))) remove.mutate(at)
  }
  const edit = (at: number) =>
    openDialog(t(rules[at] ? 'editRule' : 'addRule'), (done) => <RuleForm rules={rules} at={at} done={done} />)
  const add = (
    <Button variant="default" size="xs" onClick={() => edit(rules.length)}>
      {t('addRule')}
    </Button>
  )
  return (
    <Panel title={t('rules')} description={t('rulesAbout')} actions={add}>
      <Rows>
        {rules.length === 0 && <Text size="sm">{t('noRules')}</Text>}
        {[...rules.entries()].map(([at, rule]) => (
          <Row
            key={at}
            label={nameOf(rule)}
            description={t('ruleSummary', { prefixes: rule.prefixes, minutes: rule.minutes })}
          >
            <RowMenu name={nameOf(rule)}>
              <Menu.Item onClick={() => edit(at)}>{c('edit')}</Menu.Item>
              <Menu.Item color="danger" onClick={() => askToRemove(rule, at)}>
                {c('delete')}
              </Menu.Item>
            </RowMenu>
          </Row>
        ))}
      </Rows>
    </Panel>
  )
}

async function searchUsers(keywords: string): Promise<Option[]> {
  const { list } = await callApi(api.GET('/users/page', { params: { query: { keywords, pageSize: 30 } } }))
  return list.map(({ userId, displayName, email, phone }) => ({ id: userId, name: `${displayName} ${email || phone}` }))
}

interface Values {
  who: 'everyone' | 'group' | 'user'
  whom: Option | null
  prefixes: string
  minutes: number
}

function RuleForm({ rules, at, done }: { rules: Rule[]; at: number; done(): void }): ReactNode {
  const t = useText()
  const c = useCommon()
  const rule = rules[at] ?? { name: '', prefixes: '', minutes: 120 }
  const id = rule.userId ?? rule.groupId
  const form = useForm<Values>({
    initialValues: {
      who: rule.userId ? 'user' : rule.groupId ? 'group' : 'everyone',
      whom: id ? { id, name: nameOf(rule) } : null,
      prefixes: rule.prefixes,
      minutes: rule.minutes,
    },
    validate: {
      whom: (whom, { who }) => (whom || who === 'everyone' ? null : c('required')),
      prefixes: isNotEmpty(c('required')),
      minutes: (minutes) => (minutes ? null : c('required')),
    },
  })
  const save = useSave(
    ({ who, whom, ...limits }: Values) => {
      const changed = { ...limits, ...{ everyone: {}, group: { groupId: whom?.id }, user: { userId: whom?.id } }[who] }
      return saveTelephone({ rules: rules.map(unnamed).toSpliced(at, 1, changed) }, showFieldError(form))
    },
    { after: () => done() },
  )
  const { who, whom } = form.values
  const picker = {
    'aria-label': t(`who_${who}`),
    placeholder: t(`who_${who}`),
    value: whom,
    error: form.errors.whom,
    onChange: (chosen: Option | null) => form.setFieldValue('whom', chosen),
  }
  return (
    <Form onSubmit={form.onSubmit((values) => save.mutate(values))}>
      <SegmentedControl
        aria-label={t('who')}
        data={(['everyone', 'group', 'user'] as const).map((value) => ({ value, label: t(`who_${value}`) }))}
        value={who}
        onChange={(chosen) => form.setValues({ who: chosen as Values['who'], whom: null })}
      />
      {who === 'group' && <GroupSelect {...picker} />}
      {who === 'user' && <SearchSelect name="callers" search={searchUsers} {...picker} />}
      <TextInput
        label={t('prefixes')}
        description={t('prefixesAbout')}
        placeholder="+86 8xxx"
        maxLength={2000}
        data-autofocus
        {...form.getInputProps('prefixes')}
      />
      <NumberInput label={t('minutes')} min={1} max={100_000} allowDecimal={false} {...form.getInputProps('minutes')} />
      <DialogButtons busy={save.isPending} onCancel={done} />
    </Form>
  )
}
