import { createServer } from 'node:http'
import { owner } from './support/server'
import { button, expect, expectAccessible, field, test } from './support/test'

const staff = '姓名,邮箱,部门,职位\n王芳,wang@example.com,研发中心/平台部,架构师\n李雷,li@example.com,市场部,经理\n'

test('departments are imported, rearranged and invited', async ({ server, visit }) => {
  const admin = await visit('/users', { token: await server.token() })
  const pick = async (name: string, opened = admin.getByRole('dialog').last()) => {
    const found = admin.waitForResponse((response) => new URL(response.url()).searchParams.get('keywords') === name)
    await opened.getByRole('searchbox', { name: 'Search departments' }).fill(name)
    await found // Until then the tree shows, and a click on it could be lost when the results replace it.
    await opened.getByRole('button', { name: new RegExp(`^${name}`) }).click()
  }
  await button(admin, 'Import').click()
  await admin.locator('input[type=file]').setInputFiles({ name: 'staff.csv', mimeType: '', buffer: Buffer.from(staff) })
  await button(admin, 'Preview').click()
  await admin.getByRole('combobox', { name: 'The column “部门” holds' }).click()
  await admin.getByRole('option', { name: /^Departments/ }).click()
  await expect(admin.getByText(/New departments: 研发中心/)).toBeVisible()
  await button(admin, 'Import 2 rows').click()
  await button(admin, 'OK').click()
  await button(admin, 'Department').click()
  await pick('研发中心')
  await expect(admin.getByRole('row', { name: /王芳.*平台部.*架构师/ })).toBeVisible()
  await expect(admin.getByRole('row', { name: /李雷/ })).toBeHidden()

  await button(admin, 'Add user').click()
  await field(admin, 'Name').fill('Ann')
  await field(admin, 'E-mail').fill('ann@example.com')
  await field(admin, 'First password').fill(owner.password)
  await admin.getByRole('checkbox', { name: /change/i }).uncheck()
  await admin.getByPlaceholder('Choose departments').click()
  await pick('市场部')
  await button(admin, 'Save').click()

  await admin.getByRole('link', { name: 'Departments' }).click()
  await button(admin, 'More for 市场部').click()
  await admin.getByRole('menuitem', { name: 'Move' }).click()
  await button(admin, 'Move “市场部” under').click()
  await pick('研发中心')
  await button(admin, 'Move').click()
  await expect(admin.getByRole('dialog')).toHaveCount(0)
  await button(admin, 'Beneath 研发中心').click()
  await expect(button(admin, '平台部')).toBeVisible()
  await expectAccessible(admin)

  await admin.goto('/meeting')
  await admin
    .getByRole('button', { name: /^Schedule/ })
    .first()
    .click()
  await field(admin, 'Topic').fill('All hands')
  await button(admin, 'Browse departments').first().click()
  await pick('研发中心')
  await admin.getByRole('checkbox', { name: /^Invite all of 研发中心/ }).check()
  await expect(admin.getByRole('checkbox', { name: /李雷/ })).toBeVisible()
  await button(admin, 'Done (1 chosen)').click()
  await admin.getByRole('dialog').locator('button[type=submit]').click()
  await expect(admin.getByText('All hands').first()).toBeVisible()

  const ann = await visit('/meeting', { token: await server.token('ann@example.com') })
  await expect(ann.getByText('All hands').first()).toBeVisible()
  await ann.goto('/contacts')
  await expect(ann.getByRole('article', { name: '王芳' })).toContainText('架构师 · 研发中心/平台部')
  await admin.goto('/users')
  await button(admin, 'More for 王芳').click()
  await admin.getByRole('menuitem', { name: 'Linked identities' }).click()
  await field(admin, 'Their ID there').fill('WangFang')
  await button(admin, 'Link').click()
  await expect(admin.getByText('wangfang')).toBeVisible()
})

/** Answers just enough as WeCom, for a company of one. The Go tests have a faithful stand-in. */
async function startWeCom() {
  const user = { userid: 'wang', name: '王芳', department: [2], status: 1 }
  const department = [{ id: 2, parentid: 1, name: '研发中心' }]
  const platform = createServer((request, response) => {
    const query = new URL(request.url, 'http://wecom.test').searchParams
    if (query.get('scope') === 'snsapi_base')
      response.writeHead(302, { location: `${query.get('redirect_uri')}?code=1&state=${query.get('state')}` })
    response.end(
      JSON.stringify({
        access_token: 't',
        expires_in: 7200,
        department,
        userlist: [user],
        ...(query.has('userid') || query.has('code') ? user : {}),
      }),
    )
  })
  await new Promise((listening) => platform.listen(0, '127.0.0.1', listening).unref())
  return `http://127.0.0.1:${platform.address().port}`
}

test('WeCom is synced, and a card opened inside it leads to the meeting without a prompt', async ({
  server,
  visit,
}) => {
  const url = await startWeCom()
  await server.asOwner('PUT /settings/general', { domain: server.url })
  await server.asOwner('PUT /settings/wecom', { enabled: true, appId: 'a', secret: 'b', apiUrl: url, loginUrl: url })
  const admin = await visit('/systemSettings?tab=wecom', { token: await server.token() })
  await button(admin, 'Sync now').click()
  await expect(admin.getByRole('alert')).toContainText('Added: 1 王芳')

  const { joinUrl } = await server.asOwner('POST /meetings', { topic: 'Weekly', passcode: '12' })
  const card = `/login?redirect=${encodeURIComponent(joinUrl.replace(server.url, ''))}`
  const userAgent = 'Mozilla/5.0 (Linux; Android 13) Chrome/120.0.0.0 Mobile wxwork/4.1'
  const phone = await visit(card, { userAgent, viewport: { width: 390, height: 720 } })
  await expect(field(phone, 'Your name')).toHaveValue('王芳')
  await phone.goto(card) // Now she is already signed in.
  await expect(phone).toHaveURL(joinUrl)
})
