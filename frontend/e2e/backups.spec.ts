import { button, expect, expectAccessible, field, test } from './support/test'

const publicKey = 'age1ql3z7hjy54pw3hyww5ayyfg7zqgvc7w3j2elw8zmrj2kg5sfn9aqmcac8p'

test('the owner schedules encrypted backups, and makes one now', async ({ server, visit }) => {
  const page = await visit('/systemSettings?tab=backups', { token: await server.token() })
  await page.getByRole('switch', { name: 'Back up on a schedule' }).check()
  await field(page, 'Backups to keep').fill('3')
  await button(page, 'Save').click()
  await expect(page.getByText(/^Next backup/)).toBeVisible()

  await button(page, 'Set a key').click()
  await field(page, 'age public key').fill('age1wrong')
  await page.keyboard.press('Enter')
  await expect(page.getByText(/^Enter an age public key/)).toBeVisible()
  await field(page, 'age public key').fill(publicKey)
  await page.keyboard.press('Enter')
  await expect(button(page, 'Change the key')).toBeVisible()

  await button(page, 'Back up now').click()
  await expect(page.getByText('Restores', { exact: true })).toBeVisible()
  await expect(page.getByText(/\.tar\.gz\.age$/)).toBeVisible()
  await expectAccessible(page)
})
