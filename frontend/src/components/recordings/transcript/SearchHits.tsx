import { Badge, Box, Group, Text, UnstyledButton } from '@mantine/core'
import type { ReactNode } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import { openViewer } from '@/components/recordings/Viewer'
import { useFormat } from '@/session/time'
import { formatDuration } from '@/ui/format'
import { Marked } from '@/ui/lists/Marked'
import { Paged, useList } from '@/ui/lists/PagedList'
import { UserAvatar } from '@/ui/UserAvatar'
import classes from './Transcript.module.css'
import { useText } from './text'

/** Lists the lines that have the keywords, in all the transcripts that the user may read. Each opens at its moment. */
export function SearchHits({ keywords }: { keywords: string }): ReactNode {
  const t = useText()
  const format = useFormat()
  const list = useList(['transcriptHits', keywords], (paging) =>
    callApi(api.GET('/transcripts/search', { params: { query: { ...paging, keywords } } }), handledInline),
  )
  return (
    <Paged list={list}>
      {(hits) => (
        <Box component="section" p="xs" aria-label={t('searchHits')}>
          {hits.map(({ id, recordingId, inVideo, topic, at, position, name, text }) => (
            <UnstyledButton
              key={id}
              className={classes.line}
              w="100%"
              p="xs"
              onClick={() => openViewer(recordingId, Date.parse(at))}
            >
              <Group gap="sm" align="flex-start" wrap="nowrap" w="100%">
                <UserAvatar name={name} size={32} />
                <Box flex={1} miw={0} fz="sm">
                  <Marked text={text} keywords={keywords} />
                  <Text size="xs" c="dimmed">
                    {[name, topic, format(at)].filter(Boolean).join(' · ')}
                  </Text>
                </Box>
                {inVideo && (
                  <Badge flex="none">
                    {t('inVideo')} {formatDuration(position)}
                  </Badge>
                )}
              </Group>
            </UnstyledButton>
          ))}
        </Box>
      )}
    </Paged>
  )
}
