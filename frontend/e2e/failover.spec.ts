import type { Page } from '@playwright/test'
import { notes, notesText } from './support/documents'
import { test } from './support/nodes'
import { act, allMeet, audioStats, join, more, person, say, videoStats } from './support/room'
import { button, expect } from './support/test'

test.use({ liveKitNodes: 1 })

/** A small window needs less CPU. */
const viewport = { width: 1000, height: 500 }

/** Notes once a second how much a page has received, and whether it has ever taken a video off the screen. */
function watch(page: Page) {
  return page.evaluateHandle(() => {
    const connection = window.peerConnections.findLast((pc) => pc.connectionState === 'connected')
    const videos = [...document.querySelectorAll('video')]
    const seen = { seconds: [], connection, connections: window.peerConnections.length, videos }
    let before: { frames: number; samples: number; packets: number }
    setInterval(async () => {
      const now = { frames: 0, samples: 0, packets: 0 }
      for (const report of (await connection.getStats()).values()) {
        if (report.type !== 'inbound-rtp') continue
        now.frames += report.framesDecoded ?? 0
        now.packets += report.kind === 'audio' ? report.packetsReceived : 0
        now.samples += (report.totalSamplesReceived ?? 0) - (report.concealedSamples ?? 0)
      }
      if (before) seen.seconds.push(Object.fromEntries(Object.keys(now).map((key) => [key, now[key] - before[key]])))
      before = now
    }, 1000)
    return seen
  })
}

/** The version of a page's last answered offer. It rises when signalling has resumed. */
const offerVersion = (page: Page) =>
  page.evaluate(() => window.peerConnections.at(-1).currentLocalDescription.sdp.match(/^o=.*/m)[0])

test('on LiveKit, sound and pictures go on while the leader dies', { tag: '@peers' }, async ({
  nodes,
  server,
  visit,
}) => {
  const { leader } = await nodes.roles()
  const { joinUrl } = await server.asOwner('POST /meetings', { topic: 'Failover' })
  const link = joinUrl.replace(new URL(joinUrl).origin, server.url)
  const [host, ann] = await Promise.all([
    visit(link, { viewport, token: await server.token() }).then((page) => join(page)),
    visit(link, { viewport }).then((page) => join(page, 'Ann')),
  ])
  await allMeet({ owner: host, Ann: ann })
  await button(host, 'Chat').click()
  await say(host, 'Before')
  await button(ann, 'Chat').click()
  await expect(ann.getByRole('log').getByText('Before')).toBeVisible()

  await test.step('frames and audio arrive in every second, on the same connection', async () => {
    const watched = await Promise.all(
      [host, ann].map(async (page) => ({ page, seen: await watch(page), offer: await offerVersion(page) })),
    )
    const count = () => watched[0].seen.evaluate(({ seconds }) => seconds.length)
    await expect.poll(count, { intervals: [100] }).toBeGreaterThan(0)
    await leader.stop('SIGKILL')
    await expect(ann.getByText('Reconnecting…')).toBeVisible()
    for (const { page, offer } of watched) {
      await expect(page.getByText('Reconnecting…')).toBeHidden()
      await expect.poll(() => offerVersion(page), { intervals: [100] }).not.toBe(offer)
    }
    await expect.poll(count, { intervals: [100] }).toBeGreaterThan((await count()) + 2)

    for (const { seen } of watched) {
      const { seconds, ...kept } = await seen.evaluate(({ seconds, connection, connections, videos }) => ({
        seconds,
        state: connection.connectionState,
        newConnections: window.peerConnections.length - connections,
        videos: videos.filter((video) => video.isConnected).length,
      }))
      expect(kept).toEqual({ state: 'connected', newConnections: 0, videos: 2 })
      expect(
        seconds.filter(({ frames, samples, packets }) => Math.min(frames, samples, packets) <= 0),
        JSON.stringify(seconds),
      ).toEqual([])
    }
  })

  await test.step('the host is still the host, and a forced mute takes the microphone away at LiveKit', async () => {
    await button(host, 'People').click()
    await expect(person(host, 'owner')).toContainText(/host/i)
    expect((await audioStats(host, 'Ann')).packetsReceived).toBeGreaterThan(0)
    await act(host, 'Ann', 'Mute')
    await expect(ann.locator('footer').getByRole('button', { name: 'Unmute', exact: true })).toBeVisible()
    await expect(host.locator('audio[data-seat]')).toHaveCount(0) // Muting oneself would leave the track published.
    expect((await videoStats(host, 'Ann')).framesDecoded).toBeGreaterThan(0)
  })

  await test.step('the chat and the notes work', async () => {
    await button(host, 'Chat').click()
    await say(ann, 'After')
    for (const text of ['Before', 'After']) await expect(host.getByRole('log').getByText(text)).toBeVisible()
    for (const page of [host, ann]) await button(page, 'Stop video').click() // The editor needs the CPU.
    for (const page of [host, ann]) await more(page, 'Notes')
    await notes(host).click()
    await host.keyboard.insertText('Agreed')
    await expect.poll(() => notesText(ann)).toEqual(['Agreed'])
  })
})
