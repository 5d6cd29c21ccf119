import { Button, CloseButton, Loader } from '@mantine/core'
import { IconAlertTriangle, IconHeadphones, IconSpeakerphone } from '@tabler/icons-react'
import { type ReactNode, useEffect } from 'react'
import { isModerator, isViewer, soundOnTelephone } from '@/call/state'
import { useText as useDeviceText } from '@/components/devices/text'
import { useCommon } from '@/i18n/common'
import { BreakoutBanner, BreakoutHands } from '../breakouts/BreakoutBanners'
import { useCall, useMedia, useOwnSeat, usePending, useRoom } from '../context'
import { PollBanner } from '../polls/PollBanner'
import { useRecordingStalled } from '../recording/useLocalRecording'
import { useRoomUi } from '../roomUi'
import { SoundBanner } from '../telephone/SoundBanner'
import { useText } from '../text'
import { Banner, maxPerKind } from './Banner'

/** The banners over the top of the stage, for everything that needs the user's attention. */
export function Banners(): ReactNode {
  const t = useText()
  const c = useCommon()
  const call = useCall()
  const online = useRoom(({ online, stalled }) => online && !stalled)
  const count = usePending().length
  const blocked = useMedia(({ status }) => status === 'blocked')
  const ports = useMedia(({ ports }) => Object.values(ports).filter(Boolean).join(' / '))
  const waiting = useRoom(({ seats }) => seats).filter(({ place }) => place === 'waiting')
  const asking = useRoom(({ seats }) => seats).filter(({ asksToRecord }) => asksToRecord)
  const moderator = isModerator(useOwnSeat())
  const onTelephone = useRoom(soundOnTelephone)
  const listed = useRoomUi(({ panel }) => panel === 'people')
  const audioOnly = useRoomUi(({ audioOnly }) => audioOnly)
  const announcement = useRoomUi(({ announcement }) => announcement)
  return (
    <>
      {!online && (
        <Banner icon={<Loader size="xs" />} text={count ? t('reconnectingWith', { count }) : t('reconnecting')} />
      )}
      {online && blocked && (
        <Banner icon={<IconAlertTriangle size={18} />} text={t('mediaBlocked', { ports })}>
          <Button component="a" href="/check" target="_blank" size="xs" variant="default">
            {t('checkNetwork')}
          </Button>
        </Banner>
      )}
      {audioOnly && (
        <Banner icon={<IconHeadphones size={18} style={{ flex: 'none' }} />} text={t('audioOnlyOn')}>
          <Button size="xs" variant="default" onClick={() => useRoomUi.setState({ audioOnly: false })}>
            {t('showVideo')}
          </Button>
        </Banner>
      )}
      {onTelephone && <SoundBanner />}
      <RecordingStalled />
      <DeviceRequest />
      <PollBanner />
      <RehearsalBanner />
      <BreakoutBanner />
      {moderator && <BreakoutHands />}
      {announcement && (
        <Banner icon={<IconSpeakerphone size={18} />} text={announcement}>
          <CloseButton aria-label={c('close')} onClick={() => useRoomUi.setState({ announcement: undefined })} />
        </Banner>
      )}
      {moderator &&
        asking.slice(0, maxPerKind).map(({ id, name }) => (
          <Banner key={id} text={t('asksToRecord', { name })}>
            <Button
              size="xs"
              variant="default"
              onClick={() => call.send('allowRecording', { seat: id, allowed: false })}
            >
              {t('decline')}
            </Button>
            <Button size="xs" onClick={() => call.send('allowRecording', { seat: id, allowed: true })}>
              {t('allow')}
            </Button>
          </Banner>
        ))}
      {waiting.slice(0, listed ? 0 : maxPerKind).map(({ id, name }) => (
        <Banner key={id} text={t('isWaiting', { name })}>
          <Button size="xs" onClick={() => call.send('admit', { seat: id })}>
            {t('admit')}
          </Button>
        </Banner>
      ))}
    </>
  )
}

/**
 * Shows a host's request to turn on a device. A modal would take the focus, and a typed space could then turn the
 * microphone on.
 */
function DeviceRequest(): ReactNode {
  const t = useText()
  const d = useDeviceText()
  const call = useCall()
  const seat = useOwnSeat()
  const kind = useRoomUi(({ requestedDevice }) => requestedDevice)
  const close = () => useRoomUi.setState({ requestedDevice: undefined })
  const done = kind !== undefined && seat?.[kind] // The user has turned it on from the control bar.
  useEffect(() => {
    if (done) useRoomUi.setState({ requestedDevice: undefined })
  }, [done])
  if (!kind || (isViewer(seat) && !seat?.talking)) return null
  const agree = () => {
    close()
    call.turn(kind, true)
  }
  return (
    <Banner needsAnswer text={t(isViewer(seat) ? 'askedToTalk' : `asked_${kind}`)}>
      <Button size="xs" variant="default" onClick={close}>
        {t('notNow')}
      </Button>
      <Button size="xs" onClick={agree}>
        {d(`turn_${kind}_on`)}
      </Button>
    </Banner>
  )
}

/** Warns that nothing is being written. It cannot be dismissed, since the user believes that they are recording. */
function RecordingStalled(): ReactNode {
  const d = useDeviceText()
  return useRecordingStalled() && <Banner icon={<IconAlertTriangle size={18} />} text={d('recordingStalled')} />
}

function RehearsalBanner(): ReactNode {
  const t = useText()
  const call = useCall()
  const moderator = isModerator(useOwnSeat())
  const rehearsing = useRoom(({ room }) => room?.webinar.rehearsing)
  const count = useRoom(({ seats }) => seats.filter(({ place }) => place === 'lobby').length)
  if (!rehearsing) return null
  return (
    <Banner text={moderator ? t('rehearsingWith', { count }) : t('rehearsing')}>
      {moderator && (
        <Button size="xs" onClick={() => call.send('goLive', {})}>
          {t('goLive')}
        </Button>
      )}
    </Banner>
  )
}
