import { useEffect } from 'react'
import { create } from 'zustand'
import { retryDelay, Socket } from '@/api/socket'
import { token } from '@/api/token'
import type { Schemas } from '@/api/types'
import { queryClient } from '@/session/queryClient'
import { refreshMe } from '@/session/watch'
import { toast } from '@/ui/toast'
import { text } from './text'

export type PresenceState = Schemas['Status']['state']

interface Presence {
  states: Record<number, PresenceState>
  rings: Schemas['Ring'][]
  missed: Schemas['MissedCall'][]
}

export const usePresence = create<Presence>(() => ({ states: {}, rings: [], missed: [] }))

let socket: Socket<Required<Schemas['PresenceCommands']>, Schemas['PresenceEvents']> | undefined
const followed = new Set<number[]>()
const follow = () => socket?.send('follow', { users: [...new Set([...followed].flat())] })

const refreshNotices = () => queryClient.invalidateQueries({ queryKey: ['notices'] })

/** Keeps the presence socket connected, and so the user online, until the returned function is called. */
export function connectPresence(): () => void {
  let failures = 0
  let timer: ReturnType<typeof setTimeout> | undefined
  const open = () => {
    socket = new Socket('/rest/v1/presence/socket', {
      message: ({ type, data }) => {
        if (failures > 0) refreshNotices() // Some may have come while the socket was closed.
        failures = 0
        if (type === 'status')
          usePresence.setState(({ states }) => ({ states: { ...states, [data.userId]: data.state } }))
        if (type === 'ring') usePresence.setState(({ rings }) => ({ rings: [...rings, data] }))
        if (type === 'ringStopped')
          usePresence.setState(({ rings }) => ({ rings: rings.filter(({ id }) => id !== data.id) }))
        if (type === 'missedCalls') usePresence.setState({ missed: data.calls })
        if (type === 'accountChanged') refreshMe()
        if (type === 'noticesChanged') refreshNotices()
        if (type === 'ringAnswered') toast.info(text(`answer_${data.outcome}`, { name: data.name }))
      },
      closed: () => {
        usePresence.setState({ rings: [] }) // The server resends the calls that are still ringing.
        refreshMe() // The server also closes the socket when the session is revoked.
        timer = setTimeout(open, retryDelay(failures) * Math.min(++failures, 5))
      },
    })
    socket.send('signOn', { token: token.get(), features: ['missedCalls', 'accountChanges', 'notices'] })
    if (followed.size > 0) follow()
  }
  open()
  return () => {
    clearTimeout(timer)
    socket?.close()
    socket = undefined
    usePresence.setState(usePresence.getInitialState())
  }
}

/** Subscribes to the presence of these users while the caller is mounted. */
export function useFollowPresence(ids: number[]): void {
  const key = ids.join()
  useEffect(() => {
    const wanted = key ? key.split(',').map(Number) : []
    followed.add(wanted)
    follow()
    return () => void followed.delete(wanted)
  }, [key])
}
