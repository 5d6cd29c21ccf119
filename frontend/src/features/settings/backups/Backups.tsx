import { Alert, Code, Stack } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import { serverHas } from '@/session/site'
import { Loaded } from '@/ui/layout/Loaded'
import { Panel, Row } from '@/ui/layout/Page'
import { useText as useSettingsText } from '../text'
import { Encryption } from './Encryption'
import { History } from './History'
import { ScheduleForm } from './ScheduleForm'
import { useText } from './text'

/** The section of the system settings for the backups that the server makes itself. */
export function Backups(): ReactNode {
  const t = useText()
  const s = useSettingsText()
  const supported = serverHas('security')
  const query = useQuery({
    queryKey: ['backups'],
    queryFn: () => callApi(api.GET('/backups'), handledInline),
    refetchInterval: ({ state }) => (state.data?.running ? 1000 : 30_000),
    enabled: supported,
  })
  if (!supported) return <Alert>{s('serverTooOld')}</Alert>
  return (
    <Loaded query={query}>
      {(backups) => (
        <Stack>
          <Panel title={s('tab_backups')} description={s('about_backups')}>
            <Row label={t('folder')} description={<Code style={{ overflowWrap: 'anywhere' }}>{backups.folder}</Code>} />
            {backups.sameDisk && <Alert color="orange">{t('sameDisk')}</Alert>}
            <ScheduleForm schedule={backups.schedule} next={backups.next} />
          </Panel>
          <Encryption recipient={backups.recipient} />
          <History runs={backups.runs} running={backups.running} />
        </Stack>
      )}
    </Loaded>
  )
}
