import { expect, test } from 'vitest'
import { personColours } from './appearance/theme'
import { colourOf, initialsOf } from './UserAvatar'

test.each([
  ['李雷', '李雷'],
  ['王小明', '小明'],
  ['欧阳娜娜（市场部）', '娜娜'],
  ['张伟 David', '张伟'],
  ['David张', 'D'],
  ['ann', 'A'],
  ['Ann Marie O’Neil', 'AO'],
  ['  émile   zola ', 'ÉZ'],
  ['𠮷田', '𠮷田'],
  ['🎉 Bob', 'B'],
  ['1 7', '17'],
  ['+86138****8000', ''],
  ['🎉', ''],
  ['', ''],
])('%j is shown as %j', (name, want) => {
  expect(initialsOf(name)).toBe(want)
})

test('names spread over all the colours', () => {
  const names = [...'赵钱孙李周吴郑王冯陈'].flatMap((family) => [...'伟芳娜敏静'].map((given) => family + given))
  expect(new Set(names.map(colourOf))).toEqual(new Set(personColours))
})

test.each(personColours)('white initials can be read on %s', (colour) => {
  const [red, green, blue] = colour
    .match(/\w\w/g)
    .map((hex) => ((Number.parseInt(hex, 16) / 255 + 0.055) / 1.055) ** 2.4)
  expect(1.05 / (0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05)).toBeGreaterThan(4.5)
})
