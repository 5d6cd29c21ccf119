import { Alert, Stack, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Schemas } from '@/api/types'
import { useFormat } from '@/session/time'
import { useText } from './text'

type Person = Schemas['MeasuredPerson']

/** Returns a sentence for each thing that went wrong, the most harmful first. */
function useSentences({ findings, reconnections }: Person): { what: string; effect?: string }[] {
  const t = useText()
  const format = useFormat()
  const found = findings.map(({ cause, from, until, mean }) => {
    const style = Date.parse(until) - Date.parse(from) < 120_000 ? 'preciseTime' : 'time'
    const values = { from: format(from, style), until: format(until, style), mean: Math.round(mean) }
    return { what: t(`cause_${cause}`, values), effect: t(`effect_${cause}`) }
  })
  return reconnections > 0 ? [...found, { what: t('reconnected', { count: reconnections }) }] : found
}

/** The one thing that matters most about a person's connection. */
export function ShortVerdict({ person }: { person: Person }): ReactNode {
  const t = useText()
  const [worst] = useSentences(person)
  return (
    <Text size="sm" c={person.poorSeconds > 0 ? 'var(--mantine-color-error)' : worst ? undefined : 'dimmed'}>
      {worst?.what ?? t('fine')}
    </Text>
  )
}

export function Verdict({ person }: { person: Person }): ReactNode {
  const t = useText()
  const sentences = useSentences(person)
  return (
    <Alert role="note" color={person.poorSeconds > 0 ? 'danger' : sentences.length > 0 ? 'orange' : 'teal'}>
      <Stack gap="xs">
        {(sentences.length > 0 ? sentences : [{ what: t('fine'), effect: undefined }]).map(({ what, effect }) => (
          <div key={what}>
            <Text size="sm" fw={600}>
              {what}
            </Text>
            {effect && <Text size="sm">{effect}</Text>}
          </div>
        ))}
      </Stack>
    </Alert>
  )
}
