import { Menu } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Schemas } from '@/api/types'
import { saveFile } from '@/platform/saveFile'
import { useZone } from '@/session/time'
import { useText } from './text'

/** Asks the server for a URL to play or download a recording. The server writes an audit entry for it. */
export type Open = (opening: Schemas['Opening']) => Promise<Schemas['Opened']>

export function DownloadItems({ recording, open }: { recording: { hasChat: boolean }; open: Open }): ReactNode {
  const t = useText()
  const timezone = useZone()
  return (['video', 'audio', 'chat'] as const)
    .filter((part) => part !== 'chat' || recording.hasChat)
    .map((download) => (
      <Menu.Item key={download} onClick={async () => saveFile((await open({ download, timezone })).url)}>
        {t(`download_${download}`)}
      </Menu.Item>
    ))
}
