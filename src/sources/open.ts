// Chooses the source that the flags ask for, and loads only that one.
import { UserError } from '../text/errors.ts';
import { series } from '../text/words.ts';
import type { SourceOptions, Surroundings } from './options.ts';
import { recordedSource } from './recorded.ts';
import type { Source } from './source.ts';

async function snapshotSource(file: string): Promise<Source> {
  const { readSnapshot } = await import('./snapshot/read.ts');
  const { unpackSnapshot } = await import('./snapshot/snapshot.ts');
  const snapshot = readSnapshot(file);
  return recordedSource({ kind: 'snapshot', name: file, capturedAt: snapshot.capturedAt }, unpackSnapshot(snapshot));
}

function refuseRivals({ demo, snapshot, live, desired, webhooks, core, portForward, server }: SourceOptions): void {
  const given = Object.entries({
    '--demo': demo,
    '--snapshot': snapshot,
    '--live': live ?? desired ?? webhooks,
    [core ? '--core' : portForward ? '--port-forward' : '--server']: core ?? portForward ?? server,
  }).flatMap(([flag, value]) => (value === undefined ? [] : flag));
  if (given.length > 1) throw new UserError(`${series(given)} each name a source of evidence.`, 'Keep one of them.');
}

export async function openSource(options: SourceOptions, _surroundings: Partial<Surroundings> = {}): Promise<Source> {
  refuseRivals(options);
  if (options.demo) return (await import('./demo/demo.ts')).demoSource();
  if (options.snapshot !== undefined) return snapshotSource(options.snapshot);
  throw new UserError('Pass --demo or --snapshot.');
}
