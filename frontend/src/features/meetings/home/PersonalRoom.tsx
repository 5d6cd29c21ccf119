import { Button } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Link } from 'react-router'
import { useCommon } from '@/i18n/common'
import { serverHas } from '@/session/site'
import { Loaded } from '@/ui/layout/Loaded'
import { Panel } from '@/ui/layout/Page'
import { pastPath } from '@/ui/meeting/pastPath'
import { edit, showAttendance } from '../dialogs'
import { Invitation } from '../Invitation'
import { joinPathOf, readPersonalRoom, refreshMs } from '../queries'
import { useText } from '../text'

export function PersonalRoom(): ReactNode {
  const t = useText()
  const c = useCommon()
  const query = useQuery({ queryKey: ['personalRoom'], queryFn: readPersonalRoom, refetchInterval: refreshMs })
  return (
    <Loaded query={query}>
      {(room) => (
        <Panel
          title={room.topic}
          description={room.people > 0 ? t('inProgress', { count: room.people }) : t('personalRoomAbout')}
          actions={
            <>
              {serverHas('teamPlanning') && (
                <Button component={Link} to={pastPath(room.id)} variant="default">
                  {t('history')}
                </Button>
              )}
              <Button variant="default" onClick={() => showAttendance(room)}>
                {t('attendance')}
              </Button>
              <Button variant="default" onClick={() => edit(room.id)}>
                {c('edit')}
              </Button>
              <Button component={Link} to={joinPathOf(room)}>
                {t(room.people > 0 ? 'join' : 'begin')}
              </Button>
            </>
          }
        >
          <Invitation meeting={room} />
        </Panel>
      )}
    </Loaded>
  )
}
