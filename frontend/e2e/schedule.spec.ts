import type { Page } from '@playwright/test'
import { act, allMeet, join, more, sees } from './support/room'
import { owner } from './support/server'
import { button, expect, expectAccessible, field, test } from './support/test'

const dialog = (page: Page, name: string) => page.getByRole('dialog', { name, exact: true })
const timeField = (page: Page) => page.getByRole('combobox', { name: 'Time', exact: true })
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
  await mondayAtTen.dblclick()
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

  await host.goto('/meeting?tab=upcoming')
  await button(host, 'More for Stand-up').click()
  await host.getByRole('menuitem', { name: 'Edit this occurrence' }).click()
  await timeField(host).fill('15:30')
  await button(host, 'Save').click()
  await expect(host.getByRole('article', { name: 'Stand-up' })).toContainText('15:30')

  await button(host, 'More for Stand-up').click()
  await host.getByRole('menuitem', { name: 'Edit all occurrences' }).click()
  await timeField(host).fill('11:00')
  await field(host, 'Times').fill('4')
  await expect(host.getByText('Every day, 3 in all')).toBeVisible()
  await button(host, 'Save').click()
  await expect(host.getByRole('dialog')).toHaveCount(0)
  await button(host, 'More for Stand-up').click()
  await host.getByRole('menuitem', { name: 'Edit all occurrences' }).click()
  await field(host, 'Times').fill('1')
  await button(host, 'Save').click()
  await expect(host.getByText('no longer have the day of one date')).toBeVisible()

  const ann = await visit('/meeting?tab=upcoming', { token: await server.token(colleague.email), timezoneId: 'UTC' })
  await expect(ann.getByRole('article', { name: 'Stand-up' })).toContainText(/07:30.*hosted by owner/)

  await ann.getByRole('tab', { name: 'Personal room' }).click()
  await button(ann, 'Edit').click()
  await field(ann, 'Passcode').fill('fresh')
  await ann.keyboard.press('Escape')
  await dialog(ann, 'Discard changes').getByRole('button', { name: 'Cancel' }).click()
  await button(ann, 'Save').click()
  await expect(ann.getByRole('tabpanel')).toContainText('Passcode: fresh')
})

test('only who was chosen or typed is invited, and a stale form undoes nothing', async ({ server, visit }) => {
  const { userId: ann } = await server.asOwner('POST /users/add', colleague)
  await server.asOwner('POST /users/add', { ...colleague, email: 'zoe@example.com', displayName: 'Zoe' })
  const { id } = await server.asOwner('POST /meetings', {
    topic: 'Review',
    start: '2020-01-15T09:00:00',
    timezone: 'UTC',
    rrule: 'FREQ=MONTHLY;BYMONTHDAY=15',
  })
  const host = await visit('/meeting?tab=upcoming', { token: await server.token(), timezoneId: 'UTC' })
  const menu = async (name: string) => {
    await host.getByRole('tabpanel').getByRole('button', { name: 'More for Review' }).click()
    await host.getByRole('menuitem', { name }).click()
  }
  await menu('Edit all occurrences')
  const invitees = host.getByRole('combobox', { name: 'Invitees', exact: true })
  await invitees.click()
  await expect(host.getByRole('option', { name: /^Ann/ })).toBeVisible()

  let answer = () => {}
  const answered = new Promise<void>((resolve) => {
    answer = resolve
  })
  await host.route('**/contacts/page*', (route) => answered.then(() => route.continue()))
  await host.keyboard.type('Zo')
  await host.keyboard.press('Enter')
  await expect(host.getByText('Searching…')).toBeVisible()
  await expect(host.getByRole('dialog')).not.toContainText('Ann')
  answer()
  await button(host, 'Save').click()
  await expect(host.getByText('“Zo” is not picked yet')).toBeVisible()

  await server.asOwner(`PATCH /meetings/${id}`, { agenda: 'From another tab', alternativeHosts: [ann] })
  await invitees.fill('Zoe, Bo <bo@example.org>')
  await button(host, 'Save').click()
  await expect(host.getByRole('dialog')).toHaveCount(0)
  expect(await server.asOwner(`GET /meetings/${id}`)).toMatchObject({
    agenda: 'From another tab',
    alternativeHosts: [{ name: 'Ann' }],
    invitees: { users: [{ name: 'Zoe' }], emails: ['bo@example.org'] },
  })

  await menu('Copy meeting')
  await expect(host.getByRole('combobox', { name: 'On which day' })).toHaveValue('Day 15')
  await invitees.fill('an')
  await expect(host.getByRole('option', { name: /^Ann/ })).toBeVisible()
  await host.keyboard.press('Enter')
  await expect(invitees).toHaveValue('')
  await button(host, 'Save').click()
  await expect(dialog(host, 'Invitation')).toContainText('Every month on day 15')
  expect((await server.asOwner(`GET /meetings/${id + 2}`)).invitees.users).toMatchObject([
    { name: 'Ann' },
    { name: 'Zoe' },
  ])
})

test('a webinar opens from behind “N more”, with nothing over it', async ({ server, visit }) => {
  const day = new Date().toISOString().slice(0, 10)
  for (const hour of [10, 11, 12, 13, 14])
    await server.asOwner('POST /meetings', {
      topic: `Talk ${hour}`,
      kind: 'webinar',
      start: `${day}T${hour}:00:00`,
      timezone: 'UTC',
    })
  const host = await visit('/calendar', { token: await server.token(), timezoneId: 'UTC' })
  await host.getByText('Month', { exact: true }).click()
  await host.getByRole('button', { name: /^\d more$/ }).click()
  await host
    .getByRole('dialog')
    .getByRole('button', { name: /Talk 14/ })
    .click()
  await expect(dialog(host, 'Webinar')).toBeVisible()
  await expect(host.getByRole('dialog')).toHaveCount(1)
  await button(host, 'More for Talk 14').click()
  await expect(host.getByRole('menuitem', { name: /webinar$/ })).toHaveText([
    'Edit webinar',
    'Copy webinar',
    'Delete webinar',
  ])
})

test('a disabled user’s meeting is transferred, and a pasted invitation leads into it', async ({ server, visit }) => {
  const { userId } = await server.asOwner('POST /users/add', colleague)
  const ann = await visit('/meeting', { token: await server.token(colleague.email) })
  await button(ann, 'Schedule').click()
  await field(ann, 'Passcode').fill('123456')
  await button(ann, 'Save').click()
  const invitation = dialog(ann, 'Invitation')
  await expect(invitation).toContainText('Passcode: 123456')
  const [number] = (await invitation.textContent()).match(/\d{3} \d{4} \d{4}/)
  await server.asOwner('POST /users/edit', { userId, disabled: true })

  const admin = await visit('/users', { token: await server.token() })
  await act(admin, 'Ann', 'Transfer meetings')
  await admin.getByRole('combobox', { name: 'New host' }).click()
  await admin.getByRole('option', { name: /^owner/ }).click()
  await button(admin, 'Transfer').click()
  await expect(admin.getByText('One meeting transferred')).toBeVisible()

  await admin.goto('/meeting')
  await button(admin, 'Join a meeting').click()
  await admin.getByRole('dialog').getByRole('textbox').fill(`会议号：${number} 入会密码：123456`)
  await button(admin, 'Continue').click()
  await expect(admin).toHaveURL(new RegExp(`/j/${number.replaceAll(' ', '')}\\?pwd=123456`))
  await join(admin)
  await expect(button(admin, 'End for all')).toBeVisible()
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
  const { id } = await server.asOwner('POST /meetings', { topic: 'Soon', start, timezone: 'UTC' })
  await server.asOwner('PUT /account/policy', { key: 'watermark', value: 'on' })
  const host = await visit('/healthz', { token: await server.token() })
  await host.clock.setSystemTime(Date.now() + 3_600_000) // By this device's clock the meeting is long past.
  await host.goto('/meeting')
  await expect(host.getByRole('alert')).toContainText(/Soon.*Starts at/)
  await server.asOwner(`DELETE /meetings/${id}`)
  // This is sooner than the poll that runs while no reminder shows.
  await expect(host.getByRole('alert')).toBeHidden({ timeout: 20_000 })

  await button(host, 'Share screen').click()
  await expect(host.getByText('You are sharing your screen')).toBeVisible()
  const guest = await join(await visit(host.url()), 'Bob')
  await sees(guest, 'owner’s screen')
  await expect(guest.locator('[data-watermark^="Bob"]')).toBeAttached()
})
