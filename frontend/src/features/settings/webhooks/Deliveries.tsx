import { Badge, Button, Stack, Text } from '@mantine/core'
import { IconSend } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import { useCommon } from '@/i18n/common'
import { useFormat } from '@/session/time'
import { useSave } from '@/session/useSave'
import { Loaded } from '@/ui/layout/Loaded'
import { Notice } from '@/ui/layout/Notice'
import { DataTable } from '@/ui/lists/DataTable'
import { useText } from './text'

const colours = { delivered: 'teal', waiting: 'orange', failed: 'danger' }

/** Lists what has been sent to one webhook lately, the newest first. */
export function Deliveries({ id }: { id: number }): ReactNode {
  const t = useText()
  const c = useCommon()
  const format = useFormat()
  const query = useQuery({
    queryKey: ['webhookDeliveries', id],
    queryFn: () => callApi(api.GET('/webhooks/{id}/deliveries', { params: { path: { id } } }), handledInline),
    refetchInterval: 3000,
  })
  return (
    <Loaded query={query}>
      {(deliveries) =>
        deliveries.length === 0 ? (
          <Notice icon={IconSend} title={t('noDeliveries')} text={t('deliveriesAbout')} />
        ) : (
          <Stack gap="xs">
            <Text size="sm" c="dimmed">
              {t('deliveriesAbout')}
            </Text>
            <DataTable
              items={deliveries}
              keyOf={({ id }) => id}
              columns={[
                {
                  title: t('event'),
                  cell: ({ event, messageId }) => (
                    <>
                      {event}
                      <Text size="xs" c="dimmed" style={{ overflowWrap: 'anywhere' }}>
                        {messageId}
                      </Text>
                    </>
                  ),
                },
                {
                  title: t('status'),
                  cell: ({ status, problem }) => (
                    <>
                      <Badge color={colours[status]}>{t(`status_${status}`)}</Badge>
                      <Text size="xs" c="dimmed" maw={220}>
                        {problem}
                      </Text>
                    </>
                  ),
                },
                { title: t('triedAt'), cell: ({ triedAt }) => format(triedAt, 'precise') },
                { title: t('attempts'), cell: ({ attempts }) => attempts },
                { title: c('actions'), pinned: true, cell: (delivery) => <Resend id={id} deliveryId={delivery.id} /> },
              ]}
            />
          </Stack>
        )
      }
    </Loaded>
  )
}

function Resend(path: { id: number; deliveryId: number }): ReactNode {
  const t = useText()
  const resend = useSave(
    () => callApi(api.POST('/webhooks/{id}/deliveries/{deliveryId}/resend', { params: { path } })),
    { successMessage: t('resent') },
  )
  return (
    <Button size="xs" variant="default" loading={resend.isPending} onClick={() => resend.mutate()}>
      {t('resend')}
    </Button>
  )
}
