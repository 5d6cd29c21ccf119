import { button, expect, expectAccessible, field, test } from './support/test'

test('a leaver is held, exported and erased, and the audit log still verifies', async ({ server, visit }) => {
  const page = await visit('/users', { token: await server.token() })
  await server.asOwner('POST /users/add', {
    displayName: 'Annika',
    email: 'annika@example.com',
    password: 'Lantern-river-42',
  })
  await page.getByRole('link', { name: 'Legal holds' }).click()
  await button(page, 'Place a hold').click()
  const dialog = page.getByRole('dialog')
  await dialog.getByText('Person', { exact: true }).click()
  await dialog.getByRole('combobox').fill('anni')
  await page.getByRole('option', { name: /Annika/ }).click()
  await field(page, 'Reason').fill('Case 12')
  await dialog.getByRole('button', { name: 'Place a hold' }).click()
  await expect(page.getByRole('row', { name: /Annika.*Case 12/ })).toBeVisible()
  await expectAccessible(page)
  await button(page, 'Lift').click()
  await dialog.getByRole('button', { name: 'Lift' }).click()
  await expect(page.getByText('No legal holds')).toBeVisible()

  await page.getByRole('link', { name: 'Users', exact: true }).click()
  const choose = async (name: string) => {
    await page
      .getByRole('row', { name: /Annika/ })
      .getByRole('button')
      .last()
      .click()
    await page.getByRole('menuitem', { name, exact: true }).click()
  }
  const saved = page.waitForEvent('download')
  await choose('Export personal data')
  expect((await saved).suggestedFilename()).toMatch(/^personal-data-.*\.zip$/)
  await choose('Delete')
  await field(page, 'Also erase their personal data').check()
  await expect(dialog.getByText('These stay: the audit log')).toBeVisible()
  await button(page, 'Delete and erase').click()

  await page.getByRole('link', { name: 'Audit log' }).click()
  await expect(page.getByText('Erased a person’s data')).toBeVisible()
  await button(page, 'Verify').click()
  const checkpoint = await dialog.locator('code').textContent()
  await field(page, 'Compare with an earlier checkpoint').fill(checkpoint ?? '')
  await button(page, 'Compare').click()
  await expect(dialog.getByText('It matches')).toBeVisible()
})
