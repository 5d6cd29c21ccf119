import { Anchor, Box, Button } from '@mantine/core'
import { IconCalendarOff } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Link, Navigate } from 'react-router'
import { api, callApi, handledInline } from '@/api/client'
import { formatSpan, useFormat } from '@/session/time'
import { Notice } from '@/ui/layout/Notice'
import { Page, Row, Rows } from '@/ui/layout/Page'
import { Paged, useList } from '@/ui/lists/PagedList'
import { pastPath } from '@/ui/meeting/pastPath'
import { isNotFound, NotFound } from './NotFound'
import { RunBadges } from './RunBadges'
import { useText } from './text'

/** Lists the times that a meeting took place. A date that took place once goes straight to its page. */
export function RunList({ id, at }: { id: number; at?: string }): ReactNode {
  const t = useText()
  const format = useFormat()
  const list = useList(['runs', id, at], ({ pageNum, pageSize }) =>
    callApi(
      api.GET('/meetings/{id}/runs', { params: { path: { id }, query: { at, pageNum, pageSize } } }),
      handledInline,
    ),
  )
  const { data, error, isFetching } = list.query
  if (isNotFound(error)) return <NotFound error={error} />
  const only = at && !isFetching && data?.total === 1 && data.list[0]
  if (only) return <Navigate to={only.path} replace />
  const all = at && (
    <Button component={Link} to={pastPath(id)} variant="default">
      {t('allRuns')}
    </Button>
  )
  const empty = <Notice icon={IconCalendarOff} title={t(at ? 'notHeld' : 'neverHeld')} text={t('notHeldAdvice')} />
  return (
    <Page title={t('pastMeetings')} description={at && format(at, 'fullDay')} actions={all}>
      <Paged list={list} empty={empty}>
        {(runs) => (
          <Box p="md">
            <Rows>
              {runs.map((run) => (
                <Row
                  key={run.run}
                  label={
                    <Anchor component={Link} to={run.path} inherit>
                      {formatSpan(format, { start: run.start, end: run.end ?? run.start })}
                    </Anchor>
                  }
                  description={run.topic}
                >
                  <RunBadges run={run} />
                </Row>
              ))}
            </Rows>
          </Box>
        )}
      </Paged>
    </Page>
  )
}
