import type { ReactNode } from 'react'
import { api, asFile, download } from '@/api/client'
import { serverHas } from '@/session/site'
import { Panel } from '@/ui/layout/Page'
import { ExportButton } from '@/ui/lists/ExportButton'
import { useText } from './text'

/** Lets the user download what is stored about them. */
export function OwnData(): ReactNode {
  const t = useText()
  if (!serverHas('security')) return null
  const save = () => download(api.GET('/profile/data', asFile))
  return <Panel title={t('title')} description={t('about')} actions={<ExportButton save={save} />} />
}
