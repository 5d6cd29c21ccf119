import { Badge, Group, Paper, Progress, SimpleGrid, Stack, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Schemas } from '@/api/types'
import { useFormat } from '@/session/time'
import { Panel, Rows } from '@/ui/layout/Page'
import { useText } from './text'

type Page = Schemas['PastPage']

const wrapped = { whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' } as const

export function Polls({ polls }: Pick<Page, 'polls'>): ReactNode {
  const t = useText()
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} style={wrapped}>
      {polls.map(({ id, title, question, options, counts, voters, anonymous, correct }) => (
        <Panel
          key={id}
          title={question}
          description={[title, t('voters', { count: voters }), anonymous && t('anonymous')].filter(Boolean).join(' · ')}
        >
          {options.map((option, i) => {
            const share = voters && Math.round((100 * (counts[i] ?? 0)) / voters)
            return (
              <Stack key={option} gap={4}>
                <Group gap="xs" wrap="nowrap">
                  <Text size="sm">{option}</Text>
                  {correct?.includes(i) && (
                    <Badge color="teal" flex="none">
                      {t('correct')}
                    </Badge>
                  )}
                  <Text size="sm" c="dimmed" ml="auto" flex="none">
                    {counts[i]} · {share}%
                  </Text>
                </Group>
                <Progress value={share} aria-label={option} />
              </Stack>
            )
          })}
        </Panel>
      ))}
    </SimpleGrid>
  )
}

export function Questions({ questions }: Pick<Page, 'questions'>): ReactNode {
  const t = useText()
  const format = useFormat()
  return (
    <Paper withBorder p="md" style={wrapped}>
      <Rows>
        {[...questions.entries()].map(([place, { text, asker, at, votes, progress, answers }]) => (
          <Stack key={place} component="article" gap={4}>
            <Group gap="xs" justify="space-between">
              <Text size="xs" c="dimmed">
                {[asker || t('anonymous'), format(at, 'time'), votes > 0 && t('votes', { count: votes })]
                  .filter(Boolean)
                  .join(' · ')}
              </Text>
              <Badge color={progress === 'open' || progress === 'dismissed' ? 'gray' : 'teal'}>
                {t(`progress_${progress === 'answering' ? 'answered' : progress}`)}
              </Badge>
            </Group>
            <Text size="sm" fw={500}>
              {text}
            </Text>
            {[...answers.entries()].map(([i, answer]) => (
              <Text key={i} size="sm" pl="sm" style={{ borderLeft: '2px solid var(--line)' }}>
                <Text span inherit c="dimmed" mr="xs">
                  {answer.by}
                </Text>
                {answer.text || t('aloud')}
              </Text>
            ))}
          </Stack>
        ))}
      </Rows>
    </Paper>
  )
}
