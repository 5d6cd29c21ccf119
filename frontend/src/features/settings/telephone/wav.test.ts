import { expect, test } from 'vitest'
import { toWav } from './wav'

test('two channels become the mono file that the server takes', () => {
  const file = toWav([Float32Array.of(1, 2, -0.5), Float32Array.of(0, 2, -0.5)])
  const text = (from: number, to: number) => new TextDecoder().decode(file.slice(from, to))
  expect([text(0, 4), text(8, 16), text(36, 40)]).toEqual(['RIFF', 'WAVEfmt ', 'data'])
  expect([...new Uint16Array(file, 16, 10)]).toEqual([16, 0, 1, 1, 16_000, 0, 32_000, 0, 2, 16])
  expect([...new Int16Array(file, 40)]).toEqual([6, 0, 16_383, 32_767, -16_383])
})
