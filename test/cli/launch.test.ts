import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/sources.ts';

function help(dist, cache) {
  const env = { ...process.env, XDG_CACHE_HOME: cache };
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(dist, 'launch.cjs'), '--help'], {
    env,
    encoding: 'utf8',
  });
  expect({ status, stderr, usage: stdout.slice(0, 15) }).toEqual({ status: 0, stderr: '', usage: 'Usage: whydrift' });
}

/** As if another version of Node had built it. */
function withoutCompiledCode() {
  const dist = scratchFolder();
  for (const file of ['launch.cjs', 'program.js']) cpSync(join('dist', file), join(dist, file));
  return dist;
}

test('uses the code that the build compiled', () => {
  const cache = scratchFolder();
  help('dist', cache);
  expect(existsSync(join(cache, 'whydrift'))).toBe(false);
});

test('otherwise keeps its own, and replaces it when it is cut short', () => {
  const [dist, cache] = [withoutCompiledCode(), scratchFolder()];
  const file = join(cache, 'whydrift', 'help.code');
  help(dist, cache);
  const whole = readFileSync(file);
  help(dist, cache);
  expect(readFileSync(file).equals(whole)).toBe(true);
  writeFileSync(file, whole.subarray(0, 5000));
  help(dist, cache);
  expect(readFileSync(file).length).toBeGreaterThan(5000);
});

test('runs where no cache can be kept', () => {
  const blocked = join(scratchFolder(), 'a-file');
  writeFileSync(blocked, '');
  help(withoutCompiledCode(), blocked);
});
