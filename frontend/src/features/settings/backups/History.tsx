import { Badge, Button, Group, Loader, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { api, callApi } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useFormat } from '@/session/time'
import { useSave } from '@/session/useSave'
import { formatFileSize } from '@/ui/format'
import { Panel, Row, Rows } from '@/ui/layout/Page'
import { useText } from './text'

type Run = Schemas['BackupRun']

/** Lists the last backups, and starts one. */
export function History({ runs, running }: { runs: Run[]; running: boolean }): ReactNode {
  const t = useText()
  const start = useSave(() => callApi(api.POST('/backups')), { successMessage: '' })
  const button = (
    <Button size="xs" disabled={running || start.isPending} onClick={() => start.mutate()}>
      {t('backUpNow')}
    </Button>
  )
  return (
    <Panel title={t('history')} description={t('historyAbout')} actions={button}>
      <Rows>
        {running && (
          <Group gap="xs" role="status">
            <Loader size="xs" />
            <Text size="sm">{t('backingUp')}</Text>
          </Group>
        )}
        {!running && runs.length === 0 && (
          <Text size="sm" c="dimmed">
            {t('noBackups')}
          </Text>
        )}
        {runs.map((run) => (
          <RunRow key={run.at + run.file} run={run} />
        ))}
      </Rows>
    </Panel>
  )
}

function RunRow({ run }: { run: Run }): ReactNode {
  const t = useText()
  const format = useFormat()
  const facts = [t(run.manual ? 'manual' : 'automatic')]
  if (!run.problem) facts.push(formatFileSize(run.size), t(run.encrypted ? 'encrypted' : 'plain'))
  if (!run.problem && run.recordings) facts.push(t('withRecordings'))
  const state = run.problem ? 'failed' : run.missing ? 'missing' : 'restores'
  const label = (
    <Group justify="space-between" gap="xs">
      {format(run.at)}
      <Badge variant="light" color={{ failed: 'danger', missing: 'gray', restores: 'teal' }[state]}>
        {t(state)}
      </Badge>
    </Group>
  )
  const about = (
    <>
      {facts.join(' · ')}
      <Text size="xs" c={run.problem ? 'var(--mantine-color-error)' : undefined} style={{ overflowWrap: 'anywhere' }}>
        {run.problem || run.file}
      </Text>
    </>
  )
  return <Row label={label} description={about} />
}
