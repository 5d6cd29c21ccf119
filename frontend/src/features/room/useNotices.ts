import { useEffect } from 'react'
import { text as deviceText } from '@/devices/text'
import { toast } from '@/ui/toast'
import { useCall } from './context'
import { text } from './text'

export function useRefusals(): void {
  const call = useCall()
  useEffect(
    () => call.listen(({ type, data }) => type === 'refused' && data.command !== 'join' && toast.error(data.msg)),
    [call],
  )
}

/** Toasts what happens to this person without their doing. */
export function useNotices(): void {
  const call = useCall()
  useRefusals()
  useEffect(
    () => call.listen(({ type, data }) => type === 'stopped' && toast.info(text(`stopped_${data.source}`))),
    [call],
  )
  useEffect(
    () =>
      call.devices.store.subscribe((now, before) => {
        for (const kind of ['microphone', 'camera'] as const) {
          const { problem } = now[kind]
          if (problem && now[kind] !== before[kind]) {
            toast.error(deviceText(`problem_${problem}`, { device: deviceText(`lower_${kind}`) }))
          }
        }
      }),
    [call],
  )
}
