import { ActionIcon, Button, Group, Stack, Textarea, TextInput, Title } from '@mantine/core'
import { IconPlus, IconTrash } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { api, callApi } from '@/api/client'
import type { Schemas } from '@/api/types'
import { queryClient } from '@/session/queryClient'
import { useSave } from '@/session/useSave'
import { DialogButtons } from '@/ui/dialogs/DialogButtons'
import { Form } from '@/ui/forms/Form'
import type { Minutes } from './queries'
import { useText } from './text'

export const sections = ['summary', 'decision', 'action'] as const

const [maxItems, maxText, maxOwner] = [200, 1000, 64]

type Row = Schemas['MinutesItem'] & { key: number }

/** Edits a draft of the minutes. An item keeps its link to the transcript, and one that is left empty is dropped. */
export function MinutesForm({ id, minutes, done }: { id: number; minutes: Minutes; done(): void }): ReactNode {
  const t = useText()
  const [rows, setRows] = useState<Row[]>(() => minutes.items.map((item, key) => ({ ...item, key })))
  const save = useSave(
    () => {
      const items = rows.filter(({ text }) => text.trim()).map(({ key, ...item }) => item)
      return callApi(
        api.PUT('/transcripts/{id}/minutes', { params: { path: { id } }, body: { revision: minutes.revision, items } }),
      )
    },
    { after: () => done() },
  )
  // After a conflict with another tab, the next edit must begin from the newer draft.
  const submit = () =>
    save.mutate(undefined, { onError: () => queryClient.invalidateQueries({ queryKey: ['minutes'] }) })
  const change = (row: Row, to: Partial<Row>) =>
    setRows(rows.map((other) => (other === row ? { ...row, ...to } : other)))
  const add = (kind: Row['kind']) => setRows([...rows, { kind, text: '', key: (rows.at(-1)?.key ?? 0) + 1 }])
  return (
    <Form onSubmit={submit}>
      {sections.map((section) => (
        <Stack key={section} gap="xs">
          <Title order={3} fz="sm">
            {t(`section_${section}`)}
          </Title>
          {rows
            .filter(({ kind }) => kind === section)
            .map((row) => (
              <Group key={row.key} gap="xs" align="flex-start" wrap="nowrap">
                {section === 'action' && (
                  <TextInput
                    w="22%"
                    miw={84}
                    maxLength={maxOwner}
                    aria-label={t('owner')}
                    placeholder={t('owner')}
                    value={row.owner ?? ''}
                    onChange={(event) => change(row, { owner: event.currentTarget.value })}
                  />
                )}
                <Textarea
                  flex={1}
                  autosize
                  maxLength={maxText}
                  aria-label={t(`section_${section}`)}
                  value={row.text}
                  onChange={(event) => change(row, { text: event.currentTarget.value })}
                />
                <ActionIcon
                  variant="subtle"
                  color="gray"
                  mt={4}
                  aria-label={t('removeItem')}
                  onClick={() => setRows(rows.filter((other) => other !== row))}
                >
                  <IconTrash size={16} />
                </ActionIcon>
              </Group>
            ))}
          <Button
            variant="subtle"
            size="compact-sm"
            mr="auto"
            disabled={rows.length >= maxItems}
            leftSection={<IconPlus size={14} />}
            aria-label={t('addTo', { section: t(`section_${section}`) })}
            onClick={() => add(section)}
          >
            {t('add')}
          </Button>
        </Stack>
      ))}
      <DialogButtons busy={save.isPending} onCancel={done} />
    </Form>
  )
}
