import { Button, Group, Text } from '@mantine/core'
import { type NotificationsState, notifications, notificationsStore, useNotifications } from '@mantine/notifications'
import { useQuery } from '@tanstack/react-query'
import { useEffect } from 'react'
import { useLocation, useNavigate } from 'react-router'
import { api, callApi } from '@/api/client'
import { serverNow } from '@/api/clock'
import { common } from '@/i18n/common'
import { notify } from '@/platform/desktop'
import { confirmNavigation } from '@/session/inMeeting'
import { serverHas } from '@/session/site'
import { useFormat } from '@/session/time'
import { preferencesQuery } from './planning/queries'
import { type AgendaEntry, joinPathOf, refreshMs } from './queries'
import { text } from './text'

const defaultLeadMinutes = 5
const prefix = 'reminded'

const idOf = ({ id, date }: AgendaEntry) => `${prefix} ${id} ${date.start}`

function remindersIn({ notifications: shown, queue }: NotificationsState): string[] {
  return [...shown, ...queue].flatMap(({ id }) => (id?.startsWith(prefix) ? [id] : []))
}

function hideAllBut(wanted: string[]): void {
  for (const id of remindersIn(notificationsStore.getState())) if (!wanted.includes(id)) notifications.hide(id)
}

/**
 * Shows a reminder before each occurrence that the user has not declined, once per tab. A reminder disappears when its occurrence is
 * deleted or moved, or when the user opens that meeting.
 */
export default function Reminders(): null {
  const navigate = useNavigate()
  const { pathname } = useLocation()
  const format = useFormat()
  const showing = remindersIn(useNotifications()).length > 0
  const preferences = useQuery({ ...preferencesQuery, enabled: serverHas('teamPlanning') })
  const leadMs = (preferences.data?.reminderMinutes ?? defaultLeadMinutes) * 60_000
  const { data } = useQuery({
    queryKey: ['reminders', leadMs],
    enabled: !preferences.isLoading,
    queryFn: () => {
      const query = { from: new Date(serverNow()).toISOString(), to: new Date(serverNow() + leadMs).toISOString() }
      return callApi(api.GET('/agenda', { params: { query } }), () => true)
    },
    refetchInterval: showing ? refreshMs : 30_000,
    refetchIntervalInBackground: true,
  })
  useEffect(() => () => hideAllBut([]), []) // This unmounts when the user signs out.
  useEffect(() => {
    const isOpen = ({ number }: AgendaEntry) => pathname.endsWith(number)
    // Whoever has been in a meeting needs no reminder of it after leaving.
    for (const entry of data?.filter(isOpen) ?? []) sessionStorage.setItem(idOf(entry), 'yes')
    const wanted = data?.filter((entry) => entry.answer !== 'no' && !isOpen(entry)) ?? []
    hideAllBut(wanted.map(idOf))
    for (const entry of wanted) {
      const id = idOf(entry)
      if (Date.parse(entry.date.start) < serverNow() || sessionStorage.getItem(id)) continue
      sessionStorage.setItem(id, 'yes')
      const startsAt = text('startsAt', { time: format(entry.date.start, 'time') })
      notify(entry.topic, startsAt)
      const join = async () => {
        if (!(await confirmNavigation(joinPathOf(entry)))) return
        notifications.hide(id)
        navigate(joinPathOf(entry))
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
        position: 'bottom-left', // Incoming calls use the top right.
        autoClose: leadMs + defaultLeadMinutes * 60_000,
        closeButtonProps: { 'aria-label': common('close') },
      })
    }
  }, [data, pathname, navigate, format, leadMs])
  return null
}
