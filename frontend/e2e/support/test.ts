import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { type Browser, type BrowserContextOptions, test as base, expect, type Page } from '@playwright/test'
import { fakeDevices, launchChromium } from './browsers'
import { writeAudio, writeVideo } from './fakeMedia'
import { Cluster } from './livekit'
import { Server } from './server'

export { expect }

interface Visitor extends BrowserContextOptions {
  /** An access token with which the page is signed in. */
  token?: string
  browser?: Browser
}

interface Fixtures {
  withOwner: boolean
  /** Further flags for the server, separated by spaces. */
  flags: string
  /** How many LiveKit nodes to start. With none, the embedded engine carries the media. */
  liveKitNodes: number
  cluster: Cluster
  server: Server
  /** Opens a page in a browser profile of its own. An uncaught error on it fails the test. */
  visit(url: string, visitor?: Visitor): Promise<Page>
  /** Closes an additional browser when the test ends. */
  closeAfterTest(launching: Promise<Browser>): Promise<Browser>
}

const scratch = () => mkdtempSync(join(tmpdir(), 'meetclub-'))

export const test = base.extend<Fixtures, { chromium: Browser }>({
  withOwner: [true, { option: true }],
  flags: ['', { option: true }],
  liveKitNodes: [0, { option: true }],

  cluster: async ({ liveKitNodes }, use) => {
    const cluster = new Cluster()
    try {
      await cluster.start(liveKitNodes)
      await use(cluster)
    } finally {
      cluster.stop()
    }
  },

  chromium: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern
    async ({}, use) => {
      const folder = scratch()
      const signals = [
        `--use-file-for-fake-video-capture=${writeVideo(folder)}`,
        `--use-file-for-fake-audio-capture=${writeAudio(folder)}`,
      ]
      const browser = await launchChromium([...fakeDevices, ...signals])
      await use(browser)
      await browser.close()
      rmSync(folder, { recursive: true })
    },
    { scope: 'worker' },
  ],

  server: async ({ withOwner, flags, cluster }, use) => {
    const folder = scratch()
    const server = new Server(folder, [...(flags.match(/\S+/g) ?? []), ...cluster.flags])
    await server.start({ withOwner })
    await use(server)
    expect(await server.stop(), server.output).toBe(0)
    expect(server.output).not.toContain('level=ERROR')
    rmSync(folder, { recursive: true })
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above
  closeAfterTest: async ({}, use) => {
    const browsers: Promise<Browser>[] = []
    await use((launching) => {
      browsers.push(launching)
      return launching
    })
    for (const browser of browsers) await (await browser).close()
  },

  visit: async ({ chromium, server, closeAfterTest: _closesLater }, use, info) => {
    const pages: Page[] = []
    const errors: string[] = []
    await use(async (url, { token, browser = chromium, ...options } = {}) => {
      const localStorage = [{ name: 'accessToken', value: token }]
      const storageState = token
        ? { cookies: [], origins: [{ origin: new URL(url, server.url).origin, localStorage }] }
        : undefined
      const context = await browser.newContext({ locale: 'en-US', baseURL: server.url, storageState, ...options })
      context.setDefaultTimeout(30_000)
      await context.addInitScript(collectPeerConnections)
      const page = await context.newPage()
      page.on('pageerror', (error) => errors.push(error.stack ?? error.message))
      pages.push(page)
      await page.goto(new URL(url, server.url).href)
      return page
    })
    for (const [i, page] of pages.entries()) {
      if (info.status !== 'passed' && !page.isClosed())
        await page.screenshot({ path: info.outputPath(`page-${i}.png`) })
      await page.context().close()
    }
    expect(errors).toEqual([])
  },
})

function collectPeerConnections() {
  window.peerConnections = []
  window.RTCPeerConnection = class extends RTCPeerConnection {
    constructor(configuration) {
      super(configuration)
      window.peerConnections.push(this)
    }
  }
}

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
export const field = (page: Page, label: string) => page.getByLabel(label, { exact: true })

export async function expectAccessible(page: Page) {
  await page.evaluate(() =>
    Promise.allSettled(
      document
        .getAnimations()
        .filter((a) => a instanceof CSSTransition)
        .map((a) => a.finished),
    ),
  )
  // A toast may begin to fade while axe runs, and would then have too little contrast.
  const still = await page.addStyleTag({ content: '* { transition: none !important }' })
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode() // In this mode axe opens no second page.
    .options({ resultTypes: ['violations'] })
    .analyze()
  await still.evaluate((style) => style.remove())
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
  expect(
    serious.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`)),
  ).toEqual([])
}

/** Returns the file that a click downloads. */
export async function saved(page: Page, click: Promise<void>) {
  const [download] = await Promise.all([page.waitForEvent('download'), click])
  return { name: download.suggestedFilename(), path: await download.path() }
}
