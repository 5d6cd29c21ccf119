import { fileURLToPath } from 'node:url'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'vitest/config'

// Where `npm run dev` finds a running `meetclub serve`.
const server = { target: 'http://127.0.0.1:8080', ws: true }

export default defineConfig({
  plugins: [react()],
  build: { chunkSizeWarningLimit: 700 },
  resolve: { alias: { '@': fileURLToPath(new URL('src', import.meta.url)) } },
  server: { proxy: { '/rest': server, '/media': server } },
  test: { include: ['src/**/*.test.{ts,tsx}'], environment: 'happy-dom', restoreMocks: true, unstubGlobals: true },
})
