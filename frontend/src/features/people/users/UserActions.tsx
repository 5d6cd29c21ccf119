import { Button, Group, Menu } from '@mantine/core'
import type { ReactNode } from 'react'
import { api, asMultipart, callApi } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useCommon } from '@/i18n/common'
import { isAdmin, useMe } from '@/session/me'
import { Permitted } from '@/session/Permitted'
import { serverHas, useSite } from '@/session/site'
import { useSave } from '@/session/useSave'
import { confirmDialog, openDialog } from '@/ui/dialogs/dialogs'
import { RowMenu } from '@/ui/lists/RowMenu'
import { ExportDataItem } from '../privacy/ExportDataItem'
import { mayLift, rolesBelow, type User } from '../roles'
import { useText } from '../text'
import { TransferMeetingsItem } from '../transfer/TransferMeetingsItem'
import { Identities } from './Identities'
import { UserForm } from './UserForm'
import { DeleteForm, HandOverForm, ResetPasswordForm } from './userDialogs'

export function UserActions({ user, onDeleted }: { user: User; onDeleted(): void }): ReactNode {
  const t = useText()
  const c = useCommon()
  const me = useMe()
  const site = useSite()
  const { userId, displayName: name, groupId, groupName } = user
  const change = useSave((fields: Partial<Schemas['UserEdit']>) =>
    callApi(api.POST('/users/edit', { ...asMultipart, body: { ...fields, userId } })),
  )
  const unlock = useSave(() => callApi(api.POST('/users/{id}/unlock', { params: { path: { id: userId } } })))
  const [manages, isOwner] = [rolesBelow(me).includes(user.role), me.roles.includes('0')]
  if (!manages && !isOwner) return null

  const disabledFromAbove = !mayLift(me, user.disabledBy)
  const edit = () =>
    openDialog(
      t('editUser'),
      (done) => <UserForm user={user} group={groupId ? { id: groupId, name: groupName } : null} done={done} />,
      'lg',
    )
  const remove = async () => {
    if (await openDialog<true>(t('deleteUsers'), (done) => <DeleteForm users={[user]} done={done} />)) onDeleted()
  }
  const confirmed = (action: 'disable' | 'removeFactor', fields: Partial<Schemas['UserEdit']>) => async () => {
    if (await confirmDialog(t(action), t(`about_${action}`, { name }), t(action))) change.mutate(fields)
  }
  return (
    <Group gap={4} wrap="nowrap">
      <Permitted anyOf={['sys:user:edit']}>
        <Button variant="subtle" size="compact-sm" onClick={edit}>
          {c('edit')}
        </Button>
      </Permitted>
      {manages && (
        <RowMenu name={name}>
          {user.locked && <Menu.Item onClick={() => unlock.mutate()}>{t('unlock')}</Menu.Item>}
          {!(user.directoryName && site.directory) && (
            <Permitted anyOf={['sys:user:password:reset']}>
              <Menu.Item
                onClick={() => openDialog(t('resetPassword'), (done) => <ResetPasswordForm user={user} done={done} />)}
              >
                {t('resetPassword')}
              </Menu.Item>
            </Permitted>
          )}
          {isAdmin(me) && serverHas('identities') && (
            <Menu.Item onClick={() => openDialog(t('identities'), () => <Identities user={user} />)}>
              {t('identities')}
            </Menu.Item>
          )}
          {user.secondFactor && (
            <Menu.Item onClick={confirmed('removeFactor', { removeSecondFactor: true })}>{t('removeFactor')}</Menu.Item>
          )}
          {user.disabled ? (
            <Menu.Item disabled={disabledFromAbove} onClick={() => change.mutate({ disabled: false })}>
              {t(disabledFromAbove ? 'disabledAbove' : 'enable')}
            </Menu.Item>
          ) : (
            <Menu.Item onClick={confirmed('disable', { disabled: true })}>{t('disable')}</Menu.Item>
          )}
          {user.disabled && <TransferMeetingsItem user={user} />}
          {serverHas('security') && <ExportDataItem id={userId} />}
          {isOwner && (
            <Menu.Item onClick={() => openDialog(t('handOver'), (done) => <HandOverForm user={user} done={done} />)}>
              {t('handOver')}
            </Menu.Item>
          )}
          <Permitted anyOf={['sys:user:delete']}>
            <Menu.Item color="danger" disabled={disabledFromAbove} onClick={remove}>
              {c('delete')}
            </Menu.Item>
          </Permitted>
        </RowMenu>
      )}
    </Group>
  )
}
