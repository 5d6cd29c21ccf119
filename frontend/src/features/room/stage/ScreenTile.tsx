import { Button, Group, Loader } from '@mantine/core'
import { IconPencil, IconScreenShare } from '@tabler/icons-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { useStore } from 'zustand'
import { fitInto, type Size } from '@/call/layout'
import { mayDraw, type Seat, serverSupports } from '@/call/state'
import { Video } from '@/components/devices/Video'
import { Notice } from '@/ui/layout/Notice'
import { useText as useAnnotationText } from '../annotation/text'
import { useAnnotation } from '../annotation/useAnnotation'
import { useCall, useOwnSeat, useRoom } from '../context'
import { useRoomUi } from '../roomUi'
import { useText } from '../text'
import { PausedNote, usePaused, useRemoteVideo } from './remoteVideo'
import classes from './Stage.module.css'
import { Zoomable } from './Zoomable'

export function ScreenTile({ seat, width, height }: Size & { seat: Seat }): ReactNode {
  const t = useText()
  const call = useCall()
  const own = useRoom(({ self }) => self === seat.id)
  const remote = useRemoteVideo(seat.id, 'screen', own ? 0 : height)
  const local = useStore(call.screen, (capture) => capture?.video)
  const paused = usePaused(seat.id, 'screen')
  const audioOnly = useRoomUi(({ audioOnly }) => audioOnly)
  const [resolution, setResolution] = useState<Size>()
  const figure = useRef<HTMLElement>(null)
  const annotation = useAnnotation(Boolean(seat.layer))
  const allowed = mayDraw(useOwnSeat(), seat)
  const drawing = useRoomUi(({ annotating }) => annotating) && allowed && Boolean(seat.layer)
  useEffect(() => () => useRoomUi.setState({ annotating: false }), [])
  const stopButton = own && (
    <Button color="danger" size={seat.layer ? 'compact-sm' : undefined} onClick={() => call.stopSharing()}>
      {t('stopSharingScreen')}
    </Button>
  )
  if (own && !seat.layer) {
    // Showing the sharer their own screen can mirror it endlessly, so we wait until there are marks to see.
    return (
      <div className={classes.tile} style={{ width, height }}>
        <Notice icon={IconScreenShare} title={t('youAreSharing')}>
          <AnnotateButton />
          {stopButton}
        </Notice>
      </div>
    )
  }
  if (audioOnly && !own) {
    return (
      <div className={classes.tile} style={{ width, height }}>
        <Notice icon={IconScreenShare} title={t('screenHidden', { name: seat.name })} text={t('screenHiddenAdvice')} />
      </div>
    )
  }
  const [label, track] = [t('screenOf', { name: seat.name }), own ? local : remote]
  return (
    <figure ref={figure} className={classes.tile} style={{ width, height }} aria-label={label} data-screen>
      {/* The loader is removed once there is video, since a hidden animation still forces a redraw of every frame. */}
      {track ? (
        <Zoomable locked={drawing}>
          <Video track={track} contain onResolution={setResolution} />
          {annotation && resolution && (
            <annotation.Marks sharer={seat} picture={fitInto(resolution, { width, height })} drawing={drawing} />
          )}
        </Zoomable>
      ) : (
        !paused && <Loader type="dots" color="gray" />
      )}
      <PausedNote peer={seat.id} source="screen" />
      {!drawing && (
        <figcaption className={classes.caption}>
          <span>{label}</span>
        </figcaption>
      )}
      <Group className={classes.screenButtons} gap={6}>
        {allowed && !drawing && <AnnotateButton size="compact-sm" />}
        {stopButton}
      </Group>
      {drawing && annotation && <annotation.Tools sharer={seat} video={() => figure.current?.querySelector('video')} />}
    </figure>
  )
}

function AnnotateButton({ size }: { size?: string }): ReactNode {
  const a = useAnnotationText()
  const call = useCall()
  const start = () => {
    call.send('annotate', {})
    useRoomUi.setState({ annotating: true })
  }
  return (
    useRoom((state) => serverSupports(state, 'documents')) && (
      <Button variant="default" size={size} leftSection={<IconPencil size={16} />} onClick={start}>
        {a('annotate')}
      </Button>
    )
  )
}
