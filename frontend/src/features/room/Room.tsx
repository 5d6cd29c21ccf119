import { type ReactNode, useState } from 'react'
import { useDarkRoom } from '@/ui/Appearance'
import { Banners } from './Banners'
import { ControlBar } from './ControlBar'
import { useRoom } from './context'
import classes from './Room.module.css'
import { RoomHeader } from './RoomHeader'
import { Sound } from './Sound'
import { Stage, type View } from './Stage'
import { useNotices } from './useNotices'
import { ViewerWatermark } from './ViewerWatermark'

export function Room(): ReactNode {
  const [view, setView] = useState<View>('gallery')
  const watermark = useRoom(({ room }) => room?.watermark)
  useDarkRoom()
  useNotices()
  return (
    <div className={classes.room}>
      <RoomHeader view={view} onView={setView} />
      <main className={classes.middle}>
        <Stage view={view} />
        {watermark && <ViewerWatermark />}
        <div className={classes.banners}>
          <Banners />
          <Sound />
        </div>
      </main>
      <ControlBar />
    </div>
  )
}
