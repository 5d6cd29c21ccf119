import { join, say } from './support/room'
import { owner } from './support/server'
import { button, expect, expectAccessible, test } from './support/test'
import { expectFitsPhone, phone } from './support/touch'

test('an invitation rings the bell, and the meeting leaves a page', async ({ server, visit }) => {
  const email = 'ann@example.com'
  const { userId } = await server.asOwner('POST /users/add', {
    email,
    displayName: 'Ann',
    password: owner.password,
    mustChangePassword: false,
  })
  const token = await server.token(email)
  const [ann, onPhone] = [await visit('/meeting', { token }), await visit('/meeting', { token, ...phone })]
  await button(onPhone, 'Notices').click()
  await expect(onPhone.getByText('No notices')).toBeVisible()
  const { joinUrl } = await server.asOwner('POST /meetings', {
    topic: 'Design',
    start: new Date(Date.now() - 2 * 3_600_000).toISOString().slice(0, 19),
    timezone: 'UTC',
    rrule: 'FREQ=DAILY',
    options: { keepChat: true },
    invitees: { users: [Number(userId)] },
  })
  await expect(button(ann, 'Notices, 1 unread')).toBeVisible()
  await expect(onPhone.getByText('invites you to a meeting')).toBeVisible()
  await expectFitsPhone(onPhone)
  await expectAccessible(onPhone)
  await button(onPhone, 'Mark all as read').click()
  await expect(button(ann, 'Notices')).toBeVisible()

  const host = await visit(joinUrl, { token: await server.token() })
  await join(host)
  await host.getByRole('button', { name: /^Chat/ }).click()
  await say(host, 'We ship on Friday')
  await button(host, 'End for all').click()
  await host.getByRole('dialog').getByRole('button', { name: 'End for all' }).click()
  await host.goto('/meeting?tab=previous')
  await host.getByRole('link', { name: 'Recap' }).click()
  await host.getByRole('tab', { name: 'Did not come' }).click()
  await expect(host.getByRole('tabpanel', { name: 'Did not come' })).toContainText('Ann')
  await host.getByRole('tab', { name: 'Chat' }).click()
  await expect(host.getByText('We ship on Friday')).toBeVisible()
  await expectAccessible(host)

  await onPhone.goto(host.url())
  await expect(onPhone.getByRole('heading', { name: 'Design' })).toBeVisible()
  await expect(onPhone.getByText('Nothing to catch up on yet')).toBeVisible()
})
