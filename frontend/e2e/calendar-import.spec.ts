import { button, expect, expectAccessible, test } from './support/test'

const at = 'DTSTART;TZID=China Standard Time:20370302T090000\nDURATION:PT30M'
const events = [
  `UID:1\nSUMMARY:Weekly\n${at}\nRRULE:FREQ=WEEKLY\nEXDATE:20370309T010000Z\nATTENDEE:mailto:out@example.org`,
  `UID:2\nSUMMARY:Lunch\n${at}`,
  `UID:3\nSUMMARY:Theirs\n${at}\nORGANIZER:mailto:dan@example.org`,
  'UID:4\nSUMMARY:Holiday\nDTSTART;VALUE=DATE:20370302',
]
const calendar = `BEGIN:VCALENDAR\n${events.map((lines) => `BEGIN:VEVENT\n${lines}\nEND:VEVENT\n`).join('')}END:VCALENDAR\n`

test('a calendar file is previewed, and its ticked events are imported once', async ({ server, visit }) => {
  const host = await visit('/calendar', { token: await server.token() })
  const pick = (text: string) =>
    host
      .locator('input[type=file]')
      .setInputFiles({ name: 'work.ics', mimeType: 'text/calendar', buffer: Buffer.from(text) })
  await button(host, 'Import calendar').click()
  await pick('Topic,Start')
  await expect(host.getByText('This is not an .ics calendar file')).toBeVisible()
  await pick(calendar)
  await expect(host.getByRole('checkbox', { name: 'Theirs' })).not.toBeChecked()
  await expect(host.getByText('An all-day event has no time of day')).toBeVisible()
  await expectAccessible(host)
  await host.getByRole('checkbox', { name: 'Lunch' }).uncheck()
  await button(host, 'Import 1 meeting').dblclick()
  await expect(host.getByRole('region', { name: 'Imported (1)', exact: true })).toContainText('Weekly')
  await host.keyboard.press('Escape')

  await button(host, 'Import calendar').click()
  await pick(calendar)
  await expect(host.getByRole('region', { name: 'Not imported (2)' })).toContainText('It was imported before')
  await expect(host.getByRole('checkbox', { name: 'Lunch' })).toBeChecked()
})
