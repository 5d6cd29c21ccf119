import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { serverHas, useSite } from '@/session/site'
import { useOwnSeat, useRoom, useSeatAuth } from '../context'

export type OutgoingCall = Schemas['OutgoingCall']

export const isPending = ({ state }: OutgoingCall): boolean => ['calling', 'ringing', 'answered'].includes(state)

export const isRunning = (call: OutgoingCall): boolean => isPending(call) || call.state === 'connected'

/** Returns what this seat can do by telephone. It asks nothing of a server that has no telephone. */
export function useTelephone(): UseQueryResult<Schemas['RoomTelephone']> {
  const listening = useSite().telephone === true
  const params = useSeatAuth()
  const seat = useOwnSeat()
  const passcode = useRoom(({ room }) => room?.passcode)
  const confidential = useRoom(({ room }) => room?.confidential)
  return useQuery({
    // The answer depends on all of these.
    queryKey: ['roomTelephone', params, passcode, confidential, seat?.role, seat?.telephone],
    queryFn: () => callApi(api.GET('/rooms/{number}/telephone', { params }), handledInline),
    enabled: listening && serverHas('telephone') && seat?.place === 'inside',
    placeholderData: keepPreviousData,
    staleTime: 60_000,
    refetchInterval: ({ state }) => {
      const calls = state.data?.calls ?? []
      return calls.some(isPending) ? 700 : calls.some(isRunning) && 3000
    },
  })
}
