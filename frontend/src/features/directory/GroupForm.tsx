import { Checkbox, NumberInput, SimpleGrid, Text, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import type { ReactNode } from 'react'
import { api, call } from '@/api/client'
import { unlimited, userTypes } from '@/people/Seats'
import { useText as usePeopleText } from '@/people/text'
import { useChange } from '@/session/change'
import { useMe } from '@/session/me'
import { Form } from '@/ui/Form'
import { underField } from '@/ui/forms'
import { seesAllGroups } from './roles'
import { useText } from './text'
import type { Group } from './WithGroup'

interface Props {
  /** Without one, the form adds. */
  group?: Group
  after?(): void
  /** The buttons. */
  children(busy: boolean): ReactNode
}

export function GroupForm({ group, after, children }: Props): ReactNode {
  const t = useText()
  const p = usePeopleText()
  const maySetSeats = seesAllGroups(useMe())
  const limits = userTypes
    .map((_, i) => group?.seats[i]?.limit ?? unlimited)
    .map((limit): number | string => (limit === unlimited ? '' : limit))
  const form = useForm({ initialValues: { name: group?.name ?? '', hidden: group?.hidden ?? false, limits } })
  const save = useChange(
    ({ limits, ...fields }: typeof form.values) => {
      const body = {
        ...fields,
        seats: userTypes.map((userType, i) => ({ userType, limit: limits[i] === '' ? unlimited : Number(limits[i]) })),
      }
      return call(
        group ? api.PATCH('/groups/{id}', { params: { path: group }, body }) : api.POST('/groups', { body }),
        underField(form),
      )
    },
    { after },
  )
  return (
    <Form onSubmit={form.onSubmit((values) => save.mutate(values))}>
      <TextInput label={t('groupName')} data-autofocus {...form.getInputProps('name')} />
      <SimpleGrid cols={{ base: 1, xs: 3 }}>
        {userTypes.map((type, i) => (
          <NumberInput
            key={type}
            label={t('seatsOf', { type: p(`type_${type}`) })}
            placeholder={p('unlimited')}
            allowNegative={false}
            allowDecimal={false}
            disabled={!maySetSeats}
            {...form.getInputProps(`limits.${i}`)}
          />
        ))}
      </SimpleGrid>
      {!maySetSeats && (
        <Text size="xs" c="dimmed">
          {t('seatsByAdmin')}
        </Text>
      )}
      <Checkbox
        label={t('hidden')}
        description={t('hiddenAbout')}
        {...form.getInputProps('hidden', { type: 'checkbox' })}
      />
      {children(save.isPending)}
    </Form>
  )
}
