import { ActionIcon, Badge, Button, FileButton, Group, SegmentedControl, Text } from '@mantine/core'
import { IconPlayerPlay } from '@tabler/icons-react'
import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useRef, useState } from 'react'
import { api, asMultipart, callApi, upload } from '@/api/client'
import type { Schemas } from '@/api/types'
import { currentLanguage } from '@/i18n/language'
import { useSave } from '@/session/useSave'
import { confirmDialog } from '@/ui/dialogs/dialogs'
import { Panel, Rows } from '@/ui/layout/Page'
import { toast } from '@/ui/toast'
import { useText } from './text'
import { sampleRate, toWav } from './wav'

type Prompt = Schemas['PromptInfo']

const route = '/telephone/prompts/{language}/{name}'
const maxSeconds = 30

export function Prompts({ prompts }: { prompts: Prompt[] }): ReactNode {
  const t = useText()
  const [language, setLanguage] = useState<string>(currentLanguage)
  const languages = (
    <SegmentedControl
      size="xs"
      aria-label={t('language')}
      data={(['zh-cn', 'en'] as const).map((value) => ({ value, label: t(`language_${value}`) }))}
      value={language}
      onChange={setLanguage}
    />
  )
  return (
    <Panel title={t('prompts')} description={t('promptsAbout')} actions={languages}>
      <Rows>
        {prompts
          .filter((prompt) => prompt.language === language)
          .map((prompt) => (
            <PromptRow key={language + prompt.name} {...prompt} />
          ))}
      </Rows>
    </Panel>
  )
}

/** Resolves when the sound has been played. */
async function play(wav: ArrayBuffer): Promise<void> {
  const context = new AudioContext()
  try {
    const source = new AudioBufferSourceNode(context, { buffer: await context.decodeAudioData(wav) })
    source.connect(context.destination)
    source.start()
    await new Promise((resolve) => source.addEventListener('ended', resolve))
  } finally {
    await context.close()
  }
}

function PromptRow({ language, name, text, replaced }: Prompt): ReactNode {
  const t = useText()
  const params = { path: { language, name } }
  const resetPicker = useRef<() => void>(null)
  const playing = useMutation({
    mutationFn: async () => play((await api.GET(route, { params, parseAs: 'arrayBuffer' })).data ?? new ArrayBuffer()),
    onError: ({ message }) => toast.error(message),
  })
  const save = useSave((file?: Blob) =>
    callApi(file ? api.POST(route, { params, ...asMultipart, body: upload(file) }) : api.DELETE(route, { params })),
  )
  // The browser converts whatever it can play, so that the server needs to read only one format.
  const replace = async (file: File | null) => {
    if (!file) return
    resetPicker.current?.()
    const decoder = new OfflineAudioContext(1, 1, sampleRate)
    const sound = await decoder.decodeAudioData(await file.arrayBuffer()).catch(() => undefined)
    if (!sound || sound.duration > maxSeconds) toast.error(t(sound ? 'tooLong' : 'notAudio'))
    else
      save.mutate(new Blob([toWav(Array.from({ length: sound.numberOfChannels }, (_, i) => sound.getChannelData(i)))]))
  }
  const restore = async () => {
    if (await confirmDialog(t('restore'), t('restoreQuestion', { text }), t('restore'))) save.mutate(undefined)
  }
  return (
    <Group role="group" aria-label={text} gap="xs" wrap="nowrap">
      <ActionIcon
        variant="subtle"
        color="gray"
        aria-label={t('play', { text })}
        loading={playing.isPending}
        onClick={() => playing.mutate()}
      >
        <IconPlayerPlay size={16} />
      </ActionIcon>
      <Text component="div" size="sm" flex={1} lang={language}>
        {text} {replaced && <Badge size="sm">{t('replaced')}</Badge>}
      </Text>
      {replaced && (
        <Button variant="subtle" color="gray" size="compact-sm" flex="none" onClick={restore}>
          {t('restore')}
        </Button>
      )}
      <FileButton accept="audio/*" resetRef={resetPicker} onChange={replace}>
        {(props) => (
          <Button {...props} variant="subtle" size="compact-sm" flex="none" loading={save.isPending}>
            {t('replace')}
          </Button>
        )}
      </FileButton>
    </Group>
  )
}
