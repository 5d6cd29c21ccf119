import { Alert } from '@mantine/core'
import { IconTrash } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import { useText } from './text'
import type { Opened } from './transcript/queries'

/** Tells the owner that what they have opened is in their bin, which an old link or notice does not show. */
export function BinNotice({ opened: { id, kind, topic } }: { opened: Opened }): ReactNode {
  const t = useText()
  const query = { shelf: 'bin', kind, keywords: topic, pageSize: 100 } as const
  const { data } = useQuery({
    queryKey: ['bin', query],
    queryFn: () => callApi(api.GET('/recordings/page', { params: { query } }), handledInline),
    gcTime: 0,
  })
  const binned = data?.list.find((one) => one.id === id)
  return (
    binned && (
      <Alert color="orange" p="sm" mb="sm" icon={<IconTrash size={18} />}>
        {t('inBin')}
      </Alert>
    )
  )
}
