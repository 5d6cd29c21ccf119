import { ActionIcon, Button, Menu } from '@mantine/core'
import { IconLock, IconLockOpen } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import type { Size } from '@/call/layout'
import type { Seat } from '@/call/state'
import { Whiteboard } from '@/components/documents/lazy'
import { DrawersItems, useSetsDrawers } from '../annotation/DrawersItems'
import { useText as useAnnotationText } from '../annotation/text'
import { useCall, useConfidential, useRoom } from '../context'
import classes from '../stage/Stage.module.css'
import { watermarkOverlay } from '../stage/watermark'
import { useText } from '../text'

/** The whiteboard on the stage. `seat` is its presenter. */
export function BoardTile({ seat, width, height }: Size & { seat: Seat }): ReactNode {
  const t = useText()
  const a = useAnnotationText()
  const call = useCall()
  const own = useRoom(({ self }) => self === seat.id)
  const topic = useRoom(({ room }) => room?.topic ?? '')
  const confidential = useConfidential()
  const mirror = useStore(call.screen, (capture) => capture?.board)
  const setsDrawers = useSetsDrawers(seat)
  return (
    <div className={classes.tile} style={{ width, height, display: 'flex' }}>
      <Whiteboard
        key={seat.breakout}
        shared={call.documents.board(seat.breakout)}
        title={t('boardOf', { name: seat.name })}
        topic={topic}
        confidential={confidential}
        presenter={own ? undefined : seat.id}
        mirror={mirror}
        overlay={watermarkOverlay(call)}
      >
        {setsDrawers && (
          <Menu position="bottom-end">
            <Menu.Target>
              <ActionIcon variant="subtle" color="gray" aria-label={a('whoDraws')} title={a('whoDraws')}>
                {seat.drawers ? <IconLock size={18} /> : <IconLockOpen size={18} />}
              </ActionIcon>
            </Menu.Target>
            <Menu.Dropdown>
              <DrawersItems sharer={seat} />
            </Menu.Dropdown>
          </Menu>
        )}
        {own && (
          <Button color="danger" size="compact-sm" onClick={() => call.stopSharing()}>
            {t('closeBoard')}
          </Button>
        )}
      </Whiteboard>
    </div>
  )
}
