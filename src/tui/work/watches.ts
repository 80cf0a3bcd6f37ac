// Watching one app over time: that a fix holds, or for a writer that self-heal is too quick for.
import { diagnose } from '../../diagnosis/diagnose.ts';
import { type Application, appKey } from '../../evidence/application.ts';
import type { Evidence } from '../../evidence/evidence.ts';
import { observe, startVerification, type Verification } from '../../oncall/verify.ts';
import { describeError } from '../../text/errors.ts';
import type { Entry } from '../fleet/entry.ts';
import type { Tone } from '../screen/theme.ts';
import type { Services } from './services.ts';

export interface Banner {
  readonly app: string;
  readonly label: string;
  readonly text: string;
  readonly tone: Tone;
  readonly done: boolean;
  /** It is shown on the screens of other apps too. */
  readonly everywhere?: boolean;
}

export interface Watches {
  readonly banners: () => readonly Banner[];
  /** `before` is evidence from before the fix. */
  readonly verify: (entry: Entry, before: Evidence) => void;
  /** Call it with each new state of an app. */
  readonly see: (application: Application) => void;
  readonly catchWriter: (entry: Entry, evidence: Evidence) => void;
  /** The app is open. It is diagnosed first, and where it flaps with no difference to see, its objects are watched once. */
  readonly attend: (app: string) => void;
  /** Drops the banners of the app's watches that have ended. */
  readonly dismiss: (app: string) => void;
}

const TONES: Record<Verification['phase'], Tone> = {
  waiting: 'warn',
  'out-of-sync': 'warn',
  watching: 'accent',
  holds: 'good',
  relapsed: 'bad',
};
const LOOK_EVERY_MS = 1000;

const sightingsIn = ({ app }: Evidence): number =>
  app.resources.reduce((sum, { sightings }) => sum + (sightings?.length ?? 0), 0);

export function createWatches({ source, fleet, jq, onChange, signal }: Services): Watches {
  let verifying: { entry: Entry; verification: Verification } | undefined;
  let catching: (Banner & { cancel: AbortController }) | undefined;
  const watched = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  signal.addEventListener('abort', () => {
    clearInterval(timer);
    catching?.cancel.abort();
  });

  function see(application: Application): void {
    if (verifying?.entry.key !== appKey(application)) return;
    const { verification } = verifying;
    // Time in which nothing could be seen proves nothing, so the count starts again afterwards.
    verifying.verification =
      fleet.freshness().type === 'stale' && !verification.done
        ? { ...verification, phase: 'waiting', synced: undefined, message: 'Waiting for the connection to Argo CD.' }
        : observe(verification, application, Date.now());
    if (verifying.verification.done) clearInterval(timer);
    onChange();
  }

  function verify(entry: Entry, before: Evidence): void {
    clearInterval(timer);
    verifying = { entry, verification: startVerification(before) };
    timer = setInterval(() => {
      const now = fleet.entry(entry.key);
      if (now && !now.deleted) return see(now.application);
      clearInterval(timer);
      verifying = undefined;
      onChange();
    }, LOOK_EVERY_MS);
  }

  async function watchObjects(evidence: Evidence, watching: AbortSignal): Promise<[Tone, string]> {
    const seen = (await source.catchWriter?.(evidence, watching)) ?? evidence;
    if (sightingsIn(seen) === sightingsIn(evidence))
      return ['warn', 'No write was seen that the diagnosis lacks. o watches again.'];
    fleet.adopt(await diagnose(seen, { jq }));
    return ['good', 'A write was caught, and is in the diagnosis now.'];
  }

  function catchWriter({ key, name }: Entry, evidence: Evidence): void {
    catching?.cancel.abort();
    const text = 'Waiting for a write to the objects that self-heal reverts…';
    const mine = {
      app: key,
      label: `Watch ${name}`,
      text,
      tone: 'accent',
      done: false,
      cancel: new AbortController(),
    } as const;
    const end = ([tone, outcome]: [Tone, string]): void => {
      if (catching === mine) catching = { ...mine, tone, text: outcome, done: true };
      onChange();
    };
    catching = mine;
    onChange();
    watchObjects(evidence, mine.cancel.signal).then(end, (error: unknown) => end(['bad', describeError(error)]));
  }

  function attend(app: string): void {
    fleet.attend([app]);
    const entry = fleet.entry(app);
    if (!entry) return;
    const { diagnosis, latest, step, error, troubled } = entry;
    if (!troubled && !diagnosis && !step && !error && !entry.deleted) fleet.examine(app);
    const isBlind =
      latest?.state === 'flapping' &&
      !step &&
      !diagnosis?.findings.some(({ path, cause }) => path.length > 0 && cause !== 'unknown');
    if (!isBlind || !latest.evidence.cluster || !source.catchWriter || watched.has(app)) return;
    watched.add(app);
    catchWriter(entry, latest.evidence);
  }

  return {
    attend,
    see,
    verify,
    catchWriter,
    dismiss(app) {
      if (verifying?.entry.key === app && verifying.verification.done) verifying = undefined;
      if (catching?.app === app && catching.done) catching = undefined;
    },
    banners() {
      const { entry, verification } = verifying ?? {};
      const verified = entry &&
        verification && {
          app: entry.key,
          label: `Verify ${entry.name}`,
          text: verification.message,
          tone: TONES[verification.phase],
          done: verification.done,
          everywhere: !verification.done,
        };
      return [verified, catching].filter((banner) => banner !== undefined);
    },
  };
}
