import { useEffect } from 'react'
import { moderates, ownSeat } from '@/call/state'
import { useCall, useRoom } from './context'
import { useView } from './view'

/** Opens the panel for a poll that awaits this seat's vote, also after a late join, and for results as they are shared. */
export function usePollsOpen(): void {
  const call = useCall()
  const awaited = useRoom(
    (state) => !moderates(ownSeat(state)) && state.polls.findLast(({ phase, voted }) => phase === 'open' && !voted)?.id,
  )
  useEffect(() => {
    if (awaited) useView.setState({ panel: 'polls' })
  }, [awaited])
  useEffect(
    () =>
      call.listen(
        ({ type, data }) => type === 'poll' && data.phase === 'shared' && useView.setState({ panel: 'polls' }),
      ),
    [call],
  )
}
