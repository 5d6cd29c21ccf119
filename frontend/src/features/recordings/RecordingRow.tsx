import { Center, Group, Stack, Text, UnstyledButton } from '@mantine/core'
import { IconFileText, IconMovie } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useText } from '@/components/recordings/text'
import { useFormat } from '@/session/time'
import { formatDuration, formatFileSize } from '@/ui/format'

interface Props {
  recording: { topic: string; startedAt: string; seconds: number; size: number; kind?: 'transcript' }
  preview?: ReactNode
  facts?: (string | false | undefined)[]
  status?: ReactNode
  onPlay?(): void
  /** The row's actions. */
  children: ReactNode
}

export const fillParent = { position: 'absolute', inset: 0, width: '100%', height: '100%', objectFit: 'cover' } as const

export function RecordingRow({ recording, preview, facts = [], status, onPlay, children }: Props): ReactNode {
  const t = useText()
  const format = useFormat()
  const { topic, startedAt, seconds, size, kind } = recording
  const Glyph = kind ? IconFileText : IconMovie
  return (
    <Group component="article" aria-label={topic} gap="sm">
      <UnstyledButton
        flex="none"
        aria-label={t(kind ? 'readOne' : 'playOne', { topic })}
        disabled={!onPlay}
        onClick={onPlay}
        style={{ cursor: onPlay ? 'pointer' : 'default' }}
      >
        <Center
          pos="relative"
          w={{ base: 88, xs: 136 }}
          bg="var(--canvas)"
          c="dimmed"
          bdrs="md"
          style={{ aspectRatio: '16 / 9', overflow: 'hidden' }}
        >
          <Glyph size={24} stroke={1.5} />
          {preview}
          {onPlay && (
            <Text pos="absolute" right={4} bottom={4} px={4} size="xs" c="white" bg="rgb(10 10 14 / 0.8)" bdrs="xs">
              {formatDuration(seconds)}
            </Text>
          )}
        </Center>
      </UnstyledButton>
      <Stack gap={2} flex="1 1 8rem" miw={0}>
        <Text fw={500} size="sm" truncate onClick={onPlay} style={{ cursor: onPlay && 'pointer' }}>
          {topic}
        </Text>
        <Text size="xs" c="dimmed">
          {[format(startedAt), size > 0 && formatFileSize(size), ...facts].filter(Boolean).join(' · ')}
        </Text>
        {status}
      </Stack>
      <Group gap="sm" wrap="nowrap" ml="auto">
        {children}
      </Group>
    </Group>
  )
}
