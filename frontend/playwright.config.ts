import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'e2e',
  testMatch: process.env.BENCH ? '*.bench.ts' : '*.spec.ts', // `make bench` sets it
  testIgnore: process.platform === 'linux' ? [] : ['desktop.spec.ts', 'network.spec.ts', 'quality.spec.ts'], // X11, namespaces
  workers: 1, // a few browsers with media fill two cores
  timeout: 150_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
})
