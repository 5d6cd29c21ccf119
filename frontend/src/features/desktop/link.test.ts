import { expect, test } from 'vitest'
import { meetingLink } from './link'

test.each([
  ['no=823 4567 8901&pwd=12', `${location.origin}/j/82345678901?pwd=12`],
  ['url=/my/ann.lee', `${location.origin}/my/ann.lee`],
  ['url=https://a.cn/j/82345678901%3Fpass=x', 'https://a.cn/j/82345678901?pass=x'],
  ['url=https://a.cn/users', undefined],
  ['url=javascript:/j/1', undefined],
  ['url=http://', undefined],
  ['', undefined],
])('/launch?%s', (query, link) => expect(meetingLink(new URLSearchParams(query))?.href).toBe(link))
