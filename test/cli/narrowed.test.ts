import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

const shipping = (...flags) =>
  JSON.parse(
    spawnSync(process.execPath, ['bin/whydrift.js', 'diagnose', 'shipping', '--demo', '-o', 'json', ...flags]).stdout,
  ).apps[0];

test('a report on one cause still tells all that a sync would do', () => {
  const [whole, narrowed] = [shipping(), shipping('--cause', 'admission-mutation')];
  expect([whole.findings.length, narrowed.findings.length]).toEqual([3, 1]);
  expect(narrowed.syncSafety).toEqual(whole.syncSafety);
});
