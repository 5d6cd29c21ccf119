import { ActionIcon, type ActionIconProps, ColorSwatch, Menu } from '@mantine/core'
import {
  type Icon,
  IconArrowBackUp,
  IconArrowUpRight,
  IconDots,
  IconEraser,
  IconFocus2,
  IconHighlight,
  IconLetterT,
  IconPencil,
  IconSquare,
  IconX,
} from '@tabler/icons-react'
import type { ComponentProps, ReactNode } from 'react'
import { useStore } from 'zustand'
import type { Seat } from '@/call/state'
import { savePicture } from '@/components/documents/savePicture'
import type { MarkEditor } from '@/documents/markEditor'
import { drawMarks } from '@/documents/marks'
import { useCall, useConfidential, useRoom } from '../context'
import { useRoomUi } from '../roomUi'
import { watermarkOverlay } from '../stage/watermark'
import classes from './Annotation.module.css'
import { colours, type Tool, useAnnotationUi } from './annotationUi'
import { DrawersItems, useSetsDrawers } from './DrawersItems'
import { useText } from './text'

const tools: [Tool, Icon][] = [
  ['pointer', IconFocus2],
  ['pen', IconPencil],
  ['highlighter', IconHighlight],
  ['arrow', IconArrowUpRight],
  ['box', IconSquare],
  ['text', IconLetterT],
  ['eraser', IconEraser],
]

type ToolButtonProps = ActionIconProps & ComponentProps<'button'> & { label: string; active?: boolean }

function ToolButton({ label, active, ...button }: ToolButtonProps): ReactNode {
  const look = active ? { variant: 'filled' } : { variant: 'subtle', color: 'gray' }
  return <ActionIcon size={32} aria-label={label} title={label} aria-pressed={active} {...look} {...button} />
}

interface Props {
  editor: MarkEditor
  sharer: Seat
  /** Returns the element that plays the shared screen. */
  video(): HTMLVideoElement | null | undefined
}

export function AnnotationTools({ editor, sharer, video }: Props): ReactNode {
  const t = useText()
  const call = useCall()
  const topic = useRoom(({ room }) => room?.topic)
  const { tool, colour } = useAnnotationUi()
  const moderates = useStore(editor.marks.state, ({ rights }) => rights.moderate)
  const canUndo = useStore(editor.steps, (steps) => steps.some(({ size }) => size > 0))
  const setsDrawers = useSetsDrawers(sharer)
  const confidential = useConfidential()
  const save = () => {
    const screen = video()
    if (!screen?.videoWidth) return
    const canvas = Object.assign(document.createElement('canvas'), {
      width: screen.videoWidth,
      height: screen.videoHeight,
    })
    const ctx = canvas.getContext('2d') as CanvasRenderingContext2D
    ctx.drawImage(screen, 0, 0)
    drawMarks(ctx, canvas, editor.marks.values())
    savePicture(canvas, `${topic} - ${t('annotate')}`, watermarkOverlay(call))
  }
  return (
    <div role="toolbar" aria-label={t('tools')} className={classes.tools}>
      {tools.map(([name, Glyph]) => (
        <ToolButton
          key={name}
          label={t(`tool_${name}`)}
          active={name === tool}
          onClick={() => useAnnotationUi.setState({ tool: name })}
        >
          <Glyph size={18} />
        </ToolButton>
      ))}
      <Menu position="top">
        <Menu.Target>
          <ToolButton label={t('colour')}>
            <ColorSwatch color={colours[colour]} size={18} />
          </ToolButton>
        </Menu.Target>
        <Menu.Dropdown>
          {(Object.keys(colours) as (keyof typeof colours)[]).map((name) => (
            <Menu.Item
              key={name}
              leftSection={<ColorSwatch color={colours[name]} size={16} />}
              onClick={() => useAnnotationUi.setState({ colour: name })}
            >
              {t(`colour_${name}`)}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      <ToolButton label={t('undo')} data-repeatable disabled={!canUndo} onClick={() => editor.undo()}>
        <IconArrowBackUp size={18} />
      </ToolButton>
      <Menu position="top">
        <Menu.Target>
          <ToolButton label={t('moreTools')}>
            <IconDots size={18} />
          </ToolButton>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item onClick={() => editor.erase()((_, own) => own)}>{t('clearMine')}</Menu.Item>
          {moderates && <Menu.Item onClick={() => editor.erase()(() => true)}>{t('clearAll')}</Menu.Item>}
          {moderates && !confidential && <Menu.Item onClick={save}>{t('savePicture')}</Menu.Item>}
          {setsDrawers && <DrawersItems sharer={sharer} />}
        </Menu.Dropdown>
      </Menu>
      <ToolButton label={t('stopAnnotating')} onClick={() => useRoomUi.setState({ annotating: false })}>
        <IconX size={18} />
      </ToolButton>
    </div>
  )
}
