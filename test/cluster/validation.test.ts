// The verdicts that `predict` is tested against are a real API server's.
import { expect, it } from 'vitest';
import { DEFINITION, GROUP, LIMITS, MANIFESTS, part } from '../predict/invalid.ts';
import { gadgetDefinition } from '../predict/support.ts';
import { controlPlane, describeWithCluster, eventually } from '../support/control-plane.ts';

const namespace = 'validation';
const placed = (manifest) => ({ ...manifest, metadata: { ...manifest.metadata, namespace } });

/** A create, as a client-side apply sends it. Any other failure than "invalid" fails the test. */
async function takes(plane, manifest) {
  const collection = (await plane.pathOf(placed(manifest))).replace(/\/[^/]+$/, '');
  return plane.call('admin', 'POST', `${collection}?dryRun=All`, placed(manifest)).then(
    () => true,
    (error) => (error.message.includes(': 422 ') ? false : Promise.reject(error)),
  );
}

describeWithCluster('validation', () => {
  it('refuses what predict does, and lets an update keep an old value', async () => {
    const plane = await controlPlane();
    await plane.namespace(namespace);
    await plane.apply(gadgetDefinition({ ...LIMITS, colour: { type: 'string' } }, GROUP));
    const old = { ...part({ colour: 'blue' }), metadata: { name: 'old', namespace } };
    await eventually(() => plane.apply(old));
    await plane.apply(DEFINITION);
    await eventually(async () => expect(await takes(plane, part({ colour: 'blue' }))).toBe(false));

    for (const [title, manifest, isTaken] of MANIFESTS) expect(await takes(plane, manifest), title).toBe(isTaken);
    await plane.apply({ ...old, metadata: { ...old.metadata, labels: { release: '2' } } });
    await expect(plane.apply({ ...old, spec: part({ colour: 'pink' }).spec })).rejects.toThrow('422');
  });
});
