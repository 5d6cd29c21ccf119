import { Button } from '@mantine/core'
import { IconMicrophoneOff } from '@tabler/icons-react'
import { type ReactNode, useEffect, useState } from 'react'
import { useStore } from 'zustand'
import { soundOnTelephone } from '@/call/state'
import { useText as useDeviceText } from '@/components/devices/text'
import { watchAudioLevel } from '@/media/audioLevel'
import { useCall, useRoom } from '../context'
import classes from '../Room.module.css'
import { useText } from '../text'
import { Banner } from './Banner'

/** Half the rate of the level meter, to save CPU, since this runs the whole time that the user is muted. */
const stepMs = 160
/** The hint needs about a second and a half of speech, so that a cough does not trigger it. */
const loudSteps = 9
const loud = 0.5
const shownMs = 6000
/** The least time between hints, so as not to nag someone who talks while muted on purpose. */
const cooldownMs = 60_000

/** Tells a user who is talking that they are muted. The audio is analysed locally and never sent. */
export function MutedHint(): ReactNode {
  const t = useText()
  const d = useDeviceText()
  const { devices } = useCall()
  const onTelephone = useRoom(soundOnTelephone)
  const muted = useStore(devices.store, ({ microphone }) =>
    microphone.on || onTelephone ? undefined : microphone.track,
  )
  const [shown, setShown] = useState(false)
  useEffect(() => {
    if (!muted) return
    const monitor = Object.assign(muted.clone(), { enabled: true })
    let [loudness, shownAt] = [0, Number.NEGATIVE_INFINITY]
    const stop = watchAudioLevel(
      monitor,
      (level) => {
        const now = performance.now()
        loudness = Math.min(loudSteps, Math.max(0, loudness + (level > loud ? 1 : -0.5)))
        if (loudness === loudSteps && now - shownAt > cooldownMs) shownAt = now
        setShown(now - shownAt < shownMs)
      },
      stepMs,
    )
    return () => {
      stop()
      monitor.stop()
      setShown(false)
    }
  }, [muted])
  if (!shown) return null
  return (
    <div className={classes.banners} style={{ inset: 'auto 16px 8px' }}>
      <Banner icon={<IconMicrophoneOff size={18} />} text={t('talkingMuted')}>
        <Button size="xs" onClick={() => devices.set('microphone', true)}>
          {d('turn_microphone_on')}
        </Button>
      </Banner>
    </div>
  )
}
