import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    globalSetup: ['test/support/control-plane/setup.ts'],
    setupFiles: ['test/support/seed.ts'],
    // These only end a test that hangs. Speed is measured by the benchmark.
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
