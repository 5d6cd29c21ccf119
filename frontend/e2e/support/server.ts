import { type ChildProcess, spawn } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { fileURLToPath } from 'node:url'
import { expect } from '@playwright/test'

export const binary = fileURLToPath(new URL('../../../build/bin/meetclub', import.meta.url))

export const owner = { email: 'owner@example.com', password: 'Lantern-river-42' }

// The ports lie below those that the system gives to outgoing connections, so none is taken before its user has bound it.
// They are a few apart, because some programs also take the next port. Browsers refuse 10080.
const [firstPort, portCount, portStep] = [10_100, 475, 4]
let lastSlot = randomInt(portCount)

/** Returns a port that is free for both TCP and UDP. */
export async function freePort(): Promise<number> {
  lastSlot = (lastSlot + 1) % portCount
  const port = firstPort + lastSlot * portStep
  const [tcp, udp] = [createServer().listen(port, '127.0.0.1'), createSocket('udp4').bind(port, '127.0.0.1')]
  const bound = await Promise.allSettled([once(tcp, 'listening'), once(udp, 'listening')])
  await Promise.all([once(tcp.close(), 'close'), once(udp.close(), 'close')])
  return bound.every(({ status }) => status === 'fulfilled') ? port : freePort()
}

/** The built binary on loopback, with a data folder of its own. */
export class Server {
  url = ''
  output = ''
  /** A prefix for the server's command, such as one that enters a network namespace. */
  prefix: string[] = []
  private flags: string[] = []
  private child?: ChildProcess

  constructor(
    readonly data: string,
    public extraFlags: string[] = [],
  ) {}

  async start({ withOwner = true } = {}) {
    if (!this.url) {
      const [http, https, media] = [await freePort(), await freePort(), await freePort()].map(
        (port) => `127.0.0.1:${port}`,
      )
      this.url = `http://${http}`
      this.flags = ['--data', this.data, '--http', http, '--https', https, '--media', media]
    }
    const credentials = withOwner ? { MEETCLUB_OWNER_EMAIL: owner.email, MEETCLUB_OWNER_PASSWORD: owner.password } : {}
    this.output = ''
    const [command, ...args] = [...this.prefix, binary, 'serve', ...this.flags, ...this.extraFlags]
    this.child = spawn(command, args, {
      env: { ...process.env, ...credentials },
    })
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.on('data', (chunk) => {
        this.output += chunk
      })
    }
    await expect.poll(() => this.output, { intervals: [20] }).toContain(this.url)
  }

  /** Returns the exit status. */
  async stop(signal: NodeJS.Signals = 'SIGTERM') {
    const child = this.child
    if (child && child.exitCode === null && child.signalCode === null) {
      child.kill(signal)
      await once(child, 'exit')
    }
    return child?.exitCode
  }

  async call(pattern: string, body?: object, token = '') {
    const [method, path] = pattern.split(' ')
    const headers = { 'Content-Type': 'application/json', sid: token }
    const reply = await (
      await fetch(`${this.url}/rest/v1${path}`, { method, headers, body: JSON.stringify(body) })
    ).json()
    expect(reply, pattern).toMatchObject({ code: '00000' })
    return reply.data
  }

  async token(email = owner.email): Promise<string> {
    return (await this.call('POST /auth/login', { email, password: owner.password })).accessToken
  }

  async asOwner(pattern: string, body?: object) {
    return this.call(pattern, body, await this.token())
  }
}
