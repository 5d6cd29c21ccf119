import { spawn } from 'node:child_process'
import { join, more } from './support/room'
import { freePort } from './support/server'
import { button, expect, field, test } from './support/test'

test('a host streams to an allowed address, and everyone is told', async ({ server, visit }) => {
  const address = `rtmp://127.0.0.1:${await freePort()}/live`
  const host = await visit('/systemSettings?tab=streaming', { token: await server.token() })
  await field(host, 'Allowed addresses').fill(address)
  await button(host, 'Save').click()
  await expect.poll(async () => (await server.asOwner('GET /settings')).streaming.addresses).toBe(address)
  const { joinUrl } = await server.asOwner('POST /meetings', { topic: 'Town hall' })
  await host.goto(joinUrl)
  await join(host)

  const dialog = host.getByRole('dialog', { name: 'Live stream' })
  const goLive = async () => {
    await field(host, 'Stream key').fill('key')
    await button(host, 'Go live').click()
  }
  await more(host, 'Live stream')
  await goLive()
  await expect(dialog).toContainText('cannot reach that address')
  await expect(field(host, 'Stream key')).toHaveValue('')

  const receiver = spawn('ffmpeg', [
    '-v',
    'debug',
    '-listen',
    '1',
    '-i',
    `${address}/key`,
    '-c',
    'copy',
    '-f',
    'null',
    '-',
  ])
  let printed = ''
  receiver.stderr.on('data', (chunk) => {
    printed += chunk
  })
  try {
    await expect.poll(() => printed).toContain('Opening')
    await goLive()
    await expect(dialog.getByRole('alert')).toContainText('Live')
    await expect.poll(() => printed, { timeout: 30_000 }).toMatch(/Video: h264.*1280x720/)

    const guest = await visit(joinUrl)
    await expect(guest.getByText('This meeting is being streamed live')).toBeVisible()
    await join(guest, 'Ann')
    const mark = guest.getByRole('status').filter({ hasText: /^Live$/ })
    await expect(mark).toBeVisible()
    await button(host, 'Stop streaming').click()
    await expect(mark).toHaveCount(0)
  } finally {
    receiver.kill('SIGKILL')
  }
})
