import { Alert, Button, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { ApiError, api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { describeClient } from '@/components/people/userAgent'
import { useCommon } from '@/i18n/common'
import { addPasskey, passkeysWork } from '@/session/passkeys'
import { useSite } from '@/session/site'
import { useFormat } from '@/session/time'
import { useSave } from '@/session/useSave'
import { DialogButtons } from '@/ui/dialogs/DialogButtons'
import { confirmDialog, openDialog } from '@/ui/dialogs/dialogs'
import { Form } from '@/ui/forms/Form'
import { PasswordField } from '@/ui/forms/PasswordField'
import { showFieldError } from '@/ui/forms/showFieldError'
import { Loaded } from '@/ui/layout/Loaded'
import { Panel, Row, Rows } from '@/ui/layout/Page'
import { text, useText } from './text'

export function Passkeys({ hasPassword }: { hasPassword: boolean }): ReactNode {
  const t = useText()
  const c = useCommon()
  const format = useFormat()
  const work = passkeysWork(useSite())
  const passkeys = useQuery({
    queryKey: ['passkeys'],
    queryFn: () => callApi(api.GET('/profile/passkeys'), handledInline),
  })
  const remove = useSave((id: string) => callApi(api.DELETE('/profile/passkeys/{id}', { params: { path: { id } } })), {
    successMessage: c('deleted'),
  })
  const askToRemove = async ({ id, name }: Schemas['PasskeyView']) => {
    if (await confirmDialog(c('delete'), t('removePasskeyAsk', { name }), c('delete'))) remove.mutate(id)
  }
  const add = work && (
    <Button variant="default" size="xs" onClick={() => askForPasskey(hasPassword)}>
      {t('addPasskey')}
    </Button>
  )

  return (
    <Panel title={t('passkeys')} description={t(work ? 'passkeysAbout' : 'passkeysNeedDomain')} actions={add}>
      <Loaded query={passkeys}>
        {(list) =>
          list.length > 0 && (
            <Rows>
              {list.map((key) => (
                <Row
                  key={key.id}
                  label={key.name}
                  description={t(key.usedAt ? 'passkeyUsed' : 'passkeyAdded', {
                    when: format(key.usedAt ?? key.createdAt),
                  })}
                >
                  <Button variant="default" size="xs" onClick={() => askToRemove(key)}>
                    {c('delete')}
                  </Button>
                </Row>
              ))}
            </Rows>
          )
        }
      </Loaded>
    </Panel>
  )
}

export async function askForPasskey(hasPassword: boolean): Promise<void> {
  await openDialog(text('addPasskey'), (done) => <PasskeyForm hasPassword={hasPassword} done={done} />)
}

function PasskeyForm({ hasPassword, done }: { hasPassword: boolean; done(): void }): ReactNode {
  const t = useText()
  const c = useCommon()
  const form = useForm({
    initialValues: { name: describeClient(navigator.userAgent), password: '' },
    validate: { name: isNotEmpty(c('required')) },
  })
  const add = useSave(({ name, password }: typeof form.values) => addPasskey(name, password, showFieldError(form)), {
    after: () => done(),
  })
  return (
    <Form onSubmit={form.onSubmit((values) => add.mutate(values))}>
      <TextInput label={t('passkeyName')} maxLength={64} {...form.getInputProps('name')} />
      {hasPassword && (
        <PasswordField
          label={c('currentPassword')}
          autoComplete="current-password"
          data-autofocus
          {...form.getInputProps('password')}
        />
      )}
      {add.error && !(add.error instanceof ApiError) && <Alert color="danger">{add.error.message}</Alert>}
      <DialogButtons action={c('next')} busy={add.isPending} onCancel={done} />
    </Form>
  )
}
