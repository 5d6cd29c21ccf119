import { type ReactNode, useEffect, useRef } from 'react'

interface Props {
  track: MediaStreamTrack
  mirrored?: boolean
  /** Shows all of the picture instead of filling the box. */
  whole?: boolean
}

/** A picture that fills its parent. It is always silent, so that it may always play. */
export function Video({ track, mirrored, whole }: Props): ReactNode {
  const ref = useRef<HTMLVideoElement>(null)
  useEffect(() => {
    const video = ref.current
    if (!video) return
    video.srcObject = new MediaStream([track])
    return () => {
      video.srcObject = null
    }
  }, [track])
  return (
    <video
      ref={ref}
      autoPlay
      playsInline
      muted
      style={{
        position: 'absolute',
        inset: 0,
        width: '100%',
        height: '100%',
        objectFit: whole ? 'contain' : 'cover',
        scale: mirrored ? '-1 1' : undefined,
      }}
    />
  )
}
