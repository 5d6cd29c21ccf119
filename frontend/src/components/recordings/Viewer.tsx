import { Alert, Button, Group, Skeleton } from '@mantine/core'
import { IconLinkOff, IconPlayerPlay, IconTrash } from '@tabler/icons-react'
import { type ReactNode, useCallback, useRef, useState } from 'react'
import { api, callApi, type ErrorHandler, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useSite } from '@/session/site'
import { dismissDialogs, openDialog } from '@/ui/dialogs/dialogs'
import { Loaded } from '@/ui/layout/Loaded'
import { Notice } from '@/ui/layout/Notice'
import { type Renew, renewerOf, useAccessDenied } from './access'
import type { Open } from './DownloadItems'
import { Player, type PlayerHandle } from './Player'
import { useText } from './text'
import { type Cue, cueFrom, currentCue } from './transcript/cues'
import { type Opened, type Transcript, useTranscript } from './transcript/queries'
import { SidePane, type SideTab } from './transcript/SidePane'
import classes from './transcript/Transcript.module.css'

interface Props {
  opened: Opened
  open: Open
  renew?: Renew
  /** The name in the watermark if the viewer is not signed in. */
  guest?: string
  /** The moment of the meeting to begin at, in milliseconds. */
  moment?: number
  firstTab?: SideTab
}

/** Shows one of the user's recordings or transcripts, or one that is shared with them, in a dialog. */
export async function openViewer(id: number, moment?: number, firstTab?: SideTab): Promise<void> {
  const open = (body: Schemas['Opening'], handled?: ErrorHandler) =>
    callApi(api.POST('/recordings/{id}/open', { params: { path: { id } }, body }), handled)
  const opened = await open({})
  const renew = renewerOf(opened, () => open({}, handledInline))
  openDialog(
    opened.topic,
    () => (
      <>
        {opened.inBin && <BinNotice />}
        <Viewer {...{ opened, open, renew, moment, firstTab }} />
      </>
    ),
    opened.kind ? 'xl' : '78rem',
  )
}

/** Tells the owner that what they have opened is in their bin, which an old link or notice does not show. */
function BinNotice(): ReactNode {
  const t = useText()
  return (
    <Alert color="orange" p="sm" mb="sm" icon={<IconTrash size={18} />}>
      {t('inBin')}
    </Alert>
  )
}

/** Shows a cloud recording with its transcript, or a transcript by itself. It stops if the viewer loses access. */
export function Viewer(props: Props): ReactNode {
  const t = useText()
  const refusal = useAccessDenied(props.renew)
  const query = useTranscript(props.opened)
  if (refusal) return <Notice icon={IconLinkOff} title={refusal} text={t('askTheOwner')} />
  if (props.opened.kind)
    return <Loaded query={query}>{(transcript) => <TranscriptAlone {...props} transcript={transcript} />}</Loaded>
  // A video plays even if its transcript cannot be read, as on an older server.
  const settled = query.data || query.failureCount > 0 || query.errorUpdateCount > 0
  return settled ? <VideoWithTranscript {...props} transcript={query.data} /> : <Skeleton h="50dvh" />
}

function VideoWithTranscript({
  opened,
  open,
  renew,
  guest,
  moment,
  transcript,
}: Props & { transcript?: Transcript }): ReactNode {
  const { speech } = useSite()
  const player = useRef<PlayerHandle>(null)
  const cues = transcript?.cues ?? []
  const first = cueFrom(cues, moment)
  const [currentId, setCurrentId] = useState(first?.id)
  const onPick = useCallback(({ position }: Cue) => player.current?.seek(position), [])
  const beside = transcript && (cues.length > 0 || (transcript.own && speech))
  return (
    <div className={classes.viewer} data-beside={beside || undefined}>
      <Player
        {...{ renew, guest, cues }}
        ref={player}
        url={opened.url}
        start={first?.position}
        onTime={(seconds) => setCurrentId(currentCue(cues, seconds)?.id)}
      />
      {beside && <SidePane {...{ opened, transcript, currentId, open, onPick }} />}
    </div>
  )
}

function TranscriptAlone({
  opened,
  open,
  moment,
  firstTab,
  transcript,
}: Props & { transcript: Transcript }): ReactNode {
  const t = useText()
  const { cues, videos } = transcript
  const [current, setCurrent] = useState(cueFrom(cues, moment))
  const watch = (id: number) => {
    dismissDialogs()
    openViewer(id, current && Date.parse(current.at))
  }
  return (
    <div className={classes.viewer}>
      <SidePane {...{ opened, transcript, open, firstTab }} currentId={current?.id} onPick={setCurrent} />
      {videos.length > 0 && (
        <Group gap="xs">
          {videos.map((id, i) => (
            <Button
              key={id}
              size="xs"
              variant="light"
              leftSection={<IconPlayerPlay size={14} />}
              onClick={() => watch(id)}
            >
              {videos.length > 1 ? t('watchNumber', { number: i + 1 }) : t('watch')}
            </Button>
          ))}
        </Group>
      )}
    </div>
  )
}
