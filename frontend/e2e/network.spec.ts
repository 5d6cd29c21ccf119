import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import type { Page } from '@playwright/test'
import { test } from './support/office'
import { allMeet, hears, join, sees, tile, videoStats } from './support/room'
import { button, expect, expectAccessible } from './support/test'

async function expectPath(page: Page, path: string) {
  await button(page, 'Call statistics').click()
  await expect(page.getByRole('cell', { name: path })).toBeVisible()
  await expectAccessible(page)
  await button(page, 'Call statistics').click()
}

test('a guest gets through ever stricter firewalls, and is told which port to open', { tag: '@peers' }, async ({
  office: { near, far, serve, open, path },
}) => {
  const site = 'https://10.9.0.1'
  await serve('--https :443 --media :7882 --turn off') // With TURN on, ICE could settle on the relay first.
  const host = await join(await open(near, site + path))
  near.firewall('meta l4proto udp drop')
  const ann = await join(await open(far, site + path), 'Ann')
  await allMeet({ owner: host, Ann: ann })
  await expectPath(ann, 'Direct, over TCP')

  near.firewall('tcp dport 443 accept', 'meta l4proto { tcp, udp } drop')
  await serve('--https :443 --media :7882')
  await expectPath(ann, 'Through the TURN relay')
  await allMeet({ owner: host, Ann: ann })
  const check = await open(far, `${site}/check`)
  await expect(check.getByRole('region', { name: 'Direct, over UDP' })).toContainText('Open UDP 7882')
  await expect(check.getByRole('region', { name: 'Direct, over TCP' })).toContainText('Open TCP 7882')
  await expect(check.getByRole('region', { name: 'Through the TURN relay' })).toContainText('Works')
  await button(check, 'Play a test sound').click()
  await expectAccessible(check)
  await check.close()

  await serve('--https :443 --media :7882 --turn off')
  await expect(ann.getByText('open one of these ports to the server: UDP 7882 / TCP 7882.')).toBeVisible()
  await expect(tile(host, 'Ann').getByRole('img', { name: 'Poor connection' })).toBeVisible()
  const admin = await open(near, `${site}/dashboard`)
  await button(admin, 'Details').click()
  await expect(admin.getByRole('row', { name: /^Ann 10\.9\.0\.2 .*Blocked/ })).toBeVisible()
  await expectAccessible(admin)
  await button(admin, 'End the meeting').click()
  await button(admin, 'End the meeting').last().click()
  await expect(ann.getByText('The meeting has ended')).toBeVisible()
})

test('a call follows a link that slows down, loses its path, and changes its address', { tag: '@peers' }, async ({
  office: { near, far, serve, open, path },
}) => {
  await serve('--https :443 --media :7882')
  const host = await join(await open(near, `https://[fd09::1]${path}`))
  far.firewall('meta nfproto ipv4 meta l4proto udp drop')
  const ann = await join(await open(far, `https://10.9.0.1${path}`), 'Ann')
  await allMeet({ owner: host, Ann: ann })
  await expectPath(ann, 'Direct, over UDP')
  const height = async () => (await videoStats(ann, 'owner')).frameHeight
  await expect.poll(height).toBe(360)
  const sent = () =>
    host.evaluate(() =>
      window.peerConnections
        .flatMap((pc) => pc.getSenders())
        .flatMap((sender) =>
          sender
            .getParameters()
            .encodings.filter(({ rid, active }) => rid && active)
            .map(({ rid }) => rid),
        ),
    )
  await expect.poll(sent).toEqual(['h'])

  near.run('tc qdisc add dev wire root tbf rate 110kbit burst 1600 latency 300ms')
  await expect(ann.getByText('Video is paused')).toBeVisible()
  await expectAccessible(ann)
  await hears(ann, 'owner')
  near.run('tc qdisc del dev wire root')
  await expect.poll(height).toBe(360)

  const connections = () => ann.evaluate(() => window.peerConnections.length)
  const before = await connections()
  far.firewall('meta nfproto ipv6 meta l4proto udp drop')
  await allMeet({ owner: host, Ann: ann })
  expect(await connections(), 'ICE restarts on the same connections').toBe(before)

  far.run('ip addr flush dev wire; ip addr add 10.9.0.3/24 dev wire; ip route add default via 10.9.0.1')
  await expect.poll(connections).toBeGreaterThan(before)
  await sees(host, 'Ann')
  await allMeet({ owner: host, Ann: ann })
})

test(
  'a call goes through nginx as the manual sets it up, and through a NAT',
  { tag: '@peers' },
  async ({ server, office: { near, far, serve, open, path } }, info) => {
    await serve('--domain https://10.9.0.1 --https 127.0.0.1:8443')
    const manual = readFileSync(new URL('../../docs/network.md', import.meta.url), 'utf8')
    const site = manual
      .match(/```nginx\n([^`]*)/)[1]
      .replace(/\/etc\/ssl\/[^;]*/g, `${server.data}/tls/server.pem`)
      .replace('127.0.0.1:8080', new URL(server.url).host)
    const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path .;`).join(' ')
    writeFileSync(
      info.outputPath('nginx.conf'),
      `daemon off; master_process off; user root; pid pid; error_log stderr notice; events {} http { access_log off; ${scratch} ${site} }`,
    )
    const [command, ...args] = near.prefix
    const nginx = spawn(command, [...args, '/usr/sbin/nginx', '-e', 'stderr', '-p', info.outputDir, '-c', 'nginx.conf'])
    try {
      await once(nginx.stderr, 'data')
      await serve(
        `${manual.match(/meetclub serve (--domain.*--trusted-proxies.*)/)[1].replace('meet.example.com', '10.9.0.1')} --media :7882 --media-public 192.0.2.1`,
      )
      near.run(
        `nft 'table inet nat { chain early { type filter hook prerouting priority -300; iifname wire ip daddr != 192.0.2.1 th dport 7882 drop; iifname wire meta nfproto ipv6 th dport 7882 drop; }; chain in { type nat hook prerouting priority -100; ip daddr 192.0.2.1 dnat ip to 10.9.0.1; }; }'`,
      )
      const [host, ann] = [
        await join(await open(near, `https://10.9.0.1${path}`)),
        await join(await open(far, `https://10.9.0.1${path}`), 'Ann'),
      ]
      await allMeet({ owner: host, Ann: ann })
      await expectPath(ann, 'Direct, over UDP')
      const records = await open(near, 'https://10.9.0.1/joinedUsers')
      await expect(records.getByRole('row', { name: /Ann.*10\.9\.0\.2/ })).toBeVisible()
    } finally {
      nginx.kill()
    }
  },
)
