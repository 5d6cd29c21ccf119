import { type ChildProcess, spawn } from 'node:child_process'
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join as joinPath } from 'node:path'
import type { Page } from '@playwright/test'
import { join, more, person, tile } from './support/room'
import { freePort } from './support/server'
import { button, expect, field, test } from './support/test'

test.use({ flags: '--sip 127.0.0.1:0 --sip-trunks 127.0.0.1' })

/** The browser's voice is below 1 kHz; see `writeAudio`. */
const phoneHertz = 2000

/** The softphone baresip. It answers by itself, sends a tone, and writes what it hears to a file. */
class Baresip {
  private folder = ''
  private child?: ChildProcess

  async start(): Promise<number> {
    const port = await freePort()
    this.folder = mkdtempSync(joinPath(tmpdir(), 'baresip-'))
    const config = [
      `sip_listen 127.0.0.1:${port}\nnet_interface 127.0.0.1\nmodule_path /usr/lib/baresip/modules`,
      `audio_source ausine,${phoneHertz}\nausrc_srate 48000\nausrc_channels 2`,
      `audio_player aubridge,nowhere\naudio_alert aubridge,nowhere\nsnd_path ${this.folder}`,
      ...['g711', 'ausine', 'aubridge', 'sndfile'].map((name) => `module ${name}.so`),
      'module_tmp account.so\nmodule_app menu.so\n',
    ]
    writeFileSync(joinPath(this.folder, 'config'), config.join('\n'))
    writeFileSync(joinPath(this.folder, 'accounts'), '<sip:boardroom@127.0.0.1>;regint=0;answermode=auto\n')
    this.child = spawn('baresip', ['-4', '-f', this.folder])
    let output = ''
    this.child.stdout.on('data', (chunk) => {
      output += chunk
    })
    await expect.poll(() => output).toContain('baresip is ready')
    return port
  }

  /** Returns the last second of its latest call, at 8 kHz. */
  heard(): number[] {
    const name = readdirSync(this.folder).findLast((file) => file.endsWith('dec.wav'))
    const tail = name ? readFileSync(joinPath(this.folder, name)).subarray(44).subarray(-16_000) : Buffer.alloc(0)
    return Array.from({ length: tail.length / 2 }, (_, i) => tail.readInt16LE(2 * i) / 32_768)
  }

  stop() {
    this.child?.kill('SIGKILL')
    rmSync(this.folder, { recursive: true, force: true })
  }
}

/** Says whether the telephone's tone and the browser's voice are in a sound. */
function voicesIn(samples: number[], rate: number) {
  const window = rate / 50
  const strongest = (hertz: number) => {
    let most = 0
    for (let from = 0; from + window <= samples.length; from += window) {
      const part = (wave: (x: number) => number) =>
        samples.slice(from, from + window).reduce((sum, x, i) => sum + x * wave((2 * Math.PI * hertz * i) / rate), 0)
      most = Math.max(most, (2 * Math.hypot(part(Math.sin), part(Math.cos))) / window)
    }
    return most
  }
  return { phone: strongest(phoneHertz) > 0.02, browser: Math.max(strongest(150), strongest(200)) > 0.02 }
}

/** Returns about a second of all that a page plays, at 32 kHz. */
function playedBy(page: Page) {
  return page.evaluate(async () => {
    const context = new AudioContext({ sampleRate: 32_000 })
    const analyser = new AnalyserNode(context, { fftSize: 32_768 })
    for (const audio of document.querySelectorAll('audio'))
      if (!audio.muted) context.createMediaStreamSource(audio.srcObject as MediaStream).connect(analyser)
    const timer = new ConstantSourceNode(context, { offset: 0 })
    timer.connect(context.destination)
    timer.start()
    timer.stop(context.currentTime + 1)
    await new Promise((resolve) => timer.addEventListener('ended', resolve))
    const samples = new Float32Array(analyser.fftSize)
    analyser.getFloatTimeDomainData(samples)
    await context.close()
    return [...samples]
  })
}

const baresip = new Baresip()
test.afterAll(() => baresip.stop())

test('an administrator sets up the telephone, and a host calls baresip', { tag: '@peers' }, async ({
  server,
  visit,
}) => {
  const address = `boardroom@127.0.0.1:${await baresip.start()}`
  const host = await visit('/systemSettings?tab=telephone', { token: await server.token() })
  await button(host, 'Add a number').click()
  await field(host, 'Number').fill('+86 21 5555 0100')
  await host.getByRole('combobox', { name: 'Language of the prompts' }).click()
  await host.getByRole('option', { name: 'English', exact: true }).click()
  await button(host, 'Save').first().click()
  await button(host, 'Add a rule').click()
  await field(host, 'May call').fill('@127.0.0.1')
  await host.getByRole('dialog').getByRole('button', { name: 'Save' }).click()
  await expect(host.getByText('@127.0.0.1 · 120 min')).toBeVisible()

  // Speech would be taken for the browser's voice, so the two prompts of a joining become a moment of silence.
  const silence = Buffer.concat([
    Buffer.from('RIFF$\x10\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0@\x1f\0\0\x80>\0\0\x02\0\x10\0data\0\x10\0\0', 'latin1'),
    Buffer.alloc(4096),
  ])
  for (const name of ['You have joined', 'To mute or unmute']) {
    const row = host.getByRole('group', { name })
    await row.locator('input').setInputFiles({ name: 'silence.wav', mimeType: 'audio/wav', buffer: silence })
    await expect(row).toContainText('Replaced')
  }

  const { joinUrl, number } = await server.asOwner('POST /meetings', { topic: 'Board', passcode: '4711' })
  await host.goto(joinUrl)
  await join(host)
  await more(host, 'Telephone')
  await expect(host.getByRole('link', { name: /5555/ })).toHaveAttribute(
    'href',
    `tel:+862155550100,,${number}%23,,4711%23`,
  )
  await field(host, 'Number or SIP address').fill(address)
  await button(host, 'Call').click()
  await expect(host.getByText('Connected', { exact: true })).toBeVisible()

  await test.step('each hears the other, and neither hears itself', async () => {
    await expect(tile(host, 'boardroom')).toHaveAttribute('data-speaking')
    await expect.poll(() => voicesIn(baresip.heard(), 8000)).toEqual({ phone: false, browser: true })
    await expect.poll(async () => voicesIn(await playedBy(host), 32_000)).toEqual({ phone: true, browser: false })
    await button(host, 'People').click()
    await expect(person(host, 'boardroom')).toContainText('Telephone')
  })

  await test.step('the host moves their own sound to that phone, and back', async () => {
    await more(host, 'Telephone')
    await button(host, 'Hang up').click()
    await expect(tile(host, 'boardroom')).toHaveCount(0)
    await field(host, 'Your number').fill(address)
    await button(host, 'Call me').click()
    await expect(host.getByText('Your sound is on your phone')).toBeVisible()
    await expect(host.getByRole('figure')).toHaveCount(1)
    await expect(tile(host, 'owner')).toHaveAttribute('data-speaking')
    expect(voicesIn(await playedBy(host), 32_000)).toEqual({ phone: false, browser: false })
    await button(host, 'Mute').click()
    await expect(tile(host, 'owner').getByRole('img', { name: 'Muted' })).toBeVisible()
    await button(host, 'Use this device').click()
    await expect(host.getByText('Your sound is on your phone')).toHaveCount(0)
  })
})
