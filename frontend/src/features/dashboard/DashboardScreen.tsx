import { Alert, Button, Paper, SimpleGrid, Text } from '@mantine/core'
import { IconAlertTriangle, IconVideoOff } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import { LicenceUsage } from '@/components/people/LicenceUsage'
import { FirstSteps } from '@/components/setup/FirstSteps'
import { useCommon } from '@/i18n/common'
import { useFormat } from '@/session/time'
import { openDialog } from '@/ui/dialogs/dialogs'
import { Loaded } from '@/ui/layout/Loaded'
import { Notice } from '@/ui/layout/Notice'
import { Page, Panel } from '@/ui/layout/Page'
import { DataTable } from '@/ui/lists/DataTable'
import { MeetingNumber } from '@/ui/meeting/MeetingNumber'
import { PersonLabel } from '@/ui/UserAvatar'
import { ClusterNodes } from './ClusterNodes'
import { LiveRoom } from './LiveRoom'
import { useText } from './text'
import { Usage } from './Usage'

export default function DashboardScreen(): ReactNode {
  const t = useText()
  const c = useCommon()
  const format = useFormat()
  const query = useQuery({
    queryKey: ['dashboard'],
    queryFn: () => callApi(api.GET('/dashboard'), handledInline),
    refetchInterval: 5000,
  })
  return (
    <Page title={t('overview')}>
      <FirstSteps />
      <Loaded query={query}>
        {({ users, disabled, groups, seats, rooms, warnings, nodes }) => (
          <>
            {warnings.map((warning) => (
              <Alert key={warning} color="orange" icon={<IconAlertTriangle size={18} />}>
                {warning}
              </Alert>
            ))}
            <SimpleGrid cols={{ base: 2, sm: 4 }}>
              <Figure label={disabled ? t('usersWithDisabled', { disabled }) : t('users')} value={users} />
              <Figure label={t('groups')} value={groups} />
              <Figure label={t('liveRooms')} value={rooms.length} />
              <Figure label={t('peopleInRooms')} value={rooms.reduce((sum, { people }) => sum + people, 0)} />
            </SimpleGrid>
            {nodes && <ClusterNodes nodes={nodes} />}
            <Usage />
            <LicenceUsage seats={seats} />
            <Panel title={t('liveRooms')}>
              {rooms.length === 0 ? (
                <Notice icon={IconVideoOff} title={t('noRooms')} text={t('noRoomsAdvice')} />
              ) : (
                <DataTable
                  items={rooms}
                  minWidth={560}
                  keyOf={({ number }) => number}
                  columns={[
                    { title: t('topic'), cell: ({ topic }) => topic },
                    { title: t('number'), cell: ({ number }) => <MeetingNumber number={number} /> },
                    { title: t('host'), cell: ({ hostName }) => <PersonLabel name={hostName} /> },
                    { title: t('people'), cell: ({ people }) => people },
                    { title: t('started'), cell: ({ startedAt }) => format(startedAt, 'time') },
                    {
                      title: c('actions'),
                      pinned: true,
                      cell: (room) => (
                        <Button
                          size="xs"
                          variant="default"
                          onClick={() =>
                            openDialog(room.topic, (done) => <LiveRoom room={room} done={done} />, '56rem')
                          }
                        >
                          {t('details')}
                        </Button>
                      ),
                    },
                  ]}
                />
              )}
            </Panel>
          </>
        )}
      </Loaded>
    </Page>
  )
}

function Figure({ label, value }: { label: string; value: number }): ReactNode {
  return (
    <Paper withBorder p="md">
      <Text size="sm" c="dimmed">
        {label}
      </Text>
      <Text fz={28} fw={600}>
        {value.toLocaleString()}
      </Text>
    </Paper>
  )
}
