import { spawn } from 'node:child_process'
import { join, tile } from './support/room'
import { freePort } from './support/server'
import { button, expect, field, test } from './support/test'

test('an outside invitee proves their address, and joins a confidential meeting', async ({ server, visit }) => {
  const [port, email] = [await freePort(), 'lawyer@example.org']
  const smtp = spawn('aiosmtpd', ['-n', '-l', `127.0.0.1:${port}`], { env: { ...process.env, PYTHONUNBUFFERED: '1' } })
  let mails = ''
  smtp.stdout.on('data', (chunk) => {
    mails += chunk
  })
  try {
    const { mail } = await server.asOwner('GET /settings')
    await server.asOwner('PUT /settings/mail', {
      ...mail,
      host: '127.0.0.1',
      port,
      security: 'none',
      from: 'meet@example.com',
    })
    const host = await visit('/meeting', { token: await server.token() })
    await button(host, 'Schedule').first().click()
    await field(host, 'Topic').fill('Takeover')
    await host.getByLabel('Invitees', { exact: true }).first().fill(email)
    await field(host, 'Topic').click()
    await field(host, 'Confidential').check()
    await expect(field(host, 'Watermark')).toBeChecked()
    await button(host, 'Save').click()
    await expect.poll(async () => (await server.asOwner('GET /meetings/page')).total).toBe(1)
    const { joinUrl } = (await server.asOwner('GET /meetings/page')).list[0]
    await host.goto(joinUrl)
    await join(host)

    const lawyer = await visit(joinUrl)
    await field(lawyer, 'E-mail').fill(email)
    await expect(lawyer.getByText('Takeover')).toHaveCount(0)
    await button(lawyer, 'Send a code').click()
    await expect.poll(() => mails).toMatch(/code is \d{6}/)
    await lawyer.locator('[autocomplete=one-time-code]').fill(mails.match(/code is (\d{6})/)?.[1] ?? '')
    await button(lawyer, 'Continue').click()
    await expect(lawyer.getByRole('heading', { name: 'Takeover' })).toBeVisible()
    await join(lawyer, 'Lawyer')
    await expect(tile(host, 'Lawyer')).toContainText('Guest')

    await button(lawyer, 'Chat').click()
    await expect(button(lawyer, 'Chat options')).toBeVisible()
    await expect(button(lawyer, 'Send a file')).toHaveCount(0)
  } finally {
    smtp.kill()
  }
})
