import { once } from 'node:events'
import { createServer } from 'node:http'
import { act, corner, hears, join, more, sees, tile } from './support/room'
import { button, expect, expectAccessible, field, test } from './support/test'

test('a background and noise suppression load on demand, from our own server', async ({ server, visit }) => {
  const { joinUrl } = await server.asOwner('POST /meetings', { topic: 'Effects' })
  const host = await join(await visit(joinUrl, { token: await server.token() }))
  const ann = await join(await visit(joinUrl), 'Ann')
  await sees(host, 'Ann')
  const loaded = () => ann.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name))
  expect((await loaded()).join()).not.toMatch(/segmentation|rnnoise/)
  const requests: string[] = []
  ann.context().on('request', (request) => requests.push(request.url()))
  const red = async () => (await corner(tile(host, 'Ann').locator('video')))[0]
  expect(await red()).toBeLessThan(130)

  await more(ann, 'Background and noise')
  await button(ann, 'Study').click()
  await expect.poll(red, { message: 'the wall of the study shows' }).toBeGreaterThan(210)
  await expectAccessible(ann)
  await button(ann, 'Blur').click()
  await expect.poll(red).toBeLessThan(130)
  await sees(host, 'Ann')
  await button(ann, 'None').click()
  await ann.getByRole('switch', { name: 'Suppress noise' }).click()
  await expect.poll(() => requests.join()).toMatch(/rnnoise.*wasm/)
  await hears(host, 'Ann')
  expect(requests.filter((url) => !url.startsWith(server.url))).toEqual([])
})

test('reactions, a spotlight, a muted speaker, and a watermark that stays', async ({ server, visit }) => {
  const { joinUrl } = await server.asOwner('POST /meetings', { topic: 'Secrets', options: { watermark: true } })
  const host = await join(await visit(joinUrl, { token: await server.token() }))
  const ann = await join(await visit(joinUrl), 'Ann')
  await more(ann, '👏')
  await expect(tile(host, 'Ann')).toContainText('👏')

  const larger = async (page, one, other) => {
    const height = async (name) => (await tile(page, name).boundingBox()).height
    await expect.poll(async () => (await height(one)) / (await height(other))).toBeGreaterThan(2)
  }
  await button(host, 'People').click()
  await act(host, 'owner', 'Spotlight for everyone')
  await larger(ann, 'owner', 'Ann')
  await act(host, 'Ann', 'Pin')
  await larger(host, 'Ann', 'owner')

  await button(ann, 'Mute').click()
  await expect(ann.getByText('You are muted; nobody can hear you')).toBeVisible()
  await expectAccessible(ann)

  const mark = ann.locator('[data-watermark^="Ann"]')
  await button(ann, 'Full screen').click()
  await expect.poll(() => mark.evaluate((element) => document.fullscreenElement?.contains(element))).toBe(true)
  await mark.evaluate((element) => element.remove())
  await expect(mark).toBeVisible()
  await mark.evaluate((element) => element.setAttribute('style', 'display: none'))
  await ann.addStyleTag({ content: '[data-watermark] { display: none !important; opacity: 0 !important }' })
  await expect(mark).toBeVisible()
  await expect(mark).toHaveCSS('opacity', '1')

  await ann.evaluate(() => {
    const request = HTMLVideoElement.prototype.requestPictureInPicture
    HTMLVideoElement.prototype.requestPictureInPicture = async function () {
      const opened = await request.call(this)
      window.floated = this
      return opened
    }
  })
  await more(ann, 'Picture in picture')
  const floated = await ann.waitForFunction(() => window.floated)
  await expect.poll(async () => (await corner(floated))[2], { message: 'the host is painted' }).toBeGreaterThan(130)
})

test('a guest gives a real name, and the records show it', async ({ server, visit }) => {
  await server.asOwner('PUT /account/policy', { key: 'realNames', value: 'on' })
  const { joinUrl } = await server.asOwner('POST /meetings', { topic: 'Tender' })
  const host = await join(await visit(joinUrl, { token: await server.token() }))
  const guest = await visit(joinUrl)
  await field(guest, 'Real name').fill('Zhang San')
  await field(guest, 'Phone').fill('123')
  await join(guest, 'Supplier')
  await expect(field(guest, 'Phone')).toHaveAttribute('aria-invalid', 'true')
  await expectAccessible(guest)
  await field(guest, 'Phone').fill('138 0013 8000')
  await join(guest)
  await sees(host, 'Supplier')
  await guest.reload()
  await sees(guest, 'owner')
  await button(host, 'End for all').click()
  await host.getByRole('dialog').getByRole('button', { name: 'End for all' }).click()
  await expect.poll(async () => (await server.asOwner('GET /joinedUsers/page')).list[0]?.leftAt).toBeTruthy()

  await host.goto('/joinedUsers')
  await expect(host.getByRole('row', { name: /Supplier/ })).toHaveText([
    /Zhang San.*138\*{4}8000.*Self-declared.*Chrome, /,
  ])
  await host.getByRole('switch', { name: 'Merge per person' }).click()
  await expect(host.getByText('1 join')).toHaveCount(2)
  await expectAccessible(host)
  await host.goto('/dashboard')
  await expect(host.getByRole('region', { name: 'Participants' })).toContainText('Participants2')
  await expectAccessible(host)
  await host.goto('/meeting?tab=previous')
  await act(host, 'Tender', 'Attendance')
  await expect(host.getByRole('dialog')).toContainText('Zhang San')
  await expectAccessible(host)
  const saving = host.waitForEvent('download')
  await button(host, 'Export').click()
  expect((await saving).suggestedFilename()).toMatch(/^report-.*xlsx$/)
})

test('a guest proves their phone once, and goes back in without another code', async ({ server, visit }) => {
  const gateway = createServer((_, response) => response.end()).listen(0, '127.0.0.1')
  await once(gateway, 'listening')
  const { sms } = await server.asOwner('GET /settings')
  await server.asOwner('PUT /settings/sms', { ...sms, url: `http://127.0.0.1:${gateway.address().port}/{code}` })
  await server.asOwner('PUT /account/policy', { key: 'realNames', value: 'on' })
  const { joinUrl } = await server.asOwner('POST /meetings', { topic: 'Tender', options: { joinBeforeHost: true } })
  const guest = await visit(joinUrl)
  await field(guest, 'Real name').fill('Li Si')
  await field(guest, 'Phone').fill('13900139000')
  const [[request]] = await Promise.all([once(gateway, 'request'), button(guest, 'Send a code').click()])
  gateway.close()
  await field(guest, 'Code').fill(request.url.slice(1))
  await join(guest, 'Si')
  await expect(tile(guest, 'Si')).toBeVisible()
  await button(guest, 'Leave').click()
  await button(guest, 'Go back in').click()
  await join(guest)
  await expect
    .poll(async () =>
      (await server.asOwner('GET /joinedUsers/page')).list.map(({ identity, realName }) => identity + realName),
    )
    .toEqual(['smsLi Si', 'smsLi Si'])
})
