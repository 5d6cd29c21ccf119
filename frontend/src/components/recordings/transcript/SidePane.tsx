import { Button, Tabs } from '@mantine/core'
import { IconAlertTriangle, IconFileText } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { api, callApi } from '@/api/client'
import type { Open } from '@/components/recordings/DownloadItems'
import { isAdmin, useSession } from '@/session/me'
import { useSite } from '@/session/site'
import { useSave } from '@/session/useSave'
import { Loaded } from '@/ui/layout/Loaded'
import { Notice } from '@/ui/layout/Notice'
import type { Cue } from './cues'
import { Lines } from './Lines'
import { MinutesPane } from './MinutesPane'
import { type Opened, type Transcript, useMinutes } from './queries'
import classes from './Transcript.module.css'
import { useText } from './text'
import { Working } from './Working'

export type SideTab = 'transcript' | 'minutes'

interface Props {
  opened: Opened
  transcript: Transcript
  currentId?: number
  firstTab?: SideTab
  open: Open
  onPick(cue: Cue): void
}

/** The transcript and the minutes, each on a tab. */
export function SidePane({ opened, transcript, currentId, firstTab = 'transcript', open, onPick }: Props): ReactNode {
  const t = useText()
  const { me } = useSession()
  const { languageModel } = useSite()
  const { cues, own, transcriptId } = transcript
  const minutes = useMinutes(opened, transcriptId > 0)
  const [tab, setTab] = useState<string | null>(firstTab)
  const mayDraft = own && transcriptId > 0 && (languageModel || (me && isAdmin(me)))
  const isVideo = !opened.kind
  const goTo = (cue: Cue) => {
    onPick(cue)
    if (!isVideo) setTab('transcript')
  }
  return (
    <Tabs className={classes.side} value={tab} onChange={setTab} keepMounted={false}>
      <Tabs.List>
        <Tabs.Tab value="transcript">{t('transcript')}</Tabs.Tab>
        {(mayDraft || Boolean(minutes.data?.revision)) && <Tabs.Tab value="minutes">{t('minutes')}</Tabs.Tab>}
      </Tabs.List>
      <Tabs.Panel value="transcript" className={tab === 'transcript' ? classes.pane : undefined}>
        {isVideo && own && cues.every(({ gap }) => gap) ? (
          <Untranscribed id={opened.id} transcribing={transcript.transcribing} />
        ) : (
          <Lines {...{ cues, currentId, onPick }} editable={own} open={opened.mayDownload ? open : undefined} />
        )}
      </Tabs.Panel>
      <Tabs.Panel value="minutes" className={tab === 'minutes' ? classes.pane : undefined}>
        <Loaded query={minutes}>
          {(data) => <MinutesPane transcript={transcript} minutes={data} onPick={goTo} />}
        </Loaded>
      </Tabs.Panel>
    </Tabs>
  )
}

function Untranscribed({ id, transcribing }: { id: number; transcribing: Transcript['transcribing'] }): ReactNode {
  const t = useText()
  const start = useSave(() => callApi(api.POST('/recordings/{id}/transcribe', { params: { path: { id } } })), {
    successMessage: '',
  })
  if (transcribing.queued)
    return <Working icon={IconFileText} title={t('transcribing')} progress={transcribing.progress} />
  return (
    <Notice
      icon={transcribing.problem ? IconAlertTriangle : IconFileText}
      title={transcribing.problem || t('none')}
      text={!transcribing.problem && t('noneAdvice')}
    >
      <Button loading={start.isPending} onClick={() => start.mutate()}>
        {t('transcribe')}
      </Button>
    </Notice>
  )
}
