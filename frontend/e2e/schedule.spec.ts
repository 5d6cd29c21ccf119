import type { Page } from '@playwright/test'
import { allMeet, join, more, sees } from './support/room'
import { owner } from './support/server'
import { button, expect, expectAccessible, field, test } from './support/test'

const dialog = (page: Page, name: string) => page.getByRole('dialog', { name, exact: true })
const colleague = { email: 'ann@example.com', displayName: 'Ann', password: owner.password }

async function choose(page: Page, label: string, option: string | RegExp) {
  await page.getByRole('combobox', { name: label, exact: true }).click()
  await page.getByRole('option', { name: option }).click()
}

test('a series is scheduled from the calendar, one date is moved and one deleted', async ({ server, visit }) => {
  await server.asOwner('POST /users/add', colleague)
  const host = await visit('/calendar', { token: await server.token(), timezoneId: 'Asia/Shanghai' })
  const mondayAtTen = host.getByRole('button', { name: /^Time slot .* 10:00:00 -/ }).first()
  await button(host, 'Earlier').click()
  await mondayAtTen.click()
  await expect(host.getByText('This start is in the past')).toBeVisible()
  await button(host, 'Cancel').click()
  await button(host, 'Later').click({ clickCount: 2 })
  await mondayAtTen.click()
  await field(host, 'Topic').fill('Stand-up')
  await expect(host.getByText('This start is in the past')).toBeHidden()
  await choose(host, 'Repeat', 'Daily')
  await choose(host, 'Ends', 'By count')
  await field(host, 'Times').fill('3')
  await expect(host.getByText(/^Next: Mon, [^·]+· Tue, [^·]+· Wed, [^·]+$/)).toBeVisible()
  await choose(host, 'Invitees', /^Ann/)
  await host.keyboard.insertText('Bo <bo@example.org>, cy@example.org')
  await expect(host.getByRole('option')).toHaveText(['bo@example.org', 'cy@example.org'])
  await field(host, 'Topic').click()
  await expect(host.getByRole('dialog')).toContainText(/Ann.*bo@example.org.*cy@example.org/)
  await button(host, 'Save').click()
  await expect(dialog(host, 'Invitation')).toContainText(/Time: Monday .* 10:00–11:00 \(GMT\+08:00/)
  await expectAccessible(host)
  await dialog(host, 'Invitation').getByRole('button', { name: 'Close' }).click()

  const events = host.getByRole('button', { name: /Stand-up/ })
  await expect(events).toHaveCount(3)
  await events.nth(1).click()
  await button(host, 'More for Stand-up').click()
  await host.getByRole('menuitem', { name: 'Delete this occurrence' }).click()
  await button(host, 'Delete').click()
  await expect(events).toHaveCount(2)

  await host.goto('/meeting')
  await button(host, 'More for Stand-up').click()
  await host.getByRole('menuitem', { name: 'Edit this occurrence' }).click()
  await field(host, 'Time').fill('15:30')
  await button(host, 'Save').click()
  await expect(host.getByRole('article', { name: 'Stand-up' })).toContainText('15:30')

  await button(host, 'More for Stand-up').click()
  await host.getByRole('menuitem', { name: 'Edit all occurrences' }).click()
  await field(host, 'Time').fill('11:00')
  await button(host, 'Save').click()
  await expect(host.getByText('undoes the changes to 2 dates')).toBeVisible()

  const ann = await visit('/meeting', { token: await server.token(colleague.email), timezoneId: 'UTC' })
  await expect(ann.getByRole('article', { name: 'Stand-up' })).toContainText(/07:30.*hosted by owner/)

  await ann.getByRole('tab', { name: 'Personal Meeting Room' }).click()
  await button(ann, 'Edit').click()
  await field(ann, 'Passcode').fill('fresh')
  await ann.keyboard.press('Escape')
  await dialog(ann, 'Discard changes').getByRole('button', { name: 'Cancel' }).click()
  await button(ann, 'Save').click()
  await expect(ann.getByRole('tabpanel')).toContainText('Passcode: fresh')
})

test('a call rings, is declined, and is accepted', async ({ server, visit }) => {
  await server.asOwner('POST /users/add', colleague)
  const host = await visit('/contacts', { token: await server.token() })
  const row = host.getByRole('article', { name: 'Ann' })
  await expect(row).toContainText('Offline')
  const ann = await visit('/meeting', { token: await server.token(colleague.email) })
  await expect(row).toContainText('Online')
  await button(ann, 'Account menu').click()
  await ann.getByRole('menuitem', { name: 'On a break' }).click()
  await expect(row).toContainText('On a break')

  await row.getByRole('button', { name: 'Call' }).click()
  await expect(host.getByText('Invitation sent to Ann')).toBeVisible()
  await button(ann, 'Decline').click()
  await expect(host.getByText('Ann declined your meeting invitation')).toBeVisible()

  await more(host, 'Invite')
  await row.getByRole('button', { name: 'Ring' }).click()
  await button(ann, 'Accept').click()
  await expect(row).toContainText('In a meeting')
  await dialog(host, 'Invite').getByRole('button', { name: 'Close' }).click()
  await button(ann, 'Start video').click()
  await allMeet({ owner: host, Ann: ann })
})

test('a reminder, and straight into sharing under a watermark', async ({ server, visit }) => {
  const start = new Date(Date.now() + 4 * 60_000).toISOString().slice(0, 19)
  await server.asOwner('POST /meetings', { topic: 'Soon', start, timezone: 'UTC' })
  await server.asOwner('PUT /account/policy', { key: 'watermark', value: 'on' })
  const host = await visit('/meeting', { token: await server.token() })
  await expect(host.getByRole('alert')).toContainText(/Soon.*Starts at/)

  await button(host, 'Share screen').click()
  await expect(host.getByText('You are sharing your screen')).toBeVisible()
  const guest = await join(await visit(host.url()), 'Bob')
  await sees(guest, 'owner’s screen')
  await expect(guest.locator('[data-watermark^="Bob"]')).toBeAttached()
})
