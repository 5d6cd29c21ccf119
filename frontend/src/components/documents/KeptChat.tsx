import { Box, Group, Stack, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { api, asFile, callApi, download, handledInline } from '@/api/client'
import { useFormat, useZone } from '@/session/time'
import { ExportButton } from '@/ui/lists/ExportButton'
import { Paged, useList } from '@/ui/lists/PagedList'
import { UserAvatar } from '@/ui/UserAvatar'

export function KeptChat({ id, confidential }: { id: number; confidential?: boolean }): ReactNode {
  const format = useFormat()
  const timezone = useZone()
  const list = useList(['keptChat', id], (query) =>
    callApi(api.GET('/materials/{id}/chat', { params: { path: { id }, query } }), handledInline),
  )
  const save = () =>
    download(api.GET('/materials/{id}/chat/export', { ...asFile, params: { path: { id }, query: { timezone } } }))
  return (
    <Stack gap="sm">
      {!confidential && <ExportButton save={save} ml="auto" />}
      <Paged list={list}>
        {(lines) => (
          <Stack p="md" gap="sm">
            {[...lines.entries()].map(([i, { at, name, text }]) => (
              <Group key={i} gap="xs" align="flex-start" wrap="nowrap">
                <UserAvatar name={name} size={30} />
                <Box flex={1} miw={0}>
                  <Text size="xs" c="dimmed">
                    {name} · {format(at, 'time')}
                  </Text>
                  <Text size="sm" style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
                    {text}
                  </Text>
                </Box>
              </Group>
            ))}
          </Stack>
        )}
      </Paged>
    </Stack>
  )
}
