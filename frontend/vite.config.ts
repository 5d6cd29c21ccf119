import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { brotliCompressSync } from 'node:zlib'
import react from '@vitejs/plugin-react'
import type { Plugin } from 'vite'
import { defineConfig } from 'vitest/config'

// Where `npm run dev` finds a running `meetclub serve`.
const server = { target: 'http://127.0.0.1:8080', ws: true }

const apiClientTest = 'src/api/client.test.ts'

/** The background effect finds its model, runtime and workers by name, so they keep their names in one folder. */
function segmentation(): Plugin {
  const from = new URL('node_modules/@twilio/video-processors/', import.meta.url)
  const { version } = JSON.parse(readFileSync(new URL('package.json', from), 'utf8'))
  return {
    name: 'segmentation',
    config: () => ({ define: { 'import.meta.env.SEGMENTATION': JSON.stringify(`/assets/segmentation-${version}/`) } }),
    generateBundle() {
      for (const name of readdirSync(new URL('dist/build/', from)).filter((name) => /tflite|worker/.test(name))) {
        const source = readFileSync(new URL(`dist/build/${name}`, from))
        this.emitFile({ type: 'asset', fileName: `assets/segmentation-${version}/${name}`, source })
      }
    },
  }
}

/**
 * Serves Excalidraw's fonts ourselves. It always lists a public CDN as a source of them, which no setting turns off, so
 * that address is replaced with ours.
 */
function whiteboardFonts(): Plugin {
  const from = new URL('node_modules/@excalidraw/excalidraw/', import.meta.url)
  const { version } = JSON.parse(readFileSync(new URL('package.json', from), 'utf8'))
  const [folder, fonts] = [`assets/excalidraw-${version}/`, new URL('dist/prod/fonts/', from)]
  const cdn = /`https:\/\/esm\.sh\/.*?\/dist\/prod\/`/
  return {
    name: 'whiteboard-fonts',
    transform: {
      filter: { id: /@excalidraw\/excalidraw\/dist/, code: cdn },
      handler: (code) => code.replace(cdn, `new URL('/${folder}', location.origin).href`),
    },
    generateBundle(_, bundle) {
      if (Object.values(bundle).some((file) => file.type === 'chunk' && file.code.includes('//esm.sh')))
        this.error('The console must not load anything from esm.sh.')
      for (const name of readdirSync(fonts, { recursive: true, encoding: 'utf8' }).filter((name) =>
        name.endsWith('.woff2'),
      ))
        this.emitFile({
          type: 'asset',
          fileName: `${folder}fonts/${name.replaceAll('\\', '/')}`,
          source: readFileSync(new URL(name, fonts)),
        })
    },
  }
}

/** Completes Excalidraw's Chinese, in which it would otherwise show English for what is not translated. */
function whiteboardChinese(): Plugin {
  const merge = (theirs: object | undefined, ours: object): object => {
    const merged: Record<string, object> = { ...theirs }
    for (const [key, text] of Object.entries(ours))
      merged[key] = typeof text === 'string' ? text : merge(merged[key], text)
    return merged
  }
  return {
    name: 'whiteboard-chinese',
    load: {
      filter: { id: /@excalidraw\/excalidraw\/dist\/prod\/locales\/zh-CN/ },
      async handler(id) {
        const ours = JSON.parse(readFileSync(source('components/documents/excalidraw.zh-CN.json'), 'utf8'))
        const sections = Object.entries(merge((await import(pathToFileURL(id).href)).default, ours))
        return sections.map(([name, texts]) => `export const ${name} = ${JSON.stringify(texts)}`).join('\n')
      },
    },
  }
}

/**
 * Adds a Brotli copy of the script and the style sheet that every visitor loads first. The server compresses everything
 * else with gzip as it sends it, since Brotli at its best is too slow for that.
 */
function compressedEntry(): Plugin {
  return {
    name: 'compressed-entry',
    writeBundle({ dir }, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type !== 'chunk' || !file.isEntry) continue
        for (const name of [file.fileName, ...(file.viteMetadata?.importedCss ?? [])])
          writeFileSync(`${dir}/${name}.br`, brotliCompressSync(readFileSync(`${dir}/${name}`)))
      }
    },
  }
}

const source = (path: string) => fileURLToPath(new URL(`src/${path}`, import.meta.url))

export default defineConfig({
  plugins: [react(), segmentation(), whiteboardFonts(), whiteboardChinese(), compressedEntry()],
  build: {
    // The oldest browsers, which public/browser-check.js and docs/browsers.md name too.
    target: ['chrome111', 'edge111', 'firefox115', 'safari16.4', 'ios16.4'],
    chunkSizeWarningLimit: 700,
    // The content security policy runs no script from a data: URL.
    assetsInlineLimit: 0,
    // The licences of the bundled packages, which build/scripts/notices puts into a release.
    license: { fileName: 'third-party-licenses.md' },
  },
  resolve: {
    alias: { '@/': source(''), '@excalidraw/mermaid-to-excalidraw': source('components/documents/noMermaid.ts') },
  },
  server: { proxy: { '/rest': server, '/media': server, '/assets': server } },
  test: {
    environment: 'happy-dom',
    restoreMocks: true,
    unstubGlobals: true,
    // A VM context for each file starts five times faster than a process. The API client's test needs a process, because
    // it depends on `instanceof`, which fails across contexts.
    projects: [
      {
        extends: true,
        test: { name: 'vm', pool: 'vmThreads', include: ['src/**/*.test.{ts,tsx}'], exclude: [apiClientTest] },
      },
      { extends: true, test: { name: 'process', include: [apiClientTest] } },
    ],
  },
})
