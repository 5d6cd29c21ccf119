import { useEffect, useRef, useState } from 'react'
import { type Floor, nextFloor, takeoverMs } from '@/call/floor'
import { useMedia, useRoom } from './context'

/** The seat that has the stage in speaker view. It is never one's own. */
export function useFloor(): string | undefined {
  const self = useRoom(({ self }) => self)
  const speakers = useMedia(({ speakers }) => speakers)
  const floor = useRef<Floor>({})
  const [holder, setHolder] = useState<string>()
  useEffect(() => {
    const others = speakers.filter((id) => id !== self)
    const step = () => {
      const before = floor.current.holder
      floor.current = nextFloor(floor.current, others, performance.now())
      // React takes an update after each of many queued messages for an endless loop, even one that changes nothing.
      if (floor.current.holder !== before) setHolder(floor.current.holder)
    }
    step()
    const timer = setInterval(step, takeoverMs / 4)
    return () => clearInterval(timer)
  }, [speakers, self])
  return holder
}
