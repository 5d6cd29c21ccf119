import { ActionIcon, Group, NativeSelect, Slider, Text } from '@mantine/core'
import {
  type Icon,
  IconBadgeCc,
  IconBadgeCcFilled,
  IconMaximize,
  IconPlayerPauseFilled,
  IconPlayerPlayFilled,
  IconVolume,
  IconVolumeOff,
} from '@tabler/icons-react'
import { type ReactNode, type Ref, type SyntheticEvent, useImperativeHandle, useRef, useState } from 'react'
import { useWatermarkText } from '@/session/watermarkText'
import { usePhoneLayout } from '@/ui/appearance/device'
import { formatDuration } from '@/ui/format'
import { Watermark } from '@/ui/Watermark'
import type { Renew } from './access'
import classes from './Player.module.css'
import { useText } from './text'
import { type Cue, cuesAt } from './transcript/cues'
import { SpeakerTimeline } from './transcript/SpeakerTimeline'

const speeds = [0.5, 0.75, 1, 1.25, 1.5, 2]
/** A URL that fails sooner than this cannot have expired, so renewing it would not help. */
const renewAfterMs = 60_000

interface Props {
  url: string
  /** Given for a cloud recording, whose URL expires. */
  renew?: Renew
  /** The name in the watermark if the viewer is not signed in. */
  guest?: string
  /** The subtitles. */
  cues?: Cue[]
  /** Where to begin, in seconds. */
  start?: number
  onTime?(seconds: number): void
  ref?: Ref<PlayerHandle>
}

export interface PlayerHandle {
  seek(seconds: number): void
}

const stateOf = ({ paused, muted, currentTime, duration, playbackRate }: HTMLVideoElement) => ({
  paused,
  muted,
  currentTime,
  duration,
  playbackRate,
})

/** The player has custom controls, because the browser's own full screen would omit the watermark. */
export function Player({ url, renew, guest, cues = [], start = 0, onTime, ref }: Props): ReactNode {
  const t = useText()
  const phone = usePhoneLayout() // It has its own volume keys, and no room for our button.
  const watermark = useWatermarkText(guest ?? t('guest'))
  const frame = useRef<HTMLDivElement>(null)
  const video = useRef<HTMLVideoElement>(null)
  const [source, setSource] = useState(() => ({
    url: start ? `${url}#t=${start}` : url,
    at: Date.now(),
    broken: false,
  }))
  const [subtitles, showSubtitles] = useState(true)
  const [now, setNow] = useState({ paused: true, muted: false, currentTime: 0, duration: 0, playbackRate: 1 })
  const syncState = ({ currentTarget }: SyntheticEvent<HTMLVideoElement>) => {
    setNow(stateOf(currentTarget))
    onTime?.(currentTarget.currentTime)
  }
  const set = (change: Partial<HTMLVideoElement>) => video.current && Object.assign(video.current, change)
  const seek = (currentTime: number) => set({ currentTime })
  useImperativeHandle(ref, () => ({ seek }))
  const toggle = () => (now.paused ? video.current?.play().catch(() => {}) : video.current?.pause())
  const recover = async () => {
    const fresh = Date.now() - source.at > renewAfterMs && (await renew?.().catch(() => undefined))
    setSource({ url: fresh ? `${fresh}#t=${now.currentTime}` : source.url, at: Date.now(), broken: !fresh })
  }
  const control = (Glyph: Icon, label: string, onClick: () => unknown) => (
    <ActionIcon variant="transparent" c="white" aria-label={label} onClick={onClick}>
      <Glyph size={20} />
    </ActionIcon>
  )
  return (
    <div ref={frame} className={classes.player}>
      <div className={classes.viewport}>
        {/* biome-ignore lint/a11y/useMediaCaption: we draw the subtitles, so that they stay under the watermark in full screen */}
        <video
          ref={video}
          src={source.url}
          autoPlay
          playsInline
          disablePictureInPicture
          onClick={toggle}
          onContextMenu={(event) => event.preventDefault()}
          onError={recover}
          onDurationChange={syncState}
          onTimeUpdate={syncState}
          onSeeking={syncState}
          onPlay={syncState}
          onPause={syncState}
          onRateChange={syncState}
          onVolumeChange={syncState}
        />
        {source.broken && <Text role="alert">{t('cannotPlay')}</Text>}
        {subtitles && (
          <div className={classes.subtitles}>
            {cuesAt(cues, now.currentTime).map(({ id, name, text }) => (
              <p key={id}>{name ? t('subtitle', { name, text }) : text}</p>
            ))}
          </div>
        )}
        <Watermark text={watermark} overVideo />
      </div>
      <Group className={classes.controls} gap={6} px="xs" py={6}>
        {control(now.paused ? IconPlayerPlayFilled : IconPlayerPauseFilled, t(now.paused ? 'play' : 'pause'), toggle)}
        <Text size="xs" flex="none" style={{ fontVariantNumeric: 'tabular-nums' }}>
          {formatDuration(now.currentTime)} / {formatDuration(now.duration || 0)}
        </Text>
        <Slider
          className={classes.position}
          size="sm"
          thumbLabel={t('position')}
          label={formatDuration}
          max={Math.floor(now.duration) || 1}
          value={Math.floor(now.currentTime)}
          onChange={seek}
        />
        <NativeSelect
          size="xs"
          rightSectionWidth={22}
          aria-label={t('speed')}
          data={speeds.map((speed) => ({ value: String(speed), label: `${speed}×` }))}
          value={now.playbackRate}
          onChange={({ currentTarget: { value } }) =>
            set({ playbackRate: Number(value), defaultPlaybackRate: Number(value) })
          }
        />
        {cues.length > 0 &&
          control(subtitles ? IconBadgeCcFilled : IconBadgeCc, t(subtitles ? 'hideSubtitles' : 'showSubtitles'), () =>
            showSubtitles(!subtitles),
          )}
        {!phone &&
          control(now.muted ? IconVolumeOff : IconVolume, t(now.muted ? 'soundOn' : 'soundOff'), () =>
            set({ muted: !now.muted }),
          )}
        {document.fullscreenEnabled &&
          control(IconMaximize, t('fullScreen'), () =>
            document.fullscreenElement ? document.exitFullscreen() : frame.current?.requestFullscreen(),
          )}
      </Group>
      <SpeakerTimeline cues={cues} time={now.currentTime} duration={now.duration} onSeek={seek} />
    </div>
  )
}
