import { ThemeIcon } from '@mantine/core'
import { IconHandStop, IconMicrophoneOff } from '@tabler/icons-react'
import { memo, type ReactNode } from 'react'
import { useStore } from 'zustand'
import type { Size } from '@/call/layout'
import type { Seat } from '@/call/state'
import { Video } from '@/components/devices/Video'
import { useCall, useMedia, useRoom } from '../context'
import { QualityIndicator } from '../header/Quality'
import { connectionOf, nameOf, originOf, roleOf } from '../names'
import { SeatAvatar } from '../people/SeatAvatar'
import { useRoomUi } from '../roomUi'
import { useText } from '../text'
import { PausedNote, useRemoteVideo } from './remoteVideo'
import classes from './Stage.module.css'

interface Props extends Size {
  seat: Seat
}

export const Tile = memo(function Tile({ seat, width, height }: Props): ReactNode {
  const t = useText()
  const own = useRoom(({ self }) => self === seat.id)
  const speaking = useMedia(({ speakers }) => speakers.includes(seat.id))
  const local = useStore(useCall().devices.store, ({ camera }) => camera)
  const remote = useRemoteVideo(seat.id, 'camera', seat.camera && !own ? height : 0)
  const track = own ? local.track : seat.camera && !seat.away && remote
  const uncropped = useRoom(({ room }) => room?.webinar.on) // A webinar may show a whiteboard at the frame's edge.
  const reaction = useRoomUi(({ reactions }) => reactions[seat.id])
  const notes = [own && t('me'), seat.name && roleOf(seat), connectionOf(seat)].filter(Boolean)
  return (
    <figure
      className={classes.tile}
      style={{ width, height }}
      aria-label={nameOf(seat)}
      data-seat={seat.id}
      data-speaking={speaking || undefined}
    >
      <SeatAvatar seat={seat} size={Math.min(120, height / 2.4)} />
      {track && <Video track={track} selfie={own && !local.rear} contain={uncropped && !own} />}
      <PausedNote peer={seat.id} source="camera" />
      <div className={classes.badges}>
        {seat.hand > 0 && (
          <ThemeIcon color="orange" size={30} radius="xl" role="img" aria-label={t('handUp')}>
            <IconHandStop size={20} />
          </ThemeIcon>
        )}
        {reaction}
      </div>
      <figcaption className={classes.caption}>
        {!seat.microphone && (
          <IconMicrophoneOff size={14} color="var(--mantine-color-danger-4)" role="img" aria-label={t('muted')} />
        )}
        <span>{[nameOf(seat), ...notes].join(' · ')}</span>
        {originOf(seat) && <b className={classes.origin}>{originOf(seat)}</b>}
        {!seat.away && <QualityIndicator seat={seat} size={14} />}
      </figcaption>
    </figure>
  )
})
