import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { describeWith } from '../support/programs.ts';

const folder = mkdtempSync(join(tmpdir(), 'whydrift-jq-'));

beforeAll(async () => {
  await build({
    entryPoints: ['src/jq/jq.ts', 'src/jq/engine.worker.ts'],
    outdir: folder,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    banner: { js: "import{createRequire as __r}from'node:module';const require=__r(import.meta.url);" },
    logLevel: 'error',
  });
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
});
afterAll(() => rmSync(folder, { recursive: true }));

const runsAndExits = (engine) => () =>
  it('survives a runaway, prints nothing of its own and lets the process end', () => {
    const script = `const jq = (await import('./jq.js')).createJq({ engine: '${engine}', timeoutMs: 30000 });
      console.log(jq.run('.[reduce range(40) as $_ ("x"; . + .)]', {}).problem, jq.run('.a', { a: 1 }).paths[0][0]);`;
    const { status, stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
      cwd: folder,
      encoding: 'utf8',
      timeout: 100_000,
    });
    expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: 'memory a\n', stderr: '' });
  });

describe('the embedded engine, bundled', runsAndExits('embedded'));
describeWith(['jq'], 'the system engine, bundled', runsAndExits('system'));
