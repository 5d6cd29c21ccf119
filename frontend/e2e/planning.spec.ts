import { owner } from './support/server'
import { button, expect, expectAccessible, field, test } from './support/test'

test('an assistant books for a director around a colleague, who answers', async ({ server, visit }) => {
  const signUp = async (name: string) => {
    const email = `${name.toLowerCase()}@example.com`
    const user = { displayName: name, email, password: owner.password, mustChangePassword: false }
    await server.asOwner('POST /users/add', user)
    return server.token(email)
  }
  const [assistantToken, annToken] = [await signUp('Sam'), await signUp('Ann')]
  await server.asOwner('POST /places', { name: 'Boardroom', capacity: 8 })

  const director = await visit('/calendarSettings', { token: await server.token() })
  await director.getByRole('combobox', { name: 'Who may schedule for me' }).fill('Sam')
  await director.getByRole('option', { name: /^Sam/ }).click()
  await director.keyboard.press('Escape')
  await button(director, 'Save').first().click()
  await expect.poll(async () => (await server.asOwner('GET /profile/delegates')).users).toHaveLength(1)

  const assistant = await visit('/calendar', { token: assistantToken })
  // Ann is busy around the clock today and tomorrow, whatever time the form proposes.
  const start = `${new Date().toISOString().slice(0, 10)}T00:00:00`
  const busy = { topic: 'Private', start, timezone: 'UTC', durationMinutes: 1440, rrule: 'FREQ=DAILY;COUNT=2' }
  await server.call('POST /meetings', busy, annToken)
  await button(assistant, 'Schedule').click()
  const pick = async (label: string, option: RegExp) => {
    await assistant.getByRole('combobox', { name: label, exact: true }).click()
    await assistant.getByRole('option', { name: option }).click()
  }
  await pick('Schedule for', /^(?!Myself)/)
  await pick('Invitees', /^Ann/)
  await field(assistant, 'Topic').click()
  await field(assistant, 'Topic').fill('Budget')
  await pick('Place', /^Boardroom/)
  const times = assistant.getByRole('region', { name: 'Free and busy times' })
  await expect(times).toContainText('This time clashes for Ann')
  await expect(times).not.toContainText('Private')
  await expectAccessible(assistant)
  await times
    .getByRole('button', { name: /\d:\d\d/ })
    .first()
    .click()
  await expect(times).toContainText('Nothing clashes with this time')
  await button(assistant, 'Save').dblclick()
  const meetings = async () => (await server.asOwner('GET /meetings/page')).list
  await expect.poll(meetings).toMatchObject([{ topic: 'Budget' }])

  const ann = await visit('/meeting?tab=upcoming', { token: annToken })
  await button(ann, 'Answer').click()
  await ann.getByRole('menuitem', { name: 'Not going' }).click()
  const [{ id }] = await meetings()
  await expect
    .poll(() => server.asOwner(`GET /meetings/${id}/responses`))
    .toMatchObject([{ name: 'Ann', answer: 'no' }])
})
