import { type ReactNode, useEffect } from 'react'
import { useDarkRoom } from '@/ui/Appearance'
import { Watermark } from '@/ui/Watermark'
import { Banners } from './Banners'
import { ControlBar } from './ControlBar'
import { MutedHint } from './MutedHint'
import classes from './Room.module.css'
import { RoomHeader } from './RoomHeader'
import { SidePanel } from './SidePanel'
import { Sound } from './Sound'
import { Stage } from './Stage'
import { useLocalRecording } from './useLocalRecording'
import { useNotices } from './useNotices'
import { useShortcuts } from './useShortcuts'
import { useView } from './view'
import { useWatermark } from './watermark'

export function Room(): ReactNode {
  const watermark = useWatermark()
  useDarkRoom()
  useNotices()
  useShortcuts()
  useLocalRecording()
  useEffect(() => () => useView.setState(useView.getInitialState(), true), [])
  return (
    <div className={classes.room}>
      <RoomHeader />
      <div className={classes.middle}>
        <main className={classes.pictures}>
          <Stage />
          {watermark && <Watermark text={watermark} overPictures />}
          <div className={classes.banners}>
            <Banners />
            <Sound />
          </div>
          <MutedHint />
        </main>
        <SidePanel />
      </div>
      <ControlBar />
    </div>
  )
}
