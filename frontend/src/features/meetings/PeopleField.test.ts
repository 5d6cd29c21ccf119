import { expect, test } from 'vitest'
import { withTyped } from './PeopleField'

const ann = { value: 'user 7', label: 'Ann (ann@a.cn)' }

test.each([
  [[], 'bo@b.cn', ['email bo@b.cn']],
  [[], 'Ann@a.cn; bo@b.cn', ['user 7', 'email bo@b.cn']],
  [[ann], 'ann@a.cn', ['user 7']],
])('with %j picked and Ann still offered, leaving %j behind picks %j', (picked, typed, want) => {
  expect(withTyped(picked, typed, [ann]).map(({ value }) => value)).toEqual(want)
})
