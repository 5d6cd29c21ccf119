/** Saves what an address answers with. A server's own name for it wins. */
export function saveFrom(href: string, name = ''): void {
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(URL.revokeObjectURL, 60_000, href)
}
