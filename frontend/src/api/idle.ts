let lastInput = Date.now()
let busy = () => false

/** Starts to note when the person last did something on this page. While `alsoWhile` returns true, they are not idle. */
export function followInput(alsoWhile: () => boolean): void {
  busy = alsoWhile
  const note = () => {
    lastInput = Date.now()
  }
  for (const type of ['pointerdown', 'pointermove', 'keydown', 'wheel'])
    window.addEventListener(type, note, { capture: true, passive: true })
}

/** The seconds since then. The server takes the shortest time that any tab reports, for its idle timeout. */
export function idleSeconds(): number {
  if (busy()) lastInput = Date.now()
  return Math.max(0, Math.floor((Date.now() - lastInput) / 1000))
}
