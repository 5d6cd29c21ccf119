import { Button } from '@mantine/core'
import { IconPlayerPlay, IconVolume } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { soundOnTelephone } from '@/call/state'
import { useText as useDeviceText } from '@/components/devices/text'
import { usePlayback } from '@/components/devices/usePlayback'
import { blockedPlayback } from '@/media/playback'
import type { RemoteAudio } from '@/media/session'
import { useMedia, useRoom } from '../context'
import { useText } from '../text'

/** Plays all remote audio, whichever tiles are on screen. If the browser blocks playback, it asks for a click. */
export function RoomAudio(): ReactNode {
  const t = useText()
  const d = useDeviceText()
  const audio = useMedia(({ audio }) => audio)
  const [blocked] = useStore(blockedPlayback)
  const Glyph = blocked === 'video' ? IconPlayerPlay : IconVolume
  return (
    <div>
      {audio.map(({ track, peer }) => (
        <Player key={track.id} track={track} peer={peer} />
      ))}
      {blocked && (
        // Any click on the page resumes playback, so the button only has to invite one.
        <Button size="md" radius="xl" leftSection={<Glyph size={20} />}>
          {blocked === 'audio' ? t('turnOnSound') : d(`allow_${blocked}`)}
        </Button>
      )}
    </div>
  )
}

function Player({ peer, track }: RemoteAudio): ReactNode {
  const ref = usePlayback<HTMLAudioElement>(track)
  const muted = useRoom(soundOnTelephone)
  return <audio ref={ref} data-seat={peer} muted={muted} />
}
