import { type ReactNode, useState } from 'react'
import { useDarkRoom } from '@/ui/Appearance'
import { Banners } from './Banners'
import { ControlBar } from './ControlBar'
import classes from './Room.module.css'
import { RoomHeader } from './RoomHeader'
import { Sound } from './Sound'
import { Stage, type View } from './Stage'
import { useNotices } from './useNotices'

export function Room(): ReactNode {
  const [view, setView] = useState<View>('gallery')
  useDarkRoom()
  useNotices()
  return (
    <div className={classes.room}>
      <RoomHeader view={view} onView={setView} />
      <main className={classes.middle}>
        <Stage view={view} />
        <div className={classes.banners}>
          <Banners />
          <Sound />
        </div>
      </main>
      <ControlBar />
    </div>
  )
}
