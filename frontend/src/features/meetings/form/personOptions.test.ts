import { expect, test, vi } from 'vitest'
import { useSession } from '@/session/me'
import { pendingText, resolvePendingText, withAddresses, withPendingText } from './personOptions'

const ann = { value: 'user 7', label: 'Ann (ann@a.cn)' }
const colleagues = [
  { value: 'user 6', label: 'Joann (joann@a.cn)' },
  ann,
  { value: 'user 8', label: '李雷 (li1@a.cn)' },
  { value: 'user 9', label: '李雷 (li2@a.cn)' },
]
const shown = (picked) => [withPendingText(picked, '').map(({ value }) => value), pendingText(picked)]

test.each([
  [[], 'bo@b.cn', ['email bo@b.cn'], ''],
  [[], 'Ann@a.cn; bo@b.cn', ['user 7', 'email bo@b.cn'], ''],
  [[ann], 'ann@a.cn', ['user 7'], ''],
  [[], '"Berg, Bo" <bo＠b.cn>，韩梅梅', ['email bo@b.cn'], '韩梅梅'],
  [[], 'An', [], 'An'],
])('with %j picked, leaving %j behind picks %j and keeps %j', (picked, typed, ...want) => {
  expect(shown(withAddresses(withPendingText(picked, typed), colleagues))).toEqual(want)
})

test.each([
  ['ann', true, ['user 7'], ''],
  ['An', true, [], 'An'],
  ['李雷、Ann', true, ['user 7'], '李雷'],
  ['li2@a.cn, bo@b.cn', true, ['user 9', 'email bo@b.cn'], ''],
  ['li2@a.cn, bo@b.cn', false, ['user 9'], 'bo@b.cn'],
  ['bo@', true, [], 'bo@'],
  [' ', true, [], ''],
])('saving with %j still typed (outsiders: %s) picks %j and keeps %j', async (typed, anyone, ...want) => {
  expect(shown(await resolvePendingText(withPendingText([], typed), anyone, 1, async () => colleagues))).toEqual(want)
})

test('a delegate can invite themselves, but not the host', async () => {
  const list = [
    { userId: 2, displayName: 'Director', email: '' },
    { userId: 3, displayName: 'Assistant', email: '' },
  ]
  useSession.setState({ me: list[1] })
  vi.stubGlobal('fetch', async () => Response.json({ code: '00000', data: { list } }))
  const resolved = await resolvePendingText(withPendingText([], 'Assistant, Director'), false, 2)
  expect(shown(resolved)).toEqual([['user 3'], 'Director'])
})
