import { Box, Text } from '@mantine/core'
import { Fragment, type ReactNode, useMemo } from 'react'
import { formatDuration } from '@/ui/format'
import { colourOf } from '@/ui/UserAvatar'
import { type Cue, speakersOf } from './cues'
import classes from './Transcript.module.css'
import { useText } from './text'

interface Props {
  cues: Cue[]
  /** The video's position and its length, in seconds. */
  time: number
  duration: number
  onSeek(seconds: number): void
}

/** Shows who spoke when. It is a shortcut for the pointer: the transcript beside it offers the same by keyboard. */
export function SpeakerTimeline({ cues, time, duration, onSeek }: Props): ReactNode {
  const t = useText()
  const speakers = useMemo(() => speakersOf(cues), [cues])
  if (speakers.length === 0) return null
  const percent = (seconds: number) => `${(100 * Math.min(seconds, duration)) / duration || 0}%`
  return (
    <Box className={classes.timeline} role="group" aria-label={t('whoSpoke')} tabIndex={0}>
      {speakers.map(({ name, turns }) => (
        <Fragment key={name}>
          <Text size="xs" truncate>
            {name}
          </Text>
          <Box className={classes.lane} style={{ '--played': percent(time) }}>
            {turns.map(({ start, end }) => (
              <span
                key={start}
                aria-hidden
                title={t('turnOf', { name, time: formatDuration(start) })}
                style={{ left: percent(start), right: `calc(100% - ${percent(end)})`, background: colourOf(name) }}
                onClick={() => onSeek(start)}
              />
            ))}
          </Box>
        </Fragment>
      ))}
    </Box>
  )
}
