import { Badge, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Schemas } from '@/api/types'
import { Panel } from '@/ui/layout/Page'
import { DataTable } from '@/ui/lists/DataTable'
import { useText } from './text'

const colours = {
  leader: 'teal',
  follower: 'teal',
  leaderless: 'orange',
  joining: 'blue',
  waiting: 'orange',
  unreachable: 'danger',
}

export function ClusterNodes({ nodes }: { nodes: Schemas['ClusterNode'][] }): ReactNode {
  const t = useText()
  return (
    <Panel title={t('clusterNodes')}>
      <DataTable
        items={nodes}
        minWidth={480}
        keyOf={({ address }) => address}
        columns={[
          { title: t('node'), cell: ({ address }) => address },
          {
            title: t('nodeRole'),
            cell: ({ role, problem }) => (
              <>
                <Badge color={colours[role]}>{t(`node_${role}`)}</Badge>
                <Text size="xs" c="dimmed">
                  {problem}
                </Text>
              </>
            ),
          },
          { title: t('nodeLag'), cell: ({ lag, problem }) => (problem ? '–' : lag) },
          { title: t('nodeVersion'), cell: ({ version }) => version || '–' },
        ]}
      />
    </Panel>
  )
}
