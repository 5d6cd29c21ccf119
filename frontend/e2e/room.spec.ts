import type { Page } from '@playwright/test'
import { allMeet, hears, join, tile } from './support/room'
import { button, expect, expectAccessible, field, test } from './support/test'

const person = (page: Page, name: string) => page.getByRole('article', { name, exact: true })

async function act(page: Page, name: string, action: string) {
  await button(page, `More for ${name}`).click()
  await page.getByRole('menuitem', { name: action, exact: true }).click()
}

async function say(page: Page, text: string) {
  await field(page, 'Message').fill(text)
  await page.keyboard.press('Enter')
}

test('a host admits, mutes, hears a raised hand, chats, sends back and removes', async ({ server, visit }) => {
  const { joinUrl } = await server.asOwner('POST /meetings', { topic: 'Board', options: { waitingRoom: true } })
  const host = await join(await visit(joinUrl, { token: await server.token() }))
  const ann = await join(await visit(joinUrl), 'Ann')
  await button(host, 'People').click()
  await expect(person(host, 'Ann')).toContainText('Guest')
  await button(host, 'Let everyone in').click()
  await hears(host, 'Ann')

  await button(host, 'Mute all').click()
  const forbidUnmuting = async (checked) => {
    await button(host, 'Host controls').click()
    await host.getByRole('switch', { name: 'Forbid unmuting' }).click()
    await expect(host.getByRole('switch', { name: 'Forbid unmuting' })).toBeChecked({ checked })
    await button(host, 'Host controls').click()
  }
  await forbidUnmuting(true)
  await button(ann, 'Unmute').click()
  await expect(ann.getByText('does not let people unmute')).toBeVisible()
  await ann.keyboard.press('Alt+y')
  await expect(person(host, 'Ann').getByRole('img', { name: 'Hand raised' })).toBeVisible()
  await act(host, 'Ann', 'Ask to unmute')
  await ann.getByRole('dialog').getByRole('button', { name: 'Unmute' }).click()
  await hears(host, 'Ann')
  await expectAccessible(host)

  await forbidUnmuting(false)
  await button(ann, 'Mute').click()
  await expect(person(host, 'Ann').getByRole('img', { name: 'Muted', exact: true })).toBeVisible()
  await ann.keyboard.down('Space')
  await expect(person(host, 'Ann').getByRole('img', { name: 'Unmuted' })).toBeVisible()
  await ann.keyboard.up('Space')
  await expect(person(host, 'Ann').getByRole('img', { name: 'Muted', exact: true })).toBeVisible()

  await act(host, 'Ann', 'Write privately')
  await say(host, '<b>see</b> https://example.com/a.')
  await button(ann, 'Chat').click()
  await expect(ann.getByRole('log')).toContainText(/owner to me \(private\).*<b>see<\/b>/)
  await expect(ann.getByRole('link', { name: 'https://example.com/a', exact: true })).toBeVisible()
  await expectAccessible(ann)

  await button(host, 'People').click()
  await act(host, 'Ann', 'Send to the waiting room')
  await expect(ann.getByText('You are in the waiting room')).toBeVisible()
  await act(host, 'Ann', 'Remove')
  await host.getByRole('dialog').getByRole('button', { name: 'Remove' }).click()
  await expect(ann.getByText('The host has removed you')).toBeVisible()
})

test('after a restart of the server, people return with their role and the chat', async ({ server, visit }) => {
  const { joinUrl } = await server.asOwner('POST /meetings', { topic: 'Restart' })
  const host = await join(await visit(joinUrl, { token: await server.token() }))
  const ann = await join(await visit(joinUrl), 'Ann')
  await button(host, 'People').click()
  await act(host, 'Ann', 'Make co-host')
  await expect(tile(ann, 'Ann')).toContainText('Co-host')
  await button(ann, 'Chat').click()
  await say(ann, 'before the restart')
  await expect(ann.getByRole('log')).toContainText('before the restart')

  await server.stop()
  await expect(ann.getByText('Reconnecting…')).toBeVisible()
  await server.start()
  await expect(ann.getByText('Reconnecting…')).toBeHidden()
  await allMeet({ owner: host, Ann: ann })
  await expect(person(host, 'Ann')).toContainText('Co-host')
  await button(host, 'Chat').click()
  await expect(host.getByRole('log')).toContainText('before the restart')

  await button(host, 'Leave').click()
  await expect(button(ann, 'End for all')).toBeVisible()
})
