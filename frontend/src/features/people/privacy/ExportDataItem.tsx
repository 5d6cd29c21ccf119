import { Menu } from '@mantine/core'
import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, asFile, download } from '@/api/client'
import { useText } from './text'

/** The menu item that downloads what is stored about a user. */
export function ExportDataItem({ id }: { id: number }): ReactNode {
  const t = useText()
  const save = useMutation({
    mutationFn: () => download(api.GET('/users/{id}/data', { ...asFile, params: { path: { id } } })),
  })
  return <Menu.Item onClick={() => save.mutate()}>{t('exportData')}</Menu.Item>
}
