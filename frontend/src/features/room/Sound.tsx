import { Button } from '@mantine/core'
import { IconVolume } from '@tabler/icons-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { useStore } from 'zustand'
import { choices } from '@/media/choices'
import { useMedia } from './context'
import { useText } from './text'

/** Plays everyone, whoever is on screen. Where the browser refuses, it asks for a click. */
export function Sound(): ReactNode {
  const t = useText()
  const peers = useMedia(({ tracks }) => tracks)
  const [refused, setRefused] = useState(false)
  const ref = useRef<HTMLDivElement>(null)
  const allow = () => {
    setRefused(false)
    for (const audio of ref.current?.querySelectorAll('audio') ?? []) audio.play().catch(() => {})
  }
  return (
    <div ref={ref}>
      {Object.entries(peers).flatMap(([peer, tracks]) =>
        (['microphone', 'screenAudio'] as const).map(
          (source) =>
            tracks[source] && <Voice key={peer + source} peer={peer} track={tracks[source]} onRefused={setRefused} />,
        ),
      )}
      {refused && (
        <Button size="md" radius="xl" leftSection={<IconVolume size={20} />} onClick={allow}>
          {t('turnOnSound')}
        </Button>
      )}
    </div>
  )
}

interface VoiceProps {
  peer: string
  track: MediaStreamTrack
  onRefused(refused: true): void
}

function Voice({ peer, track, onRefused }: VoiceProps): ReactNode {
  const ref = useRef<HTMLAudioElement>(null)
  const speaker = useStore(choices, ({ speaker }) => speaker)
  useEffect(() => {
    const audio = ref.current
    if (!audio) return
    audio.srcObject = new MediaStream([track])
    audio.play().catch((error: Error) => error.name === 'NotAllowedError' && onRefused(true))
    return () => {
      audio.srcObject = null
    }
  }, [track, onRefused])
  useEffect(() => {
    if (speaker) ref.current?.setSinkId?.(speaker).catch(() => {}) // unplugged: the default plays
  }, [speaker])
  // biome-ignore lint/a11y/useMediaCaption: live speech has no caption track
  return <audio ref={ref} data-seat={peer} />
}
