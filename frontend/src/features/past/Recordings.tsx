import { Group, Paper, SimpleGrid, Text, ThemeIcon, UnstyledButton } from '@mantine/core'
import { type Icon, IconFileText, IconListCheck, IconPlayerPlay } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Schemas } from '@/api/types'
import { openViewer } from '@/components/recordings/Viewer'
import { useFormat } from '@/session/time'
import { formatDuration } from '@/ui/format'
import { useText } from './text'

/** A card for each video, for the transcript and for the minutes. */
export function Recordings({ page }: { page: Schemas['PastPage'] }): ReactNode {
  const t = useText()
  const format = useFormat()
  const transcript = page.recordings.find(({ kind }) => kind)
  const videos = page.recordings.filter(({ kind }) => !kind)
  return (
    <SimpleGrid cols={{ base: 1, xs: 2, md: 3 }} spacing="sm">
      {[...videos, ...(transcript ? [transcript] : [])].map(({ id, kind, status, startedAt, seconds }) => (
        <Card
          key={id}
          icon={kind ? IconFileText : IconPlayerPlay}
          title={t(kind ?? 'video')}
          detail={`${format(startedAt, 'time')} · ${status === 'ready' ? formatDuration(seconds) : t(`status_${status}`)}`}
          open={status === 'ready' ? () => openViewer(id) : undefined}
        />
      ))}
      {transcript && page.hasMinutes && (
        <Card
          icon={IconListCheck}
          title={t('minutes')}
          detail={t('fromTranscript')}
          open={() => openViewer(transcript.id, undefined, 'minutes')}
        />
      )}
    </SimpleGrid>
  )
}

interface CardProps {
  icon: Icon
  title: string
  detail: string
  open?(): Promise<void>
}

function Card({ icon: Glyph, title, detail, open }: CardProps): ReactNode {
  const click = () => open?.().catch(() => {}) // The error has been shown.
  return (
    <UnstyledButton disabled={!open} onClick={click} bdrs="md" style={{ cursor: open ? 'pointer' : 'default' }}>
      <Paper withBorder p="md">
        <Group gap="sm" wrap="nowrap">
          <ThemeIcon variant="light" size={40} radius="md" color={open ? undefined : 'gray'}>
            <Glyph size={22} stroke={1.6} />
          </ThemeIcon>
          <div>
            <Text size="sm" fw={500}>
              {title}
            </Text>
            <Text size="xs" c="dimmed">
              {detail}
            </Text>
          </div>
        </Group>
      </Paper>
    </UnstyledButton>
  )
}
