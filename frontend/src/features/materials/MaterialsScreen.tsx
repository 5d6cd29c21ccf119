import { Anchor, Badge, Box, Group, Text } from '@mantine/core'
import { IconNotes } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Link, useSearchParams } from 'react-router'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useText as useDocumentText } from '@/components/documents/text'
import { useFormat } from '@/session/time'
import { Notice } from '@/ui/layout/Notice'
import { Page, Rows } from '@/ui/layout/Page'
import { Paged, SearchBox, useLinkedList } from '@/ui/lists/PagedList'
import { MeetingMaterials } from './MeetingMaterials'
import { useText } from './text'

/** Lists what meetings have left behind, or shows that of the one in the URL's `id`. */
export default function MaterialsScreen(): ReactNode {
  const id = Number(useSearchParams()[0].get('id'))
  return id ? <MeetingMaterials key={id} id={id} /> : <MaterialsList />
}

function MaterialsList(): ReactNode {
  const t = useText()
  const list = useLinkedList(['materials'], (query) =>
    callApi(api.GET('/materials/page', { params: { query } }), handledInline),
  )
  return (
    <Page title={t('materials')} description={t('about')}>
      <Group>
        <SearchBox list={list} label={t('search')} />
      </Group>
      <Paged list={list} empty={<Notice icon={IconNotes} title={t('nothingYet')} text={t('nothingYetAdvice')} />}>
        {(items) => (
          <Box p="md">
            <Rows>
              {items.map((item) => (
                <MaterialsRow key={item.id} item={item} />
              ))}
            </Rows>
          </Box>
        )}
      </Paged>
    </Page>
  )
}

function MaterialsRow({ item }: { item: Schemas['MaterialsSummary'] }): ReactNode {
  const t = useText()
  const d = useDocumentText()
  const format = useFormat()
  const contents = [item.hasNotes && d('notes'), item.hasBoard && d('board'), item.hasChat && d('chat')]
  return (
    <Group component="article" aria-label={item.topic} gap="xs" justify="space-between">
      <Box flex="1 1 12rem" miw={0}>
        <Anchor component={Link} to={`?id=${item.id}`} fw={500} size="sm" display="block" truncate>
          {item.topic}
        </Anchor>
        <Text size="xs" c="dimmed">
          {format(item.at)}
          {!item.held && ` · ${t('upcoming')}`}
        </Text>
      </Box>
      <Group gap={6}>
        {contents.map(
          (label) =>
            label && (
              <Badge key={label} color="gray">
                {label}
              </Badge>
            ),
        )}
      </Group>
    </Group>
  )
}
