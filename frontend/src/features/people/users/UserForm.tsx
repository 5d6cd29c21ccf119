import { Checkbox, Select, SimpleGrid, Text, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { type ReactNode, useState } from 'react'
import { api, callApi } from '@/api/client'
import { DepartmentsField } from '@/components/people/DepartmentInputs'
import { type UserType, userTypes } from '@/components/people/LicenceUsage'
import { GroupSelect, type Option } from '@/components/people/SearchSelect'
import { useText as usePeopleText } from '@/components/people/text'
import { useCommon } from '@/i18n/common'
import { loadMe, useMe } from '@/session/me'
import { usePasswordRule } from '@/session/NewPasswordFields'
import { serverHas } from '@/session/site'
import { useSave } from '@/session/useSave'
import { DialogButtons } from '@/ui/dialogs/DialogButtons'
import { changedFields } from '@/ui/forms/changedFields'
import { DayInput } from '@/ui/forms/DateInputs'
import { Form } from '@/ui/forms/Form'
import { PasswordField } from '@/ui/forms/PasswordField'
import { showFieldError } from '@/ui/forms/showFieldError'
import { type Role, rolesBelow, seesAllGroups, type User } from '../roles'
import { useText } from '../text'

interface Props {
  /** The user to edit. Without it, the form adds one. */
  user?: User
  group: Option | null
  done(): void
}

export function UserForm({ user, group: startGroup, done }: Props): ReactNode {
  const t = useText()
  const c = useCommon()
  const p = usePeopleText()
  const me = useMe()
  const passwordRule = usePasswordRule()
  const [group, setGroup] = useState(startGroup)
  const [departments, setDepartments] = useState(user?.departments ?? [])
  const hasJobs = serverHas('departments')
  const { displayName = '', email = '', phone = '', userType = 1, role = '2', expireTime = '' } = user ?? {}
  const form = useForm({
    initialValues: {
      displayName,
      email,
      phone,
      userType: String(userType),
      role: role as Role,
      expireTime,
      ...(hasJobs && { jobTitle: user?.jobTitle ?? '', employeeNumber: user?.employeeNumber ?? '' }),
      password: '',
      mustChangePassword: true,
    },
    validate: {
      displayName: isNotEmpty(c('required')),
      email: (email, { phone }) => (email || phone || user?.directoryName || user?.login ? null : t('addressRule')),
    },
  })
  const fieldsOf = ({ password: _, mustChangePassword: __, ...values }: typeof form.values, group: Option | null) => ({
    ...values,
    userType: Number(values.userType) as UserType,
    groupId: group?.id ?? 0,
    departmentIds: hasJobs ? departments.map(({ id }) => id) : undefined,
  })
  const [opened] = useState(() => fieldsOf(form.values, startGroup))
  const fixed = (field: string) => user?.directoryFields.includes(field)
  const save = useSave(
    (values: typeof form.values) => {
      const fields = fieldsOf(values, group)
      const { password, mustChangePassword } = values
      const request = user
        ? api.POST('/users/edit', { body: { ...changedFields(opened, fields), userId: user.userId } })
        : api.POST('/users/add', { body: { ...fields, password, mustChangePassword } })
      return callApi(request, showFieldError(form))
    },
    { after: () => Promise.all([done(), user?.userId === me.userId && loadMe()]) },
  )
  const grantable: Role[] = role === '0' ? ['0'] : rolesBelow(me)
  return (
    <Form onSubmit={form.onSubmit((values) => save.mutate(values))}>
      <TextInput
        label={c('name')}
        data-autofocus
        disabled={fixed('displayName')}
        {...form.getInputProps('displayName')}
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <TextInput label={c('email')} autoComplete="off" disabled={fixed('email')} {...form.getInputProps('email')} />
        <TextInput label={c('phone')} autoComplete="off" disabled={fixed('phone')} {...form.getInputProps('phone')} />
        <Select
          label={t('type')}
          data={userTypes.map((type) => ({ value: String(type), label: p(`type_${type}`) }))}
          {...form.getInputProps('userType')}
        />
        <DayInput label={t('expires')} placeholder={t('never')} {...form.getInputProps('expireTime')} />
        <Select
          label={t('role')}
          data={grantable.map((value) => ({ value, label: p(`role_${value}`) }))}
          {...form.getInputProps('role')}
        />
        {seesAllGroups(me) && (
          <GroupSelect
            label={p('group')}
            data-path="groupId"
            disabled={fixed('groupId') && form.values.role !== '10'}
            error={form.errors.groupId}
            value={group}
            onChange={(to) => {
              if (to?.id !== group?.id) setDepartments([])
              setGroup(to)
            }}
          />
        )}
        {hasJobs &&
          (['jobTitle', 'employeeNumber'] as const).map((name) => (
            <TextInput
              key={name}
              label={t(name)}
              autoComplete="off"
              disabled={fixed(name)}
              {...form.getInputProps(name)}
            />
          ))}
      </SimpleGrid>
      <DepartmentsField
        label={p('department')}
        disabled={fixed('departmentIds')}
        error={form.errors.departmentIds}
        groupId={group?.id ?? 0}
        value={departments}
        onChange={setDepartments}
      />
      {user && user.directoryFields.length > 0 && (
        <Text size="xs" c="dimmed">
          {t('fromDirectory')}
        </Text>
      )}
      {!user && (
        <>
          <PasswordField
            label={t('firstPassword')}
            description={passwordRule}
            autoComplete="new-password"
            {...form.getInputProps('password')}
          />
          <Checkbox label={t('mustChange')} {...form.getInputProps('mustChangePassword', { type: 'checkbox' })} />
        </>
      )}
      <DialogButtons busy={save.isPending} onCancel={done} />
    </Form>
  )
}
