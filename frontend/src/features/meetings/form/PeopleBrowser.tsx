import { Box, Button, Checkbox, Flex, Group, Stack } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import { type Department, DepartmentTree } from '@/components/people/DepartmentTree'
import { Paged, useList } from '@/ui/lists/PagedList'
import { PersonLabel } from '@/ui/UserAvatar'
import { useText } from '../text'
import { contactOption, departmentOption, type PersonOption } from './personOptions'

interface Props {
  picked: PersonOption[]
  /** Also offers whole departments. */
  anyone: boolean
  hostId: number
  done(picked: PersonOption[]): void
}

/** Picks people by walking through the departments. */
export function PeopleBrowser({ picked: before, anyone, hostId, done }: Props): ReactNode {
  const t = useText()
  const [picked, setPicked] = useState(before)
  const [department, setDepartment] = useState<Department>()
  const departmentId = department?.id
  const list = useList(['contacts', { departmentId }], (paging) =>
    callApi(api.GET('/contacts/page', { params: { query: { ...paging, departmentId } } }), handledInline),
  )
  const checkbox = (option: PersonOption, label: ReactNode, disabled = false) => {
    const others = picked.filter(({ value }) => value !== option.value)
    const checked = others.length < picked.length
    return (
      <Checkbox
        key={option.value}
        {...{ label, checked, disabled }}
        styles={{ body: { alignItems: 'center' } }}
        onChange={() => setPicked(checked ? others : [...others, option])}
      />
    )
  }
  return (
    <Stack>
      <Flex gap="md" direction={{ base: 'column', xs: 'row' }}>
        <Box w={{ xs: 240 }} flex="none">
          <DepartmentTree maxHeight="50dvh" selected={departmentId} onSelect={setDepartment} />
        </Box>
        <Stack flex={1} miw={0} gap="sm">
          {anyone &&
            department &&
            checkbox(
              departmentOption({ id: department.id, name: department.path }),
              t('wholeDepartment', { name: department.name }),
            )}
          <Paged list={list}>
            {(contacts) => (
              <Stack p="sm" gap="xs">
                {contacts.map((contact) =>
                  checkbox(
                    contactOption(contact),
                    <PersonLabel name={contact.displayName} path={contact.avatar} detail={contact.jobTitle} />,
                    contact.userId === hostId,
                  ),
                )}
              </Stack>
            )}
          </Paged>
        </Stack>
      </Flex>
      <Group justify="flex-end" pos="sticky" bottom={0} py="sm" mb="-sm" bg="var(--mantine-color-body)">
        <Button onClick={() => done(picked)}>{t('pickedCount', { count: picked.length })}</Button>
      </Group>
    </Stack>
  )
}
