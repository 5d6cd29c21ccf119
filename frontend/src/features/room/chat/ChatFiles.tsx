import { Anchor, Button, CloseButton, Group, Paper, Progress, Stack, Text, UnstyledButton } from '@mantine/core'
import { IconFile } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import type { Schemas } from '@/api/types'
import { postFile } from '@/api/upload'
import { fitInto } from '@/call/layout'
import { useCommon } from '@/i18n/common'
import { openDialog } from '@/ui/dialogs/dialogs'
import { formatFileSize } from '@/ui/format'
import { toast } from '@/ui/toast'
import { CallContext, useCall, useConfidential, useRoom, useSeatAuth } from '../context'
import { RoomWatermark } from '../stage/watermark'
import { text } from '../text'
import classes from './Chat.module.css'

const maxBytes = 50 * 2 ** 20

interface Upload {
  id: number
  name: string
  done: number
  cancel(): void
}

/** Uploads are kept outside the chat panel, which may be closed while they run. */
const useUploads = create<Upload[]>(() => [])
let lastId = 0

/** Returns a function that sends files to everyone, or to the seat `to`. */
export function useSendFiles(to: string): (files: Iterable<File>) => void {
  const { path, header } = useSeatAuth()
  const send = async (file: File) => {
    const { name, size } = file
    if (size > maxBytes) return toast.error(text('fileTooLarge', { name }))
    const [id, controller] = [++lastId, new AbortController()]
    const change = (how: (uploads: Upload[]) => Upload[]) => useUploads.setState(how, true)
    change((all) => [...all, { id, name, done: 0, cancel: () => controller.abort() }])
    await postFile(`/rest/v1/rooms/${path.number}/files?${new URLSearchParams({ name, to })}`, file, {
      headers: header,
      signal: controller.signal,
      onProgress: (done) => change((all) => all.map((one) => (one.id === id ? { ...one, done } : one))),
    }).catch(
      (error: Error) => controller.signal.aborted || toast.error(text('fileNotSent', { name, why: error.message })),
    )
    change((all) => all.filter((one) => one.id !== id))
  }
  return (files) => [...files].forEach(send)
}

export function Uploads(): ReactNode {
  const c = useCommon()
  return useUploads().map(({ id, name, done, cancel }) => (
    <Group key={id} gap="xs" wrap="nowrap">
      <Text size="xs" truncate maw="50%">
        {name}
      </Text>
      <Progress flex={1} size="sm" value={done * 100} aria-label={name} />
      <CloseButton size="sm" aria-label={c('cancel')} onClick={cancel} />
    </Group>
  ))
}

/** The largest size in pixels at which an image is shown in the chat. */
const preview = { width: 240, height: 180 }

export function Attachment({ file, image }: { file: Schemas['File']; image?: Schemas['Image'] }): ReactNode {
  const { path } = useSeatAuth()
  const call = useCall()
  const url = `/rest/v1/rooms/${path.number}/files/${file.id}`
  const confidential = useConfidential()
  // The file was sent before the meeting became confidential, and the server no longer hands it out.
  if (confidential)
    return (
      <Text size="sm" c="dimmed" td="line-through">
        {file.name}
      </Text>
    )
  if (image) {
    const full = (
      <CallContext value={call}>
        <FullImage url={url} name={file.name} />
      </CallContext>
    )
    const enlarge = () => openDialog(file.name, () => full, 'xl')
    const { width, height } = fitInto(image, { width: Math.min(preview.width, image.width), height: preview.height })
    return (
      <UnstyledButton display="block" maw="100%" onClick={enlarge}>
        <img
          src={url}
          alt={file.name}
          loading="lazy"
          className={classes.image}
          style={{ width: Math.max(24, width), height: Math.max(24, height) }}
        />
      </UnstyledButton>
    )
  }
  return (
    <Paper withBorder p="xs" mt={4}>
      <Group gap="xs" wrap="nowrap">
        <IconFile size={28} stroke={1.4} style={{ flex: 'none' }} />
        <div style={{ minWidth: 0, overflowWrap: 'anywhere' }}>
          <Anchor href={url} download size="sm" underline="always">
            {file.name}
          </Anchor>
          <Text size="xs" c="dimmed">
            {formatFileSize(file.size)}
          </Text>
        </div>
      </Group>
    </Paper>
  )
}

function FullImage({ url, name }: { url: string; name: string }): ReactNode {
  const watermark = useRoom(({ room }) => room?.watermark)
  return (
    <Stack align="center" pos="relative">
      {watermark && <RoomWatermark />}
      <img src={url} alt={name} className={classes.image} style={{ maxHeight: '65dvh' }} />
      <Button component="a" href={url} download variant="default">
        {text('download')}
      </Button>
    </Stack>
  )
}
