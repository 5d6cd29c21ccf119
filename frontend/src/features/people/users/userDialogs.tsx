import { Alert, Checkbox, Text } from '@mantine/core'
import { useForm } from '@mantine/form'
import { type ReactNode, useState } from 'react'
import { api, asMultipart, callApi } from '@/api/client'
import { GroupSelect, type Option, SearchSelect } from '@/components/people/SearchSelect'
import { useText as usePeopleText } from '@/components/people/text'
import { useCommon } from '@/i18n/common'
import { formatList } from '@/i18n/language'
import { usePasswordRule } from '@/session/NewPasswordFields'
import { serverHas } from '@/session/site'
import { useSave } from '@/session/useSave'
import { DialogButtons } from '@/ui/dialogs/DialogButtons'
import { alertDialog } from '@/ui/dialogs/dialogs'
import { Form } from '@/ui/forms/Form'
import { PasswordField } from '@/ui/forms/PasswordField'
import { showFieldError } from '@/ui/forms/showFieldError'
import { useText as usePrivacyText } from '../privacy/text'
import type { User } from '../roles'
import { searchActiveUsers } from '../searchUsers'
import { text, useText } from '../text'
import { GroupMoves } from './GroupMoves'

interface UserProps {
  user: User
  done(): void
}

interface UsersProps {
  users: User[]
  done(changed?: true): void
}

const ids = (users: User[]) => users.map(({ userId }) => userId).join()

function names(users: User[]): string {
  const first = formatList(users.slice(0, 3).map(({ displayName }) => displayName))
  return users.length > 3 ? text('andOthers', { names: first, total: users.length }) : first
}

export function ResetPasswordForm({ user, done }: UserProps): ReactNode {
  const t = useText()
  const c = useCommon()
  const form = useForm({ initialValues: { password: '', mustChangePassword: true } })
  const save = useSave(
    (body: typeof form.values) =>
      callApi(api.PATCH('/users/{id}/password', { params: { path: { id: user.userId } }, body }), showFieldError(form)),
    { after: done },
  )
  return (
    <Form onSubmit={form.onSubmit((values) => save.mutate(values))}>
      <Text size="sm">{t('resetAbout', { name: user.displayName })}</Text>
      <PasswordField
        label={c('newPassword')}
        description={usePasswordRule()}
        autoComplete="new-password"
        data-autofocus
        {...form.getInputProps('password')}
      />
      <Checkbox label={t('mustChange')} {...form.getInputProps('mustChangePassword', { type: 'checkbox' })} />
      <DialogButtons busy={save.isPending} onCancel={done} />
    </Form>
  )
}

export function HandOverForm({ user, done }: UserProps): ReactNode {
  const t = useText()
  const c = useCommon()
  const form = useForm({ initialValues: { password: '' } })
  const save = useSave(
    (body: typeof form.values) =>
      callApi(api.POST('/users/{id}/makeOwner', { params: { path: { id: user.userId } }, body }), showFieldError(form)),
    { after: () => location.reload() },
  )
  return (
    <Form onSubmit={form.onSubmit((values) => save.mutate(values))}>
      <Text size="sm">{t('handOverAbout', { name: user.displayName })}</Text>
      <PasswordField
        label={c('currentPassword')}
        autoComplete="current-password"
        data-autofocus
        {...form.getInputProps('password')}
      />
      <DialogButtons action={t('handOver')} danger busy={save.isPending} onCancel={done} />
    </Form>
  )
}

export function MoveForm({ users, done }: UsersProps): ReactNode {
  const t = useText()
  const p = usePeopleText()
  const [group, setGroup] = useState<Option | null>(null)
  const [out, setOut] = useState(false)
  const [tried, setTried] = useState(false)
  const c = useCommon()
  const save = useSave(
    () =>
      callApi(
        api.POST('/users/changeGroup', {
          ...asMultipart,
          body: { ids: ids(users), groupId: out ? 0 : (group?.id ?? 0) },
        }),
      ),
    {
      after: () => done(true),
    },
  )
  const target = out ? { id: 0, name: '' } : group
  const moves = users
    .filter(({ groupId }) => target && groupId !== target.id)
    .map(({ userId, displayName, email, phone, groupName, role }) => ({
      userId,
      name: email || phone ? `${displayName} (${email || phone})` : displayName,
      from: groupName,
      to: target?.name ?? '',
      admin: role === '10' && !out,
    }))
  const admins = users.filter(({ role }) => role === '10')
  return (
    <Form onSubmit={() => (group || out ? save.mutate() : setTried(true))}>
      <Text size="sm">{t('moveAbout', { names: names(users) })}</Text>
      <GroupSelect
        label={p('group')}
        placeholder=""
        disabled={out}
        error={tried && !group && !out && c('required')}
        value={group}
        onChange={setGroup}
      />
      <Checkbox
        label={t('leaveGroup')}
        checked={out}
        error={out && admins.length > 0 && t('adminsStay', { names: names(admins) })}
        onChange={() => setOut(!out)}
      />
      <GroupMoves moves={moves} />
      <DialogButtons busy={save.isPending} onCancel={done} />
    </Form>
  )
}

export function DeleteForm({ users, done }: UsersProps): ReactNode {
  const t = useText()
  const c = useCommon()
  const p = usePrivacyText()
  const [erase, setErase] = useState(false)
  const [newHost, setNewHost] = useState<Option | null>(null)
  const colleagues = async (keywords: string) =>
    (await searchActiveUsers(keywords)).filter(({ id }) => !users.some(({ userId }) => userId === id))
  const remove = useSave(
    () =>
      callApi(
        api.POST('/users/delete', {
          ...asMultipart,
          body: { ids: ids(users), transferTo: newHost?.id, erase: erase || undefined },
        }),
      ),
    {
      successMessage: c('deleted'),
      after: ({ held }) => {
        done(true)
        if (held) void alertDialog(p('heldTitle'), p('held', { count: held }))
      },
    },
  )
  return (
    <Form onSubmit={() => remove.mutate()}>
      <Text size="sm">{t('deleteAbout', { names: names(users) })}</Text>
      <SearchSelect
        name={`heirs of ${ids(users)}`}
        search={colleagues}
        label={t('transferTo')}
        placeholder={t('cancelMeetings')}
        value={newHost}
        onChange={setNewHost}
      />
      {serverHas('security') && (
        <Checkbox label={p('erase')} description={p('eraseAbout')} checked={erase} onChange={() => setErase(!erase)} />
      )}
      {erase && <Alert color="orange">{p('eraseKeeps')}</Alert>}
      <DialogButtons action={erase ? p('eraseAction') : c('delete')} danger busy={remove.isPending} onCancel={done} />
    </Form>
  )
}
