import { owner } from './support/server'
import { button, expect, expectAccessible, field, test } from './support/test'

test('the level 3 preset, a passkey for its second step, and the idle timeout', async ({ server, visit }) => {
  const site = server.url.replace('127.0.0.1', 'localhost') // A passkey needs a name.
  const page = await visit(`${site}/security`, { token: await server.token() })
  const devTools = await page.context().newCDPSession(page)
  await devTools.send('WebAuthn.enable')
  await devTools.send('WebAuthn.addVirtualAuthenticator', {
    options: {
      protocol: 'ctap2',
      transport: 'internal',
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  })
  const signOut = async () => {
    await button(page, 'Account menu').click()
    await page.getByRole('menuitem', { name: 'Sign out' }).click()
    await expect(page).toHaveURL(/login/)
  }

  await button(page, 'Apply the level 3 preset').click()
  await expect(page.getByText('Idle timeout in minutes: 0 → 30')).toBeVisible()
  await button(page, 'Apply').click()
  await button(page, 'Add a passkey').click()
  await field(page, 'Current password').fill(owner.password)
  await button(page, 'Continue').click()
  await expect(button(page, 'The preset is applied')).toBeVisible()
  await expectAccessible(page)

  await signOut()
  await field(page, 'E-mail or phone').fill(owner.email)
  await field(page, 'Password').fill('not the password')
  await button(page, 'Sign in').click()
  await expect(page.getByText('incorrect username or password')).toBeVisible()
  await field(page, 'Password').fill(owner.password)
  await button(page, 'Sign in').click()
  await expect(page.getByText('Finish signing in with your passkey.')).toBeVisible()
  await button(page, 'Use a passkey').click()
  await expect(page.getByText('One attempt has failed since')).toBeVisible()

  await signOut()
  const [first] = await Promise.all([page.waitForRequest(/passkey\/finish/), button(page, 'Use a passkey').click()])
  await expect(page.getByText('You last signed in')).toBeVisible()
  const replayed = await page.request.post(first.url(), { data: first.postDataJSON(), headers: first.headers() })
  expect((await replayed.json()).reason).toBe('stale')

  // A page that only refreshes itself says how long nobody has touched it.
  await page.clock.setFixedTime(Date.now() + 600_000)
  const [refresh] = await Promise.all([
    page.waitForRequest(/users\/me/),
    page.evaluate(() => window.dispatchEvent(new Event('focus'))),
  ])
  expect(Number(refresh.headers()['x-idle-seconds'])).toBeGreaterThanOrEqual(600)

  await page.goto(`${site}/profile`)
  await page.locator('section', { hasText: 'Passkeys' }).getByRole('button', { name: 'Delete' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
  await expect(page.getByText('Your role must have two-step verification')).toBeVisible()
})
