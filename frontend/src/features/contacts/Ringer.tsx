import { Button, Group, Stack, Text } from '@mantine/core'
import { IconPhone, IconPhoneOff } from '@tabler/icons-react'
import { type ReactNode, useEffect } from 'react'
import { useNavigate } from 'react-router'
import { api, call } from '@/api/client'
import type { Schemas } from '@/api/types'
import type { Start } from '@/call/start'
import { stayOnline, usePresence } from '@/people/presence'
import { notify } from '@/platform/desktop'
import { mayGoTo } from '@/session/leaving'
import { Dialog } from '@/ui/Dialog'
import { UserAvatar } from '@/ui/UserAvatar'
import { text, useText } from './text'

/** Keeps the user online on every screen, and shows a call when one rings. */
export default function Ringer(): ReactNode {
  useEffect(stayOnline, [])
  const ring = usePresence(({ rings }) => rings[0])
  return ring && <Incoming key={ring.id} ring={ring} />
}

/** Two notes every few seconds, until the returned function is called. */
function chime(): () => void {
  const context = new AudioContext()
  const play = () => {
    if (context.state !== 'running') return // nothing has been clicked on this page yet
    for (const [i, frequency] of [660, 880].entries()) {
      const [note, at] = [new OscillatorNode(context, { frequency }), context.currentTime + i * 0.25]
      const volume = new GainNode(context, { gain: 0.15 })
      volume.gain.setTargetAtTime(0, at, 0.15)
      note.connect(volume).connect(context.destination)
      note.start(at)
      note.stop(at + 0.8)
    }
  }
  const timers = [setTimeout(play, 200), setInterval(play, 2500)]
  return () => {
    timers.forEach(clearTimeout)
    context.close()
  }
}

function Incoming({ ring: { id, from, avatar, topic, path } }: { ring: Schemas['Ring'] }): ReactNode {
  const t = useText()
  const navigate = useNavigate()
  useEffect(chime, [])
  useEffect(() => notify(text('isCalling', { name: from }), topic), [from, topic])
  const answer = (accept: boolean) =>
    call(api.POST('/rings/{id}/answer', { params: { path: { id } }, body: { accept } })).then(
      () => accept && navigate(path, { state: { camera: false } satisfies Start }),
      () => {}, // it has been shown: the call was already over
    )
  const accept = async () => (await mayGoTo(path)) && answer(true)
  return (
    <Dialog title={t('isCalling', { name: from })} size="sm" onClose={() => answer(false)}>
      <Stack align="center" ta="center">
        <UserAvatar path={avatar} size={80} />
        <Text size="sm">{topic}</Text>
        <Group grow w="100%">
          <Button color="danger" leftSection={<IconPhoneOff size={18} />} onClick={() => answer(false)}>
            {t('decline')}
          </Button>
          <Button color="teal" leftSection={<IconPhone size={18} />} onClick={accept}>
            {t('accept')}
          </Button>
        </Group>
      </Stack>
    </Dialog>
  )
}
