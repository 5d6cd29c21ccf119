import { Button, Code, Text, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import type { ReactNode } from 'react'
import { api, callApi } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useCommon } from '@/i18n/common'
import { isOwner, useMe } from '@/session/me'
import { useSave } from '@/session/useSave'
import { DialogButtons } from '@/ui/dialogs/DialogButtons'
import { confirmDialog, openDialog } from '@/ui/dialogs/dialogs'
import { Form } from '@/ui/forms/Form'
import { showFieldError } from '@/ui/forms/showFieldError'
import { Panel } from '@/ui/layout/Page'
import { useText } from './text'

type Fields = Schemas['BackupRecipient']

/** Shows the public key that backups are encrypted to, and lets the owner change it. */
export function Encryption({ recipient }: Fields): ReactNode {
  const t = useText()
  const owner = isOwner(useMe())
  const remove = useSave(() => callApi(api.PUT('/backups/recipient', { body: { recipient: '' } })))
  const askToRemove = async () => {
    if (await confirmDialog(t('stopEncrypting'), t('stopEncryptingAbout'), t('stopEncrypting'))) remove.mutate()
  }
  const change = t(recipient ? 'changeKey' : 'setKey')
  const actions = owner && (
    <>
      {recipient && (
        <Button variant="subtle" color="gray" size="xs" onClick={askToRemove}>
          {t('stopEncrypting')}
        </Button>
      )}
      <Button variant="default" size="xs" onClick={() => openDialog(change, (done) => <KeyForm done={done} />)}>
        {change}
      </Button>
    </>
  )
  return (
    <Panel title={t('encryption')} description={t(recipient ? 'encryptedTo' : 'notEncrypted')} actions={actions}>
      {recipient && <Code style={{ overflowWrap: 'anywhere' }}>{recipient}</Code>}
      {!owner && (
        <Text size="sm" c="dimmed">
          {t('ownerOnly')}
        </Text>
      )}
    </Panel>
  )
}

function KeyForm({ done }: { done(): void }): ReactNode {
  const t = useText()
  const c = useCommon()
  // A private key that was pasted by mistake must not leave the browser.
  const check = (key: string) => (/AGE-SECRET-KEY/i.test(key) ? t('privateKey') : key.trim() ? null : c('required'))
  const form = useForm<Fields>({ initialValues: { recipient: '' }, validate: { recipient: check } })
  const save = useSave((body: Fields) => callApi(api.PUT('/backups/recipient', { body }), showFieldError(form)), {
    after: () => done(),
  })
  return (
    <Form onSubmit={form.onSubmit((values) => save.mutate(values))}>
      <Text size="sm">{t('makeKey')}</Text>
      <Code block>age-keygen -o backup-key.txt</Code>
      <TextInput
        label={t('publicKey')}
        placeholder="age1…"
        maxLength={2000}
        autoComplete="off"
        spellCheck={false}
        data-autofocus
        {...form.getInputProps('recipient')}
      />
      <DialogButtons busy={save.isPending} onCancel={done} />
    </Form>
  )
}
