import { test } from './support/nodes'
import { allMeet, join, sees } from './support/room'

test('pictures after the leader is killed', async ({ nodes, server, visit }) => {
  test.setTimeout(400_000)
  const { joinUrl } = await server.asOwner('POST /meetings', { topic: 'Failover' })
  const link = joinUrl.replace(new URL(joinUrl).origin, server.url)
  const viewport = { width: 800, height: 400 } // Three nodes and three pages share the machine.
  const host = await join(await visit(link, { viewport, token: await server.token() }))
  const ann = await join(await visit(link, { viewport }), 'Ann')
  const bob = await join(await visit(link, { viewport }), 'Bob')
  for (let run = 0; run < 5; run++) {
    // The pages know only one node, so that one must not be the leader. A leader that stops hands over.
    while ((await nodes.roles()).leader === server) {
      await server.stop()
      await server.start()
      await nodes.ready()
    }
    await allMeet({ owner: host, Ann: ann, Bob: bob })
    const { leader } = await nodes.roles()
    const pages = [host, ann, bob]
    const known = await Promise.all(pages.map((page) => page.evaluate(() => window.peerConnections.length)))
    const killed = performance.now()
    await leader.stop('SIGKILL')
    // Frames that were buffered before the kill must not count, so each page first needs a new connection.
    const reconnected = (old: number) =>
      window.peerConnections.slice(old).some((pc) => pc.connectionState === 'connected')
    await Promise.all(pages.map((page, i) => page.waitForFunction(reconnected, known[i], { polling: 50 })))
    await Promise.all([sees(host, 'Ann'), sees(ann, 'Bob'), sees(bob, 'owner')])
    console.log(`figure picturesAfterFailover ${performance.now() - killed}`)
    await leader.start()
    await nodes.ready()
  }
})
