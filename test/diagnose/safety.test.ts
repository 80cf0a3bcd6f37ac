import { describe, expect, it } from 'vitest';
import { diagnose } from '../../src/diagnose/diagnose.ts';
import { syncSafety } from '../../src/diagnose/status/safety.ts';
import { LAST_APPLIED } from '../../src/kube/resource.ts';
import { jq } from '../support/diagnosing.ts';
import { recordedEvidence } from '../support/recordings.ts';

const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';
const ofKind = (app, kind) => app.resources.find(({ ref }) => ref.kind === kind);
const withOptions = (app, ...syncOptions) => Object.assign(app.application.spec, { syncPolicy: { syncOptions } });
const hook = (annotations) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { generateName: 'migrate-', annotations },
});

/** `edit` changes the evidence after the diagnosis, so that the findings stay those of the recording. */
async function safetyOf(id, edit = () => {}, access = 'admin') {
  const { evidence, findings } = await diagnose(recordedEvidence(id, access), { jq });
  const app = structuredClone(evidence.app);
  edit(app);
  const safety = syncSafety({ ...evidence, app }, findings);
  return { ...safety, kinds: safety.risks.map(({ kind }) => kind) };
}

describe('recorded apps', () => {
  it.each([
    ['hpa', ['scale'], 'A sync would scale Deployment checkout/api from 4 replicas to 2.'],
    ['hotfix-image', ['undo-edit', 'roll-pods'], 'undo a manual edit (kubectl-set) to containers[name=api].image'],
    ['random-password', ['rotate-secret', 'roll-pods'], 'a new value to data.password of Secret cache/cache'],
    ['needs-pruning', ['data-loss'], 'A sync with pruning would delete PersistentVolumeClaim archive/data'],
    ['job-with-ttl', ['hook'], 'run Job migrations/migrate again'],
    ['canary-weights', ['overwrite'], 'set by rollouts-controller'],
    ['git-ahead', ['roll-pods'], 'roll the Pods'],
    ['hidden-by-broad-rule', ['undo-edit', 'roll-pods'], 'though an ignore rule hides it'],
  ])('%s is risky', async (id, kinds, headline) => {
    expect(await safetyOf(id)).toMatchObject({ verdict: 'risky', kinds, headline: expect.stringContaining(headline) });
  });

  it.each(['image-mirror', 'crd-defaults', 'hpa-without-replicas', 'sidecar-in-deployment', 'empty-cluster-ip'])(
    '%s is safe',
    async (id) => {
      expect((await safetyOf(id)).verdict).toBe('safe');
    },
  );

  it.each(['immutable-selector', 'not-permitted', 'job-image-changed'])('%s is blocked', async (id) => {
    expect(await safetyOf(id)).toMatchObject({ verdict: 'risky', kinds: expect.arrayContaining(['blocked']) });
  });

  it.each(['render-error', 'flapping-caught-synced', 'secret-resolved'])('%s cannot be told', async (id) => {
    expect((await safetyOf(id)).verdict).toBe('unknown');
  });
});

describe('what changes the answer', () => {
  it('needs a dry run to tell whether a webhook would roll the Pods', async () => {
    expect((await safetyOf('image-mirror', undefined, 'argocd')).verdict).toBe('unknown');
    const stamped = (app) => {
      app.dryRuns.find(({ request }) => request.kind === 'Deployment').stored.spec.template.metadata.annotations = {
        at: 'now',
      };
    };
    expect((await safetyOf('image-mirror', stamped)).kinds).toEqual(['roll-pods']);
  });

  it.each(['RespectIgnoreDifferences=true', 'ApplyOutOfSyncOnly=true'])(
    'leaves ignored replicas alone with %s',
    async (option) => {
      expect((await safetyOf('rule-doing-its-job', (app) => withOptions(app, option))).verdict).toBe('safe');
    },
  );

  it('sees that a rule alone does not keep a sync from scaling', async () => {
    expect((await safetyOf('rule-doing-its-job', (app) => withOptions(app))).headline).toContain(
      'from 4 replicas to 2',
    );
  });

  it('sees the drop to 1 when replicas have left git but not last-applied', async () => {
    const { headline } = await safetyOf('hpa-without-replicas', (app) => {
      ofKind(app, 'Deployment').live.metadata.annotations[LAST_APPLIED] = '{"spec":{"replicas":2}}';
    });
    expect(headline).toContain('from 4 replicas to 1');
  });

  it('prunes nothing that is marked Prune=false', async () => {
    const kept = (app) => {
      ofKind(app, 'PersistentVolumeClaim').live.metadata.annotations[SYNC_OPTIONS] = 'Prune=false';
    };
    expect((await safetyOf('needs-pruning', kept)).kinds).toEqual([]);
  });

  it('warns of Replace, which also resets a count that git does not declare', async () => {
    expect((await safetyOf('hpa-without-replicas', (app) => withOptions(app, 'Replace=true'))).kinds).toEqual([
      'replace',
      'scale',
    ]);
  });

  it('takes Force from an object, and not from the Application, where it is no option', async () => {
    const onApp = (app) => withOptions(app, 'Replace=true', 'Force=true');
    const onObject = (app) =>
      Object.assign(ofKind(app, 'HTTPRoute').target.metadata.annotations, {
        [SYNC_OPTIONS]: 'Replace=true,Force=true',
      });
    expect((await safetyOf('crd-defaults', onApp)).headline).not.toContain('create it anew');
    expect((await safetyOf('crd-defaults', onObject)).headline).toContain('create it anew');
  });

  it.each([
    [{ 'argocd.argoproj.io/hook': 'PreSync' }, ['A full sync would run the PreSync hook Job migrate-*.']],
    [{ 'helm.sh/hook': 'test, post-upgrade' }, ['A full sync would run the PostSync hook Job migrate-*.']],
    [{ 'argocd.argoproj.io/hook': 'SyncFail', 'helm.sh/hook': 'pre-install' }, []],
    [{ 'helm.sh/hook': 'pre-delete' }, []],
  ])('a hook marked %j', async (annotations, texts) => {
    const { risks } = await safetyOf('crd-defaults', (app) => app.hooks.push(hook(annotations)));
    expect(risks.map(({ text }) => text)).toEqual(texts);
  });

  it('never says safe where the hooks or the comparison were not read', async () => {
    expect((await safetyOf('crd-defaults', (app) => delete app.hooks)).verdict).toBe('unknown');
    expect(
      (await safetyOf('crd-defaults', (app) => app.gaps.push({ topic: 'comparison', message: 'No.' }))).verdict,
    ).toBe('unknown');
  });
});

describe('what must not pass for safe', () => {
  const forced = (outcome) => (app) => {
    app.application.spec.syncPolicy.syncOptions = [];
    const resource = app.resources.find(({ status }) => status === 'OutOfSync');
    resource.live.metadata.annotations[SYNC_OPTIONS] = 'Force=true';
    app.dryRuns = [{ request: resource.target, outcome, message: 'spec: field is immutable' }];
  };

  it('Force, which deletes an object whose change is refused', async () => {
    expect((await safetyOf('crd-defaults', forced('refused'))).headline).toMatch(/would delete .* create it anew/);
    expect((await safetyOf('crd-defaults', forced('not-run'))).verdict).toBe('unknown');
  });

  it('an object that is gone for no known reason', async () => {
    const gone = (app) => Object.assign(ofKind(app, 'Deployment'), { live: null, status: 'OutOfSync' });
    expect((await safetyOf('hpa-without-replicas', gone)).headline).toContain('deleted on purpose');
  });

  it('the findings of one cause, where the app has others', async () => {
    const { evidence, findings } = await diagnose(recordedEvidence('three-causes'), { jq });
    const narrowed = findings.filter(({ cause }) => cause === 'admission-mutation');
    expect(syncSafety(evidence, narrowed).unknowns).toEqual([expect.stringContaining('may also change')]);
  });
});

describe('what a rule hides', () => {
  const [a, b] = [{ name: 'a' }, { name: 'b' }];
  const owned = (manager, operation, fields) => [{ manager, operation, fieldsV1: { 'f:spec': fields } }];
  const LIST = { 'f:allow': {} };

  /** A rule hides all of a Widget's spec. */
  function verdictOn({ git, live, applied = git, managedFields, syncOptions }) {
    const widget = (spec, metadata) => ({
      apiVersion: 'example.com/v1',
      kind: 'Widget',
      metadata: { name: 'w', ...metadata },
      spec,
    });
    const annotations = { [LAST_APPLIED]: JSON.stringify(widget(applied)) };
    const resource = {
      ref: { group: 'example.com', kind: 'Widget', namespace: '', name: 'w' },
      status: 'Synced',
      target: widget(git),
      live: widget(live, { annotations, managedFields }),
      compared: { normalizedLive: widget(), predictedLive: widget(), modified: false },
    };
    const ignoreDifferences = [{ group: '*', kind: 'Widget', jsonPointers: ['/spec'] }];
    const application = {
      metadata: { name: 'w' },
      spec: { ignoreDifferences, syncPolicy: { syncOptions } },
      status: { sync: { status: 'Synced' } },
    };
    const app = { application, resources: [resource], hooks: [], gaps: [] };
    return syncSafety({ argocd: { gaps: [] }, app }, []).verdict;
  }

  it.each([
    ['a field that was removed from the cluster', { git: { size: 1 }, live: {} }],
    ['a field that has left git', { git: {}, live: { size: 1 }, applied: { size: 1 } }],
    [
      'a field that has left git, on the server side',
      {
        git: {},
        live: { size: 1 },
        managedFields: owned('argocd-controller', 'Apply', { 'f:size': {} }),
        syncOptions: ['ServerSideApply=true'],
      },
    ],
    [
      "someone's item in a list that is sent whole",
      { git: { allow: [a] }, live: { allow: [a, b] }, managedFields: owned('kubectl-edit', 'Update', LIST) },
    ],
  ])('a sync undoes %s', (_, sides) => expect(verdictOn(sides)).toBe('risky'));

  it.each([
    [
      "someone's field beside those of git",
      { git: {}, live: { size: 1 }, managedFields: owned('kubectl-edit', 'Update', { 'f:size': {} }) },
    ],
    ['an empty value that is not stored', { git: { paused: false }, live: {} }],
    [
      'an item that admission adds on every apply',
      { git: { allow: [a] }, live: { allow: [a, b] }, managedFields: owned('argocd-controller', 'Update', LIST) },
    ],
  ])('a sync leaves %s', (_, sides) => expect(verdictOn(sides)).toBe('safe'));
});
