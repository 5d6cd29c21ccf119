import { type ReactNode, useEffect } from 'react'
import { useDarkRoom } from '@/ui/Appearance'
import { dismissDialogs } from '@/ui/dialogs'
import { Banners } from './Banners'
import { ControlBar } from './ControlBar'
import { useRoom } from './context'
import { MutedHint } from './MutedHint'
import classes from './Room.module.css'
import { RoomHeader } from './RoomHeader'
import { SidePanel } from './SidePanel'
import { Sound } from './Sound'
import { Stage } from './Stage'
import { useLocalRecording } from './useLocalRecording'
import { useNotices } from './useNotices'
import { usePollsOpen } from './usePollsOpen'
import { useReactions } from './useReactions'
import { useShortcuts } from './useShortcuts'
import { useView } from './view'
import { RoomWatermark } from './watermark'

export function Room(): ReactNode {
  const watermark = useRoom(({ room }) => room?.watermark)
  useDarkRoom()
  useNotices()
  usePollsOpen()
  useReactions()
  useShortcuts()
  useLocalRecording()
  useEffect(() => tidyUp, [])
  return (
    <div className={classes.room}>
      <RoomHeader />
      <div className={classes.middle}>
        <main className={classes.pictures}>
          <Stage />
          {watermark && <RoomWatermark />}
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

function tidyUp(): void {
  useView.setState(useView.getInitialState(), true)
  dismissDialogs()
  if (document.fullscreenElement) document.exitFullscreen().catch(() => {}) // it is already on its way out
}
