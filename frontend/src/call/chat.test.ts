import { expect, test } from 'vitest'
import { sends, withLinks } from './chat'

test('only web addresses become links', () => {
  const links = (text) => withLinks(text).flatMap((piece) => (piece.link ? [piece.text] : []))
  expect(links('见https://a.cn/x?y=1，和 http://b.cn. javascript:alert(1)')).toEqual([
    'https://a.cn/x?y=1',
    'http://b.cn',
  ])
})

test('Enter that confirms an input method’s candidate sends nothing', () => {
  const keys = [{}, { isComposing: true }, { keyCode: 229 }, { shiftKey: true }]
  expect(keys.map((key) => sends({ key: 'Enter', ...key }))).toEqual([true, false, false, false])
})
