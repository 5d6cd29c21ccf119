import { useEffect } from 'react'
import { isViewer, ownSeat } from '@/call/state'
import type { InputKind } from '@/media/devices'
import { useCall } from '../context'
import { togglePanel } from '../roomUi'

const sentencePauseMs = 1500

/** Installs the keyboard shortcuts, which are Zoom's: Alt with A, V, Y, U or H, and holding Space for push-to-talk. */
export function useShortcuts(): void {
  const call = useCall()
  useEffect(() => {
    const may = (kind: InputKind) => {
      const seat = ownSeat(call.room.getState())
      return !isViewer(seat) || (kind === 'microphone' && seat?.talking === true)
    }
    const toggle = (kind: InputKind) => () => may(kind) && call.turn(kind, !call.isOn(kind))
    const actions: Record<string, (() => void) | undefined> = {
      a: toggle('microphone'),
      v: toggle('camera'),
      y: () => call.send('hand', { raised: !ownSeat(call.room.getState())?.hand }),
      u: () => togglePanel('people'),
      h: () => togglePanel('chat'),
    }
    let talking = false
    let typedAt = Number.NEGATIVE_INFINITY
    const release = () => {
      if (talking) call.turn('microphone', false)
      talking = false
    }
    const down = (event: KeyboardEvent) => {
      const action = event.altKey && !event.ctrlKey && actions[event.code.replace('Key', '').toLowerCase()]
      // Space keeps its usual meaning in a text field, on the whiteboard, and on a button that has the keyboard's focus.
      const taken =
        event.target instanceof Element &&
        event.target.matches(
          'input, textarea, select, [contenteditable="true"], .excalidraw, :is(a, button):focus-visible',
        )
      // If a text field has just vanished under someone who is typing, their next space is not push-to-talk.
      const midSentence = event.timeStamp - typedAt < sentencePauseMs
      if (!action && (event.key === 'Process' || /^\S$/u.test(event.key))) typedAt = event.timeStamp
      const talks =
        event.code === 'Space' && (talking || (!taken && !midSentence && may('microphone') && !call.isOn('microphone')))
      if (!action && !talks) return
      event.preventDefault()
      if (event.repeat) return
      if (action) action()
      else call.turn('microphone', true)
      talking ||= talks
    }
    const up = (event: KeyboardEvent) => event.code === 'Space' && release()
    const listening = new AbortController()
    const { signal } = listening
    addEventListener('keydown', down, { signal })
    addEventListener('keyup', up, { signal })
    addEventListener('blur', release, { signal })
    // Blur a control after a mouse click. Otherwise Space would press it again.
    addEventListener(
      'click',
      ({ detail, target }) =>
        detail > 0 && target instanceof Element && target.closest<HTMLElement>('footer button')?.blur(),
      { signal, capture: true },
    )
    return () => listening.abort()
  }, [call])
}
