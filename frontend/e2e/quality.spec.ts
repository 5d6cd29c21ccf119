import { test } from './support/office'
import { allMeet, join } from './support/room'
import { button, expect, expectAccessible } from './support/test'

test('an administrator is told whose uplink loses packets, live and afterwards', { tag: '@peers' }, async ({
  office: { near, far, serve, open, path },
}) => {
  const site = 'https://10.9.0.1'
  await serve('--https :443 --media :7882')
  const host = await join(await open(near, site + path))
  const ann = await join(await open(far, site + path), 'Ann')
  await allMeet({ owner: host, Ann: ann })
  near.firewall('meta l4proto udp numgen random mod 100 lt 25 drop')

  const admin = await open(near, `${site}/dashboard`)
  await button(admin, 'Details').click()
  await admin.getByRole('row', { name: /^Ann/ }).getByRole('button', { name: 'Charts' }).click()
  const verdict = /Their uplink lost \d+% from/
  await expect(admin.getByRole('note')).toContainText(verdict, { timeout: 40_000 })
  await expect(admin.getByRole('note')).not.toContainText('downlink')
  await expect(admin.getByRole('region', { name: 'Bit rate (kbps)' })).toBeVisible()
  await expectAccessible(admin)
  await admin.reload()
  await button(admin, 'Details').click()
  await button(admin, 'End the meeting').click()
  await button(admin, 'End the meeting').last().click()
  await expect(ann.getByText('The meeting has ended')).toBeVisible()

  await admin.getByRole('link', { name: 'Call quality' }).click()
  await expect(admin.getByRole('row', { name: /^10\.9\.0\.0\/24/ })).toBeVisible()
  await expectAccessible(admin)
  await button(admin, 'Details').click()
  await expect(admin.getByRole('row', { name: /^Ann/ })).toContainText(verdict)
  await expect(admin.getByRole('row', { name: /^owner/ })).not.toContainText('lost')
})
