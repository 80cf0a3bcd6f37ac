import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/sources.ts';

function help(cache) {
  const { status, stdout, stderr } = spawnSync(process.execPath, ['bin/whydrift.js', '--help'], {
    env: { ...process.env, XDG_CACHE_HOME: cache },
    encoding: 'utf8',
  });
  expect({ status, stderr, usage: stdout.slice(0, 15) }).toEqual({ status: 0, stderr: '', usage: 'Usage: whydrift' });
}

test('keeps compiled code, and replaces it when it is cut short', () => {
  const cache = scratchFolder();
  const file = join(cache, 'whydrift', 'help.code');
  help(cache);
  const whole = readFileSync(file);
  help(cache);
  expect(readFileSync(file).equals(whole)).toBe(true);
  writeFileSync(file, whole.subarray(0, 5000));
  help(cache);
  expect(readFileSync(file).length).toBeGreaterThan(5000);
});

test('runs where no cache can be kept', () => {
  const blocked = join(scratchFolder(), 'a-file');
  writeFileSync(blocked, '');
  help(blocked);
});
