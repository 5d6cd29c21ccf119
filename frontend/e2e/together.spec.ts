import { readFileSync } from 'node:fs'
import {
  board,
  drag,
  exported,
  inkAt,
  marks,
  notes,
  notesText,
  pasteImage,
  pickFromMenu,
  sceneOf,
} from './support/documents'
import { lastFrame, pixelsOf, talk } from './support/recordings'
import { act, join, more, say, sees } from './support/room'
import { button, expect, expectAccessible, field, saved, test } from './support/test'
import { phone, slide } from './support/touch'

test('a team prepares a meeting, works together in it through a crash, and finds its work afterwards', async ({
  server,
  visit,
}) => {
  const start = new Date(Date.now() + 120_000).toISOString().slice(0, 19)
  const options = { watermark: true, keepChat: true }
  const { joinUrl } = await server.asOwner('POST /meetings', {
    topic: 'Design',
    agenda: 'Budget\nLogo',
    start,
    timezone: 'UTC',
    options,
  })
  const host = await visit('/meeting', { token: await server.token() })
  const strangers: string[] = []
  host.on(
    'request',
    (request) =>
      /^(data|blob):/.test(request.url()) || request.url().startsWith(server.url) || strangers.push(request.url()),
  )
  host.on('console', (message) => message.text().includes('Content Security Policy') && strangers.push(message.text()))

  await test.step('a quiz and notes are prepared', async () => {
    await act(host, 'Design', 'Edit meeting')
    await button(host, 'New poll').click()
    await host.getByRole('checkbox', { name: 'Quiz, with right answers' }).check()
    await button(host, 'Add a question').click()
    for (const [i, question] of ['Which colour?', 'Which shape?'].entries()) {
      await field(host, `Question ${i + 1}`).fill(question)
      await field(host, 'Option 1').nth(i).fill('This')
      await field(host, 'Option 2').nth(i).fill('That')
      await field(host, 'Option 2 is right').nth(i).check()
    }
    await host.getByRole('dialog', { name: 'New poll' }).getByRole('button', { name: 'Save' }).click()
    await expect(host.getByText('2 questions')).toBeVisible()
    await button(host, 'Save').click()
    await act(host, 'Design', 'Notes and materials')
    await expect.poll(() => notesText(host)).toEqual(['Budget', 'Logo'])
    await notes(host).click()
    await button(host, 'Tasks').click()
    await host.keyboard.type('Call the printer')
    await expect(host.getByText('Saved', { exact: true })).toBeVisible()
    await expectAccessible(host)
  })

  await host.goto(joinUrl)
  await join(host)
  const ann = await visit(joinUrl, phone)
  await button(ann, 'Stop video').tap()
  await join(ann, '安娜')

  await test.step('the notes take an input method while somebody else types in the same line', async () => {
    await button(host, 'Notes').click()
    await more(ann, 'Notes')
    await notes(ann).getByText('Budget').click()
    await notes(host)
      .getByText('Budget')
      .click({ position: { x: 1, y: 8 } })
    await expect(notes(host).locator('[data-caret-of=安娜]')).toBeVisible()
    const ime = await ann.context().newCDPSession(ann)
    for (const text of ['y', 'yu', 'yusuan']) {
      await ime.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length })
      await expect.poll(() => notesText(host).then(([line]) => line.endsWith(text))).toBe(true)
      await host.keyboard.type('Q')
      await expect(host.getByText('Saved', { exact: true })).toBeVisible()
    }
    await ime.send('Input.insertText', { text: '预算' })
    for (const page of [host, ann])
      await expect.poll(() => notesText(page)).toEqual(['QQQBudget预算', 'Logo', 'Call the printer'])
    await expect(host.locator('aside [data-watermark]')).toBeVisible()
    await ann.locator('aside').getByRole('button', { name: 'Close' }).tap()
  })

  await test.step('the whiteboard merges what was drawn while the server was down', async () => {
    await button(host, 'Whiteboard').click()
    await board(host).click()
    await host.keyboard.press('r')
    await drag(board(host), [0.45, 0.3], [0.6, 0.5])
    await board(host).click({ position: { x: 600, y: 300 } })
    await pasteImage(host)
    await expect.poll(async () => Object.keys((await sceneOf(ann)).files)).toHaveLength(1)
    await expect(button(ann, 'Follow the presenter')).toHaveAttribute('aria-pressed', 'true')

    await server.stop('SIGKILL')
    await expect(ann.getByText('Offline, reconnecting')).toBeVisible()
    await ann.getByTestId('toolbar-freedraw').locator('..').tap()
    await drag(board(ann), [0.2, 0.5], [0.8, 0.6], { finger: true })
    await expect(ann.getByText('Offline. Your edits will be merged')).toBeVisible()
    await notes(host).getByText('Logo').click()
    await host.keyboard.type(' agreed')
    await server.start()
    await expect(ann.getByText('Saved', { exact: true })).toBeVisible()
    await expect(host.getByText('Saved', { exact: true })).toHaveCount(2)
    await host.reload()
    await sees(ann, 'owner')
    await expect
      .poll(async () => (await sceneOf(host)).elements.map(({ type }) => type))
      .toEqual(['rectangle', 'image', 'freedraw'])
    expect((await sceneOf(host)).elements.map(({ id }) => id)).toEqual(
      (await sceneOf(ann)).elements.map(({ id }) => id),
    )
    await board(ann).tap({ trial: true }) // The export menu has gone.
    await ann.locator('.excalidraw').press('Control+a')
    await ann.keyboard.press('Delete')
    await button(host, 'Restore deleted').click()
    await expect.poll(async () => (await sceneOf(ann)).elements).toHaveLength(3)
    await board(ann).tap({ trial: true })
    await slide(
      ann,
      [
        [150, 450],
        [100, 450],
      ],
      [
        [250, 450],
        [300, 450],
      ],
    )
    await expect(button(ann, 'Follow the presenter')).toHaveAttribute('aria-pressed', 'false')
    await pickFromMenu(host, 'Who may draw', 'Only the sharer')
    await expect(ann.getByText('Read only')).toBeVisible()
  })

  await test.step('marks land on the same spot of a phone and a desktop, and are recorded like the board', async () => {
    await more(host, 'Record on this computer')
    await talk(host, 'owner', 2.5)
    await button(host, 'Close board').first().click()
    await button(host, 'Share').click()
    await button(ann, 'Annotate').tap()
    await button(ann, 'Highlighter').tap()
    await drag(marks(ann), [0.1, 0.25], [0.4, 0.25], { finger: true })
    await expect.poll(() => Promise.all([inkAt(host, [0.25, 0.25]), inkAt(host, [0.25, 0.3])])).toEqual([true, false])
    await button(host, 'Annotate').click()
    await button(host, 'Eraser').click()
    await drag(marks(host), [0.25, 0.25], [0.25, 0.26])
    await expect.poll(() => inkAt(ann, [0.25, 0.25])).toBe(false)
    await button(host, 'Undo').click()
    await expect.poll(() => inkAt(ann, [0.25, 0.25])).toBe(true)
    await button(host, 'Box').click()
    await drag(marks(host), [0.5, 0.5], [0.9, 0.8])
    await button(host, 'Text').click()
    await marks(host).click()
    await host.keyboard.type('Look here\n')
    await button(host, 'Pointer').click()
    await marks(host).hover()
    await expect(marks(ann).locator('..').getByText('owner')).toBeVisible()
    await expect.poll(() => inkAt(ann, [0.7, 0.8])).toBe(true)
    await expectAccessible(host)
    const picture = await saved(host, pickFromMenu(host, 'More for annotation', 'Save a picture'))
    expect(pixelsOf('red', picture.path)).toBeGreaterThan(200)
    await pickFromMenu(host, 'More for annotation', 'Only the sharer')
    await expect(button(ann, 'Highlighter')).toBeHidden()
    await talk(host, 'owner', 1)
    await more(host, 'Stop recording here')
    await button(host, 'Stop screen share').click()
  })

  await test.step('the chat has mentions, replies, reactions, images and recall', async () => {
    await button(host, 'Chat').click()
    await field(host, 'Message').pressSequentially('@anna')
    await host.getByRole('option', { name: '安娜', exact: true }).click()
    await host.keyboard.type('which one?\n')
    await expect(ann.getByText('owner mentioned you in the chat')).toBeVisible()
    await pasteImage(host)
    await button(ann, 'Chat').dispatchEvent('click')
    await expect(ann.getByRole('img', { name: 'blue.png' })).toHaveJSProperty('naturalWidth', 160)
    const onFirst = async (item: string) => {
      await button(ann, 'Message actions').first().tap()
      await ann.getByRole('menuitem', { name: item }).tap()
    }
    await onFirst('👍')
    await onFirst('Reply')
    await say(ann, 'The blue one')
    await expect(host.getByText('owner: @安娜 which one?')).toBeVisible()
    await expect(button(host, '👍 1')).toBeVisible()
    await say(host, 'oops')
    await host.getByRole('article').filter({ hasText: 'oops' }).getByRole('button', { name: 'Message actions' }).click()
    await host.getByRole('menuitem', { name: 'Recall' }).click()
    await expect(ann.getByText('owner recalled a message')).toBeVisible()
    await expectAccessible(host)
    const chat = await saved(host, pickFromMenu(host, 'Chat options', 'Save the chat'))
    expect(readFileSync(chat.path, 'utf8')).toMatch(/安娜\r\n\tThe blue one\r\n$/)
    await pickFromMenu(host, 'Chat options', 'Nobody')
    await expect(field(ann, 'Message')).toBeDisabled()
  })

  await test.step('the quiz is scored', async () => {
    await button(host, 'Polls').click()
    await button(host, 'Open the poll').click()
    await ann.getByText('That', { exact: true }).first().tap()
    await ann.getByText('This', { exact: true }).last().tap()
    await button(ann, 'Vote').tap()
    await expect(host.getByText('1 voter')).toBeVisible()
    await button(host, 'Close the poll').click()
    await button(host, 'Share the results').click()
    await expect(ann.getByText('You got 1 of 2 right')).toBeVisible()
  })

  await test.step('it all stays with the meeting', async () => {
    await button(host, 'End for all').click()
    await host.getByRole('dialog').getByRole('button', { name: 'End for all' }).click()
    await expect(ann.getByText('The meeting has ended')).toBeVisible()
    await host.goto('/materials')
    await host.getByRole('link', { name: 'Design' }).click()
    const page = await exported(host, host.getByRole('tabpanel'), /\.html/)
    expect(readFileSync(page.path, 'utf8')).toMatch(/预算.*Logo agreed.*checkbox.*Call the printer/)
    await host.getByRole('tab', { name: 'Whiteboard' }).click()
    await expect
      .poll(async () => pixelsOf('blue', (await exported(host, host.getByRole('tabpanel'), /\.png/)).path))
      .toBeGreaterThan(500)
    await host.getByRole('tab', { name: 'Chat' }).click()
    await expect(host.getByText('The blue one')).toBeVisible()

    await host.goto('/recordings?tab=local')
    const { path } = await saved(host, button(host, 'Save as').click())
    expect([pixelsOf('blue', path, 1.5) > 500, pixelsOf('red', path, lastFrame(path)) > 200]).toEqual([true, true])
  })
  expect(strangers).toEqual([])
})
