import {
  type Icon,
  IconArrowBackUp,
  IconBadgeCc,
  IconBroadcast,
  IconChalkboard,
  IconChalkboardOff,
  IconChartBar,
  IconCloudUp,
  IconCopy,
  IconFileText,
  IconHandStop,
  IconHeadphones,
  IconKey,
  IconLayoutBoardSplit,
  IconMessage,
  IconMessageQuestion,
  IconNotes,
  IconPhone,
  IconPictureInPicture,
  IconPlayerPause,
  IconPlayerPlay,
  IconPlayerRecord,
  IconPlayerStop,
  IconScreenShare,
  IconScreenShareOff,
  IconSparkles,
  IconUserPlus,
  IconUsers,
  IconVideo,
} from '@tabler/icons-react'
import { useStore } from 'zustand'
import { useShallow } from 'zustand/shallow'
import { openPictureInPicture } from '@/call/pictureInPicture'
import { canRecordLocally } from '@/call/recorder'
import { isModerator, isViewer, serverSupports } from '@/call/state'
import { openEffectsDialog } from '@/components/devices/Effects'
import { pickScreen } from '@/components/devices/pickScreen'
import { useText as useDeviceText } from '@/components/devices/text'
import { canShareScreen, captureBoard } from '@/media/screen'
import { useSession } from '@/session/me'
import { useSite } from '@/session/site'
import { copy } from '@/ui/clipboard'
import { confirmDialog, openDialog } from '@/ui/dialogs/dialogs'
import { toast } from '@/ui/toast'
import { useCall, useOwnSeat, usePending, useRoom } from '../context'
import { awaitsVote, pollSetsOf } from '../polls/pollSets'
import { type Panel, togglePanel, useRoomUi } from '../roomUi'
import { watermarkOverlay } from '../stage/watermark'
import { openStreamDialog } from '../streaming/StreamDialog'
import { useText as useStreamText } from '../streaming/text'
import { useTelephone } from '../telephone/useTelephone'
import { useText } from '../text'
import { claimHost } from './claimHost'
import { invitation } from './invitation'
import { leave as askAndLeave } from './leaving'

export interface Action {
  icon: Icon
  label: string
  /** The narrowest window in which the action has its own button. In a narrower one it is in the More menu. */
  minWidth: 'any' | 'medium' | 'wide' | 'never'
  onClick(): void
  count?: number
  /** Whether `count` is of things that wait for the user, in which case it also shows on the More button. */
  needsAttention?: boolean
  tone?: 'active'
}

/** Selects counts rather than lists, so that the control bar renders only when a count changes. */
function useCounts(): Record<'people' | 'polls' | 'unanswered' | 'questions' | 'unread', number> {
  const read = useRoomUi(({ lastReadId }) => lastReadId)
  return useRoom(
    useShallow(({ seats, polls, questions, chat, self }) => ({
      people: seats.length,
      polls: polls.length,
      unanswered: pollSetsOf(polls.filter(awaitsVote)).length,
      questions: questions.filter(({ progress }) => progress === 'open').length,
      unread: chat.filter(({ id, from, deleted }) => id > read && from !== self && !deleted).length,
    })),
  )
}

/** Returns the control bar's actions for this seat, in order. */
export function useActions(): { actions: Action[]; end(): void; leave(): void } {
  const t = useText()
  const call = useCall()
  const site = useSite()
  const { me } = useSession()
  const seat = useOwnSeat()
  const d = useDeviceText()
  const s = useStreamText()
  const room = useRoom(({ room }) => room)
  const panel = useRoomUi(({ panel }) => panel)
  const audioOnly = useRoomUi(({ audioOnly }) => audioOnly)
  const captions = useRoomUi(({ captions }) => captions)
  const { people, polls, unanswered, questions, unread } = useCounts()
  const pendingHand = usePending().findLast((command) => command.type === 'hand' && !command.data.seat)
  const handUp = pendingHand?.type === 'hand' ? pendingHand.data.raised : Boolean(seat?.hand)
  const sharing = useStore(call.screen, (capture) => capture !== undefined && !capture.board)
  const presenting = useStore(call.screen, (capture) => Boolean(capture?.board))
  const hasDocuments = useRoom((state) => serverSupports(state, 'documents'))
  const telephone = useTelephone().data
  const end = async () => {
    if (await confirmDialog(t('endForAll'), t('endQuestion', { topic: room?.topic ?? '' }), t('endForAll')))
      call.send('end', {})
  }
  const leave = () => askAndLeave(call)
  if (!seat || !room) return { actions: [], end, leave }

  const share = async () => {
    const capture = await pickScreen()
    if (capture) call.share(capture)
  }
  const inviteContacts = async () => {
    const { default: InviteContacts } = await import('./InviteContacts') // Loaded lazily, since guests never need it.
    openDialog(t('invite'), () => <InviteContacts number={room.number} />, 'lg')
  }
  const active = (is: unknown) => (is ? 'active' : undefined)
  const toggles = (name: Panel, icon: Icon, minWidth: Action['minWidth']): Action => ({
    icon,
    minWidth,
    label: t(name),
    tone: active(panel === name),
    onClick: () => togglePanel(name),
  })
  const [onStage, webinar] = [!isViewer(seat), room.webinar.on]
  const { cloud, cloudAllowed, localAllowed } = room.recording
  const actions: (Action | false | undefined)[] = [
    onStage &&
      canShareScreen() && {
        icon: sharing ? IconScreenShareOff : IconScreenShare,
        label: t(sharing ? 'stopSharing' : 'share'),
        minWidth: 'medium',
        tone: active(sharing),
        onClick: sharing ? () => call.stopSharing() : share,
      },
    onStage &&
      hasDocuments && {
        icon: presenting ? IconChalkboardOff : IconChalkboard,
        label: t(presenting ? 'closeBoard' : 'board'),
        minWidth: 'wide',
        tone: active(presenting),
        onClick: () => (presenting ? call.stopSharing() : call.share(captureBoard())),
      },
    onStage && { ...toggles('people', IconUsers, 'medium'), count: people },
    webinar && {
      ...toggles('questions', IconMessageQuestion, onStage ? 'medium' : 'any'),
      needsAttention: true,
      count: onStage ? questions : 0,
    },
    { ...toggles('chat', IconMessage, 'any'), count: unread, tone: active(panel === 'chat' || unread) },
    hasDocuments && toggles('notes', IconNotes, 'wide'),
    {
      icon: IconHandStop,
      label: t(handUp ? 'lowerHand' : 'raiseHand'),
      minWidth: onStage || seat.talking ? (webinar ? 'never' : 'medium') : 'any',
      tone: active(handUp),
      onClick: () => call.send('hand', { raised: !handUp }),
    },
    (isModerator(seat) || polls > 0) && {
      ...toggles('polls', IconChartBar, 'wide'),
      count: unanswered,
      needsAttention: true,
    },
    room.transcription?.available && {
      icon: IconBadgeCc,
      label: t(captions ? 'hideCaptions' : 'showCaptions'),
      minWidth: isModerator(seat) ? 'never' : onStage ? 'wide' : 'medium',
      tone: active(captions),
      onClick: () => useRoomUi.setState({ captions: !captions }),
    },
    room.transcription?.available && toggles('transcript', IconFileText, 'never'),
    isModerator(seat) && !webinar && toggles('breakouts', IconLayoutBoardSplit, 'never'),
    isModerator(seat) &&
      cloudAllowed && {
        icon: cloud === 'off' ? IconCloudUp : IconPlayerStop,
        label: t(cloud === 'off' ? 'recordToCloud' : 'stopCloud'),
        minWidth: cloud === 'off' && seat.breakout === 0 ? 'wide' : 'never',
        onClick: () => call.send('record', { cloud: cloud === 'off' ? 'on' : 'off' }),
      },
    isModerator(seat) &&
      cloud !== 'off' && {
        icon: cloud === 'on' ? IconPlayerPause : IconPlayerPlay,
        label: t(cloud === 'on' ? 'pauseRecording' : 'resumeRecording'),
        minWidth: 'never',
        onClick: () => call.send('record', { cloud: cloud === 'on' ? 'paused' : 'on' }),
      },
    onStage &&
      localAllowed &&
      canRecordLocally() && {
        icon: seat.recording ? IconPlayerStop : IconPlayerRecord,
        label: t(seat.recording ? 'stopLocal' : 'recordLocally'),
        minWidth: 'never',
        onClick: () => {
          call.send('recordLocally', { on: !seat.recording })
          if (!isModerator(seat) && !seat.mayRecord) toast.info(t('askedToRecord'))
        },
      },
    Boolean(room.streaming?.status || (seat.role === 'host' && room.streaming?.addresses)) && {
      icon: IconBroadcast,
      label: s('title'),
      minWidth: 'never',
      onClick: () => openStreamDialog(call),
    },
    seat.breakout > 0 && {
      icon: IconArrowBackUp,
      label: t('toMainRoom'),
      minWidth: 'wide',
      onClick: () => call.send('visit', { breakout: 0 }),
    },
    onStage && me && { icon: IconUserPlus, label: t('invite'), minWidth: 'never', onClick: inviteContacts },
    (telephone?.dialIn !== undefined || telephone?.mayCallMe) && toggles('telephone', IconPhone, 'never'),
    onStage && {
      icon: IconCopy,
      label: t('copyInvitation'),
      minWidth: 'never',
      onClick: () => copy(invitation(room, seat.name, site, telephone?.dialIn)),
    },
    onStage && {
      icon: IconSparkles,
      label: d('effects'),
      minWidth: 'never',
      onClick: () => openEffectsDialog(call.devices),
    },
    {
      icon: audioOnly ? IconVideo : IconHeadphones,
      label: t(audioOnly ? 'showVideo' : 'audioOnly'),
      minWidth: 'never',
      onClick: () => {
        useRoomUi.setState({ audioOnly: !audioOnly })
        if (!audioOnly) call.devices.set('camera', false)
      },
    },
    document.pictureInPictureEnabled &&
      !audioOnly && {
        icon: IconPictureInPicture,
        label: t('float'),
        minWidth: 'never',
        onClick: () => openPictureInPicture(call, watermarkOverlay(call)).catch(() => toast.error(t('floatFailed'))),
      },
    seat.role !== 'host' && { icon: IconKey, label: t('claimHost'), minWidth: 'never', onClick: () => claimHost(call) },
  ]
  return { actions: actions.filter((action) => !!action), end, leave }
}
