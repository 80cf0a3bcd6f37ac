// The promises about access, for each command that reads from a server.
import { describe, expect, it } from 'vitest';
import { whydrift } from '../cli/running.ts';
import { replayed } from '../support/sources.ts';

const ANSWERS = [
  ['diagnose payments', 1, 'mirror.example.com'],
  ['export payments -o manifest', 0, 'mirror.example.com'],
  ['check-rule payments -o json', 0, 'payments'],
  ['audit payments --fail-on never -o json', 0, 'payments'],
  ['capture payments --file -', 0, 'mirror.example.com'],
  ['doctor payments', 1, 'Argo CD'],
];

describe.each(ANSWERS)('%s', (line, status, part) => {
  const answer = { status, stdout: expect.stringContaining(part) };

  it('answers with only the view role', async () => {
    const { env } = await replayed(['image-mirror'], { access: 'view' });
    const result = await whydrift(line, { env });
    expect(result).toMatchObject(answer);
    if (/^(diagnose|capture|doctor)/.test(line)) expect(result.stdout).toContain('mutatingwebhookconfigurations');
  });

  it('answers without a cluster whose objects only have the same names, and sends it no dry run', async () => {
    const { env, world, requests } = await replayed(['image-mirror']);
    world.objects = world.objects.map((each) => ({ ...each, metadata: { ...each.metadata, uid: 'another' } }));
    expect(await whydrift(line, { env })).toMatchObject(answer);
    const used = requests.filter(({ method, path }) => method === 'PATCH' || path.includes('webhookconfigurations'));
    expect(used.map(({ url }) => url)).toEqual([]);
  });
});
