// The example fleet: recorded evidence, packed by scripts/generate-demo.ts.
import { recordedSource } from '../recorded.ts';
import { type Snapshot, unpackSnapshot } from '../snapshot/snapshot.ts';
import type { Source } from '../source.ts';
// The file holds the snapshot as one string, since JSON.parse is much quicker than a bundled object literal.
import fleet from './fleet.generated.json' with { type: 'json' };

export function demoSource(): Source {
  const snapshot: Snapshot = JSON.parse(fleet);
  return recordedSource({ kind: 'demo', name: 'demo', capturedAt: snapshot.capturedAt }, unpackSnapshot(snapshot));
}
