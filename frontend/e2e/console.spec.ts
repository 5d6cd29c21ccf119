import type { Locator, Page } from '@playwright/test'
import { join, sees } from './support/room'
import { owner } from './support/server'
import { button, expect, expectAccessible, field, test } from './support/test'

const wallIn = (minutes: number) => new Date(Date.now() + minutes * 60_000).toISOString().slice(0, 19)

test('the owner is led through the first steps, and finds things with Ctrl+K', async ({ server, visit }) => {
  await server.asOwner('POST /meetings', { topic: 'Budget', start: wallIn(30), timezone: 'UTC' })
  const page = await visit('/meeting', { token: await server.token() })
  const menu = page.getByRole('navigation')
  await expect(menu).toHaveCount(1)
  await expect(menu.getByRole('link', { name: 'Users' })).toHaveCount(0)
  await expect(page.getByRole('article', { name: 'Budget' }).getByRole('timer')).toHaveText(/Starts in (29|30) min/)
  await expect(page.getByText('Budget')).toHaveCount(1)
  await expect(page.getByText('0 of 4 done')).toBeVisible()
  await expectAccessible(page)

  await page.getByRole('link', { name: /Test the network/ }).click()
  await expect(page.getByRole('region', { name: /UDP/ })).toContainText('Works')
  await page.getByRole('link', { name: 'Back to home' }).click()
  await expect(page.getByRole('link', { name: /Test the network \(Done\)/ })).toBeVisible()
  await page.getByRole('link', { name: /Set the domain/ }).click()
  await expect(field(page, 'Domain')).toBeFocused()
  await page.keyboard.type(`${server.url}\n`)
  await expect(page.getByText('Save Successfully')).toBeVisible()
  await field(page, 'Find a setting').fill('smtp')
  await page.getByRole('link', { name: /^SMTP server/ }).click()
  await expect(field(page, 'SMTP server')).toBeFocused()
  await expectAccessible(page)
  await server.asOwner('POST /users/add', { email: 'li@example.com', displayName: '李雷', password: owner.password })
  await page.getByRole('link', { name: 'Back to meetings' }).click()
  await expect(page.getByText('3 of 4 done')).toBeVisible()
  await button(page, 'Hide this').click()
  await expect(page.getByText('3 of 4 done')).toBeHidden()

  const find = async (keywords: string, title: RegExp) => {
    await page.keyboard.press('Control+k')
    await page.getByRole('combobox', { name: /^Find a meeting/ }).fill(keywords)
    await expect(page.getByRole('option', { name: title })).toHaveAttribute('data-combobox-selected')
    await expectAccessible(page)
    await page.keyboard.press('Enter')
    await expect(page.getByRole('dialog')).toHaveCount(0)
  }
  await find('lilei', /李雷/)
  await expect(page.getByRole('article')).toHaveText([/李雷/])
  await find('budg', /Budget/)
  await expect(page.getByRole('searchbox')).toHaveValue('Budget')
  await find('days to keep the audit', /audit log/)
  await expect(field(page, 'Days to keep the audit log')).toBeFocused()
  await page.keyboard.press('Control+k')
  await page.getByRole('combobox', { name: /^Find a meeting/ }).press('Escape')
  await expect(page.getByRole('dialog')).toHaveCount(0)
})

test('a meeting is created, moved and resized by dragging', async ({ server, visit }) => {
  const page = await visit('/calendar', { token: await server.token(), timezoneId: 'Asia/Shanghai' })
  await page.setViewportSize({ width: 1280, height: 1900 })
  await button(page, 'Later').click()
  const slot = (day: number, time: string) =>
    page.getByRole('button', { name: new RegExp(`^Time slot .* ${time}:00 -`) }).nth(day)
  const drag = async (from: Locator, to: Locator, y: number) => {
    await from.hover()
    await page.mouse.down()
    const box = await to.boundingBox()
    await page.mouse.move(box.x + box.width / 2, box.y + y, { steps: 5 })
    await page.mouse.up()
  }
  await drag(slot(0, '10:00'), slot(0, '11:00'), 10)
  await expect(page.getByRole('combobox', { name: 'Time', exact: true })).toHaveValue('10:00')
  await field(page, 'Topic').fill('Planning')
  await button(page, 'Save').click()
  await page.getByRole('dialog', { name: 'Invitation' }).getByRole('button', { name: 'Close' }).click()
  const block = page.getByRole('button', { name: /^Planning/ })
  await expect(block).toContainText('10:00 – 11:30')

  await drag(block, slot(2, '14:00'), 3)
  await expect(page.getByText(/“Planning” is now Wed.* 14:00 – 15:30/)).toBeVisible()
  await block.hover()
  await drag(block.locator('[data-edge=bottom]'), slot(2, '16:00'), 0)
  const resized = page.getByRole('alert').filter({ hasText: '14:00 – 16:00' })
  await expect(resized).toBeVisible()
  expect(await server.asOwner('GET /meetings/page')).toMatchObject({
    list: [{ date: { start: expect.stringContaining('T14:00'), end: expect.stringContaining('T16:00') } }],
  })
  await expectAccessible(page)
  await resized.getByRole('button', { name: 'Undo' }).click()
  await expect(block).toContainText('14:00 – 15:30')
})

test('an upgrade replaces the open console, but not during a meeting or over unsaved input', async ({
  server,
  visit,
}) => {
  const { joinUrl } = await server.asOwner('POST /meetings', { topic: 'Long' })
  const page = await visit('/profile', { token: await server.token() })
  const loadedAt = () => page.evaluate(() => performance.timeOrigin).catch(() => 0)
  /** The next check of the server's console finds another build. */
  const upgrade = () =>
    page.route(
      `${server.url}/`,
      (route) => route.fulfill({ body: '<script type="module" src="/assets/new.js"></script>' }),
      { times: 1 },
    )
  const comeBack = () => page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')))
  await field(page, 'First name').fill('Unsaved')
  let before = await loadedAt()
  await upgrade()
  await comeBack()
  await button(page, 'Account menu').click()
  await expect(page.getByRole('menu')).toBeVisible()
  await expect(field(page, 'First name')).toHaveValue('Unsaved')
  await page.getByRole('link', { name: 'Contacts' }).click()
  await expect.poll(loadedAt).toBeGreaterThan(before)
  await expect(page.getByRole('heading', { name: 'Contacts' })).toBeVisible()

  await page.goto(joinUrl)
  await join(page)
  await expect(button(page, 'End for all')).toBeVisible()
  before = await loadedAt()
  await upgrade()
  await page.route('**/assets/*', (route) => route.fulfill({ status: 404 }))
  await comeBack()
  await button(page, 'End for all').click()
  await page.getByRole('dialog').getByRole('button', { name: 'End for all' }).click()
  await expect(page.getByText('The meeting has ended')).toBeVisible()
  expect(await loadedAt()).toBe(before)

  await page.unroute('**/assets/*')
  await page.getByRole('link', { name: 'Back to home' }).click()
  await expect.poll(loadedAt).toBeGreaterThan(before)
  await expect(page.getByRole('heading', { name: 'Hello, owner' })).toBeVisible()
})

/** Presses a key, Tab unless another is given, until a control has the focus, and then presses Enter. */
async function activate(page: Page, control: Locator, key = 'Tab') {
  await expect(control).toBeVisible()
  for (let presses = 0; presses < 40 && !(await control.evaluate((element) => element.matches(':focus'))); presses++)
    await page.keyboard.press(key)
  await expect(control).toBeFocused()
  await page.keyboard.press('Enter')
}

test('a whole meeting is held by keyboard', async ({ server, visit }) => {
  await server.asOwner('PUT /account/policy', { key: 'waitingRoom', value: 'on' })
  const host = await visit('/meeting', { token: await server.token() })
  const item = (name: string) => host.getByRole('menuitem', { name, exact: true })
  await activate(host, button(host, 'Skip to the content'))
  await activate(host, button(host, 'Start with video'))
  await expect(button(host, 'End for all')).toBeVisible()

  const ann = await visit(host.url(), { viewport: { width: 800, height: 500 } })
  await field(ann, 'Your name').pressSequentially('Ann\n')
  await expect(ann.getByText('You are in the waiting room')).toBeVisible()
  await expectAccessible(ann)
  await activate(host, button(host, 'Admit'))
  await sees(host, 'Ann')

  await activate(host, button(host, 'People'))
  await expect(host.getByRole('complementary', { name: 'People' })).toBeFocused()
  await activate(host, button(host, 'More for Ann'))
  await activate(host, item('Mute'), 'ArrowDown')
  await expect(button(ann, 'Unmute').first()).toBeVisible()
  await expect(button(host, 'More for Ann')).toBeFocused()
  await host.keyboard.press('Escape')
  await expect(button(host, 'People')).toBeFocused()

  await activate(host, button(host, 'Chat'))
  await host.keyboard.type('Hello\n')
  await ann.keyboard.press('Alt+h')
  await expect(ann.getByRole('complementary')).toContainText('Hello')
  await expectAccessible(host)
  await host.keyboard.press('Escape')
  await activate(host, button(host, 'More'))
  await activate(host, item('👏'), 'ArrowDown')
  await expect(ann.getByRole('figure', { name: 'owner' })).toContainText('👏')
  await activate(host, button(host, 'End for all'))
  await activate(host, host.getByRole('dialog').getByRole('button', { name: 'End for all' }))
  await expect(ann.getByText('The meeting has ended')).toBeVisible()
})
