import { beforeEach, expect, test, vi } from 'vitest'
import { api, callApi } from '@/api/client'
import { token } from '@/api/token'
import { requestHeaders } from '@/api/transport'
import { setLanguage } from '@/i18n/language'
import { toast } from '@/ui/toast'
import { showsMeeting } from './inMeeting'
import { setMe, useSession } from './me'
import { refreshMe, watchSession } from './watch'

vi.mock('./inMeeting', () => ({ showsMeeting: vi.fn(), isInMeeting: vi.fn() }))

const tokenOf = (sub: string, hours = 1) =>
  `h.${btoa(JSON.stringify({ sub, exp: Date.now() / 1000 + hours * 3600 }))}.s`
const answer = (status: number, body: object) => vi.stubGlobal('fetch', async () => Response.json(body, { status }))
const ann = tokenOf('1')
const rightsChanged = vi.fn()
watchSession(rightsChanged)

function otherTabStores(value: string) {
  localStorage.setItem('accessToken', value)
  window.dispatchEvent(new Event('storage'))
}

beforeEach(() => {
  vi.spyOn(location, 'reload').mockReturnValue().mockClear()
  vi.mocked(showsMeeting).mockReturnValue(false)
  token.set(ann)
  setMe({ userId: 1, roles: ['2'] })
  rightsChanged.mockClear()
})

test('when another tab signs in as someone else, this one reloads and never acts as them', () => {
  const bob = tokenOf('2')
  otherTabStores(bob)
  expect(location.reload).toHaveBeenCalledOnce()
  expect(requestHeaders().sid).toBe(ann)
  token.clear()
  expect(localStorage.getItem('accessToken')).toBe(bob)
})

test('a meeting goes on under its own account', () => {
  vi.mocked(showsMeeting).mockReturnValue(true)
  otherTabStores(tokenOf('2'))
  expect(location.reload).not.toHaveBeenCalled()
  expect(requestHeaders().sid).toBe(ann)
})

test('a newer token of the same account is taken without a reload', () => {
  const renewed = tokenOf('1', 12)
  otherTabStores(renewed)
  expect(location.reload).not.toHaveBeenCalled()
  expect(requestHeaders().sid).toBe(renewed)
})

test('a session that was ended signs out', async () => {
  answer(401, { code: 'A0230' })
  await refreshMe()
  expect(token.get()).toBe('')
  expect(location.reload).toHaveBeenCalledOnce()
})

test('neither an outage nor a session that ran out takes the page away', async () => {
  answer(502, {})
  await refreshMe()
  token.set(tokenOf('1', -1))
  answer(401, { code: 'A0230' })
  await refreshMe()
  expect(location.reload).not.toHaveBeenCalled()
})

test('in a meeting, a call with an expired token fails and the page stays', async () => {
  const said = vi.spyOn(toast, 'error').mockReturnValue()
  setLanguage('en')
  vi.mocked(showsMeeting).mockReturnValue(true)
  answer(401, { code: 'A0230' })
  await expect(callApi(api.GET('/contacts/page'))).rejects.toThrow()
  await refreshMe()
  expect(said).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('This meeting is not affected'))
  expect(location.reload).not.toHaveBeenCalled()
  expect(token.get()).toBe(ann)
})

test('a new role shows, and has the screen checked again', async () => {
  answer(200, { code: '00000', data: { userId: 1, roles: ['1'] } })
  await refreshMe()
  await refreshMe()
  expect(useSession.getState().me.roles).toEqual(['1'])
  expect(rightsChanged).toHaveBeenCalledOnce()
})
