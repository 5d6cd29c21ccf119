import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { connect } from 'node:net'
import { fileURLToPath } from 'node:url'
import { expect } from '@playwright/test'
import { freePort } from './server'

const script = fileURLToPath(new URL('../../../build/scripts/livekit', import.meta.url))

/** Real LiveKit nodes on loopback, which share a real Redis. */
export class Cluster {
  /** The nodes by port. Each uses the same port number for HTTP and for UDP. */
  readonly nodes = new Map<number, ChildProcess>()
  private readonly programs: ChildProcess[] = []

  async start(size: number) {
    if (size === 0) return
    const redis = await freePort()
    await this.run(redis, 'redis-server', ['--bind', '127.0.0.1', '--port', `${redis}`, '--save', ''])
    while (this.nodes.size < size) {
      const port = await freePort()
      this.nodes.set(port, await this.run(port, script, [`${port}`, `${port}`, '--redis-host', `127.0.0.1:${redis}`]))
    }
  }

  get flags() {
    const urls = [...this.nodes.keys()].map((port) => `http://127.0.0.1:${port}`).join()
    return urls
      ? ['--livekit', urls, '--livekit-key', 'test', '--livekit-secret', 'a-secret-that-is-only-for-loopback']
      : []
  }

  stop() {
    for (const program of this.programs) program.kill('SIGKILL')
  }

  private async run(port: number, command: string, args: string[]) {
    const program = spawn(command, args, { stdio: 'ignore' })
    this.programs.push(program)
    await expect(async () => {
      if (program.exitCode !== null) return
      const socket = connect(port, '127.0.0.1')
      await once(socket, 'connect')
      socket.destroy()
    }).toPass({ intervals: [50] })
    expect(program.exitCode, `${command} is running`).toBeNull()
    return program
  }
}
