import { Button, NativeSelect, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useCommon } from '@/i18n/common'
import { useMe } from '@/session/me'
import { permits } from '@/session/Permitted'
import { serverHas } from '@/session/site'
import { useFormat } from '@/session/time'
import { useSave } from '@/session/useSave'
import { DialogButtons } from '@/ui/dialogs/DialogButtons'
import { confirmDialog, openDialog } from '@/ui/dialogs/dialogs'
import { showSecret } from '@/ui/dialogs/showSecret'
import { Form } from '@/ui/forms/Form'
import { PasswordField } from '@/ui/forms/PasswordField'
import { showFieldError } from '@/ui/forms/showFieldError'
import { Loaded } from '@/ui/layout/Loaded'
import { Panel, Row, Rows } from '@/ui/layout/Page'
import { useText } from './text'

type Token = Schemas['ApiToken']
type Scope = NonNullable<Token['scope']> | 'all'

export function Tokens({ hasPassword }: { hasPassword: boolean }): ReactNode {
  const t = useText()
  const format = useFormat()
  const tokens = useQuery({ queryKey: ['tokens'], queryFn: () => callApi(api.GET('/profile/tokens'), handledInline) })
  const revoke = useSave((id: number) => callApi(api.DELETE('/profile/tokens/{id}', { params: { path: { id } } })), {
    successMessage: t('tokenRevoked'),
  })
  const make = async () => {
    const made = await openDialog<Token>(t('makeToken'), (done) => <TokenForm hasPassword={hasPassword} done={done} />)
    if (made?.token) await showSecret(made.name, t('tokenUse'), made.token)
  }
  const askToRevoke = async ({ id, name }: Token) => {
    if (await confirmDialog(t('revoke'), t('revokeAsk', { name }), t('revoke'))) revoke.mutate(id)
  }
  const add = (
    <Button variant="default" size="xs" onClick={make}>
      {t('makeToken')}
    </Button>
  )
  return (
    <Panel title={t('tokens')} description={t('tokensAbout')} actions={add}>
      <Loaded query={tokens}>
        {(list) =>
          list.length > 0 && (
            <Rows>
              {list.map((token) => (
                <Row
                  key={token.id}
                  label={token.name}
                  description={`${t(`scope_${token.scope ?? 'all'}`)} · ${
                    token.expiresAt ? t('tokenExpires', { when: format(token.expiresAt) }) : t('neverExpires')
                  }`}
                >
                  <Button variant="default" size="xs" onClick={() => askToRevoke(token)}>
                    {t('revoke')}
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

function TokenForm({ hasPassword, done }: { hasPassword: boolean; done(token?: Token): void }): ReactNode {
  const t = useText()
  const c = useCommon()
  const form = useForm({ initialValues: { name: '', days: '365', scope: 'all' as Scope, password: '' } })
  const make = useSave(
    ({ days, scope, ...rest }: typeof form.values) =>
      callApi(
        api.POST('/profile/tokens', {
          body: { ...rest, days: Number(days), scope: scope === 'all' ? undefined : scope },
        }),
        showFieldError(form),
      ),
    { after: done, successMessage: '' },
  )
  const provisions = permits(useMe(), ['sys:user:add'])
  const scopes: Scope[] = provisions ? ['all', 'read', 'meetings', 'provisioning'] : ['all', 'read', 'meetings']
  const lives = [30, 90, 365].map((count) => ({ value: `${count}`, label: t('tokenDays', { count }) }))
  return (
    <Form onSubmit={form.onSubmit((values) => make.mutate(values))}>
      <TextInput
        label={t('tokenName')}
        placeholder={t('tokenExample')}
        data-autofocus
        {...form.getInputProps('name')}
      />
      <NativeSelect
        label={t('tokenLife')}
        data={[...lives, { value: '0', label: t('neverExpires') }]}
        {...form.getInputProps('days')}
      />
      {serverHas('security') && (
        <NativeSelect
          label={t('scope')}
          data={scopes.map((value) => ({ value, label: t(`scope_${value}`) }))}
          {...form.getInputProps('scope')}
        />
      )}
      {hasPassword && (
        <PasswordField
          label={c('currentPassword')}
          autoComplete="current-password"
          {...form.getInputProps('password')}
        />
      )}
      <DialogButtons action={c('ok')} busy={make.isPending} onCancel={done} />
    </Form>
  )
}
