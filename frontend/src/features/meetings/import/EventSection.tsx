import { Box, Button, Checkbox, Paper, Stack, Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { formatSpan, useFormat } from '@/session/time'
import type { ImportEvent, Section } from './sections'
import { useText } from './text'

interface Props {
  section: Section
  events: ImportEvent[]
  /** The keys that are ticked. Without it, the events are only listed. */
  chosen?: ReadonlySet<string>
  onChoose?(events: ImportEvent[], on: boolean): void
}

const pageSize = 100

export function EventSection({ section, events, chosen, onChoose }: Props): ReactNode {
  const t = useText()
  const [shown, setShown] = useState(section === 'past' ? 3 : pageSize)
  const title = t(`section_${section}`, { total: events.length })
  const ticked = events.filter(({ key }) => chosen?.has(key)).length
  return (
    <Paper component="section" aria-label={title} withBorder radius="md">
      <Box px="sm" py="xs" fw={600} fz="sm">
        {chosen ? (
          <Checkbox
            label={title}
            checked={ticked === events.length}
            indeterminate={ticked > 0 && ticked < events.length}
            onChange={() => onChoose?.(events, ticked < events.length)}
          />
        ) : (
          title
        )}
      </Box>
      <Stack
        gap="sm"
        p="sm"
        style={{ borderTop: '1px solid var(--mantine-color-default-border)', overflowWrap: 'anywhere' }}
      >
        {events.slice(0, shown).map((event) =>
          chosen ? (
            <Checkbox
              key={event.key}
              label={event.topic}
              description={<Details event={event} />}
              checked={chosen.has(event.key)}
              onChange={({ currentTarget }) => onChoose?.([event], currentTarget.checked)}
            />
          ) : (
            <div key={event.key}>
              <Text size="sm">{event.topic}</Text>
              <Details event={event} />
            </div>
          ),
        )}
        {events.length > shown && (
          <Button variant="subtle" size="xs" onClick={() => setShown(shown + pageSize)}>
            {t('showMore', { total: events.length - shown })}
          </Button>
        )}
      </Stack>
    </Paper>
  )
}

function Details({ event }: { event: ImportEvent }): ReactNode {
  const t = useText()
  const format = useFormat()
  const { start, end, exceptions, invitees } = event
  const facts = [
    start && end ? formatSpan(format, { start, end }) : event.day,
    event.repeats,
    exceptions > 0 && t('exceptions', { count: exceptions }),
    invitees > 0 && t('invitees', { count: invitees }),
  ]
  return (
    <>
      <Text span display="block" size="xs" c="dimmed">
        {facts.filter(Boolean).join(' · ')}
      </Text>
      {event.notes
        .filter(({ reason }) => reason !== 'event_over') // The section's title says so.
        .map(({ reason, message }) => (
          <Text
            key={reason}
            span
            display="block"
            size="xs"
            c={event.status === 'failed' ? 'danger' : 'var(--mantine-color-text)'}
          >
            {message}
          </Text>
        ))}
    </>
  )
}
