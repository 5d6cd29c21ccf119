import { act } from 'react'
import { createRoot, type Root } from 'react-dom/client'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { type Renew, renewerOf, useAccessDenied } from './access'

const answer = (url: string) => Response.json({ code: '00000', data: { url } })
const refuse = (status: number, reason: string, words = '') =>
  Response.json({ code: 'A0401', reason, msg: words, errorMessage: words }, { status })
const pass = (ms: number) => act(() => vi.advanceTimersByTimeAsync(ms))

let root: Root
let server: () => Response

function Watching({ renew }: { renew: Renew }) {
  return useAccessDenied(renew) ?? 'playing'
}

async function watch(reopen = vi.fn()) {
  const renew = renewerOf({ id: 7, pass: 'first' }, reopen)
  await act(async () => root.render(<Watching renew={renew} />))
  return renew
}

beforeEach(() => {
  vi.useFakeTimers()
  vi.stubGlobal('IS_REACT_ACT_ENVIRONMENT', true)
  vi.stubGlobal('fetch', async () => server())
  root = createRoot(document.body.appendChild(document.createElement('div')))
})

afterEach(async () => {
  await act(async () => root.unmount())
  vi.useRealTimers()
})

test('a player stops with the reason soon after its link is over', async () => {
  server = () => answer('/fresh')
  await watch()
  await pass(60_000)
  expect(document.body.textContent).toBe('playing')
  server = () => refuse(404, 'link_over', 'This link has expired')
  await pass(16_000)
  expect(document.body.textContent).toBe('This link has expired')
})

test.each([429, 500, 502])('a server that answers %i has not said no', async (status) => {
  server = () => refuse(status, 'trouble', 'Trouble')
  await watch()
  await pass(60_000)
  expect(document.body.textContent).toBe('playing')
})

test('a pass that has timed out opens the recording again', async () => {
  server = () => refuse(404, 'pass_over')
  const renew = await watch(vi.fn(async () => ({ id: 7, pass: 'second', url: '/reopened' })))
  expect(await renew()).toBe('/reopened')
})
