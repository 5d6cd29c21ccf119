import '@excalidraw/excalidraw/index.css'
import { Excalidraw, exportToCanvas, FONT_FAMILY, MainMenu, serializeAsJSON } from '@excalidraw/excalidraw'
import type { ExcalidrawImperativeAPI, ExcalidrawProps } from '@excalidraw/excalidraw/types'
import { Button, Group, Text } from '@mantine/core'
import { IconFocusCentered, IconRestore } from '@tabler/icons-react'
import { type ReactNode, useCallback, useEffect, useMemo, useRef, useState } from 'react'
import { useStore } from 'zustand'
import { fitInto } from '@/call/layout'
import type { BoardDocument, BoardPresence } from '@/documents/board'
import { useLanguage } from '@/i18n/language'
import { startTicker } from '@/media/ticker'
import { saveFile } from '@/platform/saveFile'
import classes from './Board.module.css'
import { connectBoard, undelete } from './connectBoard'
import { ExportMenu, SaveStatus, WhenOpened } from './DocumentFrame'
import { savePicture } from './savePicture'
import { useText } from './text'
import { useFollowing, viewOf } from './useBoardView'

interface Props {
  shared: BoardDocument
  title: string
  /** The meeting's topic, after which exported files are named. */
  topic: string
  /** Hides the exports. */
  confidential?: boolean
  /** The seat whose view can be followed. */
  presenter?: string
  /** Set for the presenter. What they see of the board is copied to it, for recordings. */
  mirror?: HTMLCanvasElement
  /** Draws the watermark over an exported picture. */
  overlay?(ctx: CanvasRenderingContext2D): void
  /** More buttons for the bar above the board. */
  children?: ReactNode
}

/** A large board opens no smaller than this. */
const legibleZoom = 0.5
const mirrorIntervalMs = 200
/** An exported picture is at most this many pixels wide and high, which any browser can hold. */
const largestPicture = 4096

// The board belongs to the meeting, so everything that loads, saves or embeds something else is off.
const options = {
  aiEnabled: false,
  validateEmbeddable: false,
  theme: 'light',
  initialData: { appState: { currentItemFontFamily: FONT_FAMILY.Nunito, currentItemStrokeWidth: 1 } },
  UIOptions: {
    canvasActions: { export: false, loadScene: false, saveToActiveFile: false, saveAsImage: false, toggleTheme: false },
  },
} satisfies ExcalidrawProps

export default function BoardEditor({
  shared,
  title,
  topic,
  confidential,
  presenter,
  mirror,
  overlay,
  children,
}: Props): ReactNode {
  const t = useText()
  const [api, setApi] = useState<ExcalidrawImperativeAPI>()
  const [following, setFollowing] = useFollowing(api, shared, presenter)
  const [wiped, setWiped] = useState<string[]>([])
  const onWiped = useCallback((ids: string[]) => setWiped((earlier) => [...earlier, ...ids]), [])
  const moderates = useStore(shared.state, ({ rights }) => rights.moderate)
  const name = `${topic} - ${t('board')}`
  const exportPicture = async (editor: ExcalidrawImperativeAPI) => {
    const getDimensions = (width: number, height: number) => {
      const scale = Math.min(2, largestPicture / Math.max(width, height))
      return { width: width * scale, height: height * scale, scale }
    }
    const scene = { elements: editor.getSceneElements(), files: editor.getFiles(), exportPadding: 24, getDimensions }
    savePicture(await exportToCanvas(scene), name, overlay)
  }
  const exportScene = (editor: ExcalidrawImperativeAPI) => {
    const scene = serializeAsJSON(editor.getSceneElements(), editor.getAppState(), editor.getFiles(), 'local')
    saveFile(new Blob([scene], { type: 'application/vnd.excalidraw+json' }), `${name}.excalidraw`)
  }
  return (
    <section className={classes.frame} aria-label={title} data-drawing>
      <Group h={40} px="sm" gap="xs" wrap="nowrap" flex="none">
        <Text size="sm" fw={500} truncate>
          {title}
        </Text>
        {api && <SaveStatus shared={shared} />}
        <Group ml="auto" gap={4} wrap="nowrap" flex="none">
          {api && moderates && wiped.length > 0 && (
            <Button
              size="compact-sm"
              leftSection={<IconRestore size={16} />}
              onClick={() => {
                undelete(api, wiped)
                setWiped([])
              }}
            >
              {t('restoreDeleted')}
            </Button>
          )}
          {api && presenter && (
            <Button
              size="compact-sm"
              variant={following ? 'light' : 'default'}
              aria-label={t('follow')}
              aria-pressed={following}
              onClick={() => setFollowing(!following)}
            >
              <IconFocusCentered size={16} />
              <Text span inherit ml={6} visibleFrom="xs">
                {t(following ? 'following' : 'follow')}
              </Text>
            </Button>
          )}
          {api && !confidential && (
            <ExportMenu
              formats={[
                [t('asPng'), () => exportPicture(api)],
                [t('asExcalidraw'), () => exportScene(api)],
              ]}
            />
          )}
          {children}
        </Group>
      </Group>
      <WhenOpened shared={shared}>
        <Canvas shared={shared} mirror={mirror} fits={!presenter} api={api} onReady={setApi} onWiped={onWiped} />
      </WhenOpened>
    </section>
  )
}

interface CanvasProps extends Pick<Props, 'shared' | 'mirror'> {
  /** Whether it starts by showing what is on the board. */
  fits: boolean
  api?: ExcalidrawImperativeAPI
  onReady(api?: ExcalidrawImperativeAPI): void
  onWiped(ids: string[]): void
}

function Canvas({ shared, mirror, fits, api, onReady, onWiped }: CanvasProps): ReactNode {
  const language = useLanguage()
  const { write: mayWrite, moderate } = useStore(shared.state, ({ rights }) => rights)
  const container = useRef<HTMLDivElement>(null)
  const presence = useRef<BoardPresence>({})
  const announce = useCallback(
    (change: BoardPresence) => {
      presence.current = { ...presence.current, ...change }
      if (shared.state.getState().rights.write) shared.setPresence(presence.current)
    },
    [shared],
  )
  // Excalidraw hands over its API before it has loaded, and loading would then empty the scene again.
  const awaitLoaded = useCallback(
    (editor: ExcalidrawImperativeAPI) => {
      const unsubscribe = editor.onChange((_, { isLoading }) => {
        if (isLoading) return
        unsubscribe()
        onReady(editor)
      })
    },
    [onReady],
  )
  useEffect(() => () => onReady(undefined), [onReady])
  const startsFitted = useRef(fits)
  useEffect(() => {
    if (!api) return
    const disconnect = connectBoard(api, shared, onWiped)
    if (startsFitted.current && api.getSceneElements().length > 0)
      api.scrollToContent(undefined, { fitToContent: true, viewportZoomFactor: 0.8, minZoom: legibleZoom })
    return () => {
      disconnect()
      shared.setPresence(null)
    }
  }, [api, shared, onWiped])
  useEffect(() => {
    if (!api || !mirror) return
    const announceView = () => {
      const view = viewOf(api.getAppState())
      if (String(view) !== String(presence.current.view)) announce({ view })
    }
    announceView()
    const unsubscribe = api.onChange(announceView)
    const stop = startTicker(mirrorIntervalMs, () => copyCanvases(container.current, mirror))
    return () => {
      unsubscribe()
      stop()
    }
  }, [api, mirror, announce])
  const onPointerUpdate = useCallback<NonNullable<ExcalidrawProps['onPointerUpdate']>>(
    ({ pointer: { x, y, tool }, button }) =>
      announce({ pointer: { x: Math.round(x), y: Math.round(y), tool }, button }),
    [announce],
  )
  // With no menu of ours, Excalidraw would show its own, which links to its website.
  const menu = useMemo(
    () => (
      <MainMenu>
        <MainMenu.DefaultItems.ClearCanvas />
      </MainMenu>
    ),
    [],
  )
  return (
    <div ref={container} className={classes.board} data-moderates={moderate || undefined}>
      <Excalidraw
        {...options}
        langCode={language === 'en' ? 'en' : 'zh-CN'}
        viewModeEnabled={!mayWrite}
        excalidrawAPI={awaitLoaded}
        onPointerUpdate={onPointerUpdate}
      >
        {menu}
      </Excalidraw>
    </div>
  )
}

/** Excalidraw draws on several canvases: the elements, a new element, and the cursors. */
function copyCanvases(from: HTMLElement | null, to: HTMLCanvasElement): void {
  const ctx = to.getContext('2d')
  if (!ctx) return
  ctx.fillStyle = 'white'
  ctx.fillRect(0, 0, to.width, to.height)
  for (const canvas of from?.querySelectorAll<HTMLCanvasElement>('canvas.excalidraw__canvas') ?? []) {
    const { left, top, width, height } = fitInto(canvas, to)
    if (canvas.width > 0 && canvas.height > 0) ctx.drawImage(canvas, left, top, width, height)
  }
}
