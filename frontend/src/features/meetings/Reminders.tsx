import { Button, Group, Text } from '@mantine/core'
import { notifications } from '@mantine/notifications'
import { useQuery } from '@tanstack/react-query'
import { useEffect } from 'react'
import { useNavigate } from 'react-router'
import { api, call } from '@/api/client'
import { common } from '@/i18n/common'
import { notify } from '@/platform/desktop'
import { mayGoTo } from '@/session/leaving'
import { useFormat } from '@/session/time'
import { pathOf } from './queries'
import { text } from './text'

const leadMs = 5 * 60_000
const item = 'reminded'

/** Reminds of each date once in each tab, five minutes before it starts. */
export default function Reminders(): null {
  const navigate = useNavigate()
  const format = useFormat()
  const { data } = useQuery({
    queryKey: ['reminders'],
    queryFn: () => {
      const query = { from: new Date().toISOString(), to: new Date(Date.now() + leadMs).toISOString() }
      return call(api.GET('/agenda', { params: { query } }), () => true)
    },
    refetchInterval: 30_000,
    refetchIntervalInBackground: true,
  })
  useEffect(() => {
    for (const entry of data ?? []) {
      const id = `${item} ${entry.id} ${entry.date.start}`
      if (
        Date.parse(entry.date.start) < Date.now() ||
        sessionStorage.getItem(id) ||
        location.pathname.endsWith(entry.number)
      )
        continue
      sessionStorage.setItem(id, 'yes')
      const startsAt = text('startsAt', { time: format(entry.date.start, 'time') })
      notify(entry.topic, startsAt)
      const join = async () => {
        if (!(await mayGoTo(pathOf(entry)))) return
        notifications.hide(id)
        navigate(pathOf(entry))
      }
      const message = (
        <Group justify="space-between" wrap="nowrap">
          <Text size="sm">{startsAt}</Text>
          <Button size="xs" onClick={join}>
            {text('join')}
          </Button>
        </Group>
      )
      notifications.show({
        id,
        title: entry.topic,
        message,
        position: 'top-right',
        autoClose: 2 * leadMs,
        closeButtonProps: { 'aria-label': common('close') },
      })
    }
  }, [data, navigate, format])
  return null
}
