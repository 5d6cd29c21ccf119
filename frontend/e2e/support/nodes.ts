import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { freePort, Server } from './server'
import { test as base, expect } from './test'

/** Three nodes of the built binary on loopback, which form one cluster. */
export class Nodes {
  /** The nodes by their cluster address. */
  private readonly all = new Map<string, Server>()
  private readonly folder = mkdtempSync(join(tmpdir(), 'meetclub-'))

  async start(flags: string[]) {
    const addresses = [await freePort(), await freePort(), await freePort()].map((port) => `127.0.0.1:${port}`)
    for (const [i, address] of addresses.entries()) {
      const node = new Server(join(this.folder, `${i}`), ['--cluster', address, '--peers', addresses.join(), ...flags])
      node.prefix = ['env', 'MEETCLUB_CLUSTER_SECRET=a-secret-that-is-only-for-loopback']
      this.all.set(address, node)
    }
    await Promise.all([...this.all.values()].map((node) => node.start()))
    await this.ready()
  }

  /** Waits until every node has a vote and a leader. */
  async ready() {
    for (const node of this.all.values())
      await expect.poll(async () => (await fetch(`${node.url}/healthz`)).status, { intervals: [100] }).toBe(200)
  }

  /** Returns the leader and the followers, once all three agree on their roles. */
  async roles() {
    const [first] = this.all.values()
    const token = await first.token()
    let listed: { address: string; role: string }[] = []
    await expect(async () => {
      listed = (await first.call('GET /dashboard', undefined, token)).nodes
      expect(listed.map(({ role }) => role).sort()).toEqual(['follower', 'follower', 'leader'])
    }).toPass({ intervals: [200], timeout: 30_000 })
    const having = (role: string) =>
      listed.filter((node) => node.role === role).map((node) => this.all.get(node.address))
    return { leader: having('leader')[0], followers: having('follower') }
  }

  async stop() {
    await Promise.all([...this.all.values()].map((node) => node.stop('SIGKILL')))
    rmSync(this.folder, { recursive: true })
  }
}

/** In these tests, `server` is a node that starts as a follower. */
export const test = base.extend<{ nodes: Nodes }>({
  nodes: async ({ cluster }, use) => {
    const nodes = new Nodes()
    try {
      await nodes.start(cluster.flags)
      await use(nodes)
    } finally {
      await nodes.stop()
    }
  },

  server: async ({ nodes }, use) => use((await nodes.roles()).followers[0]),
})
