import { useEffect, useState } from 'react'
import { watchFloor } from '@/call/floor'
import { useCall, useRoom } from './context'

/** The seat that has the stage in speaker view. It is never one's own. */
export function useFloor(): string | undefined {
  const { media } = useCall()
  const self = useRoom(({ self }) => self)
  const [holder, setHolder] = useState<string>()
  useEffect(() => watchFloor(media.store, self, setHolder), [media, self])
  return holder
}
