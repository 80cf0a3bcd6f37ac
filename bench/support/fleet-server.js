// A large fleet behind the replay server, in a process of its own. Each message asks for that many stream events.
// It is JavaScript because the replay server, like all test code, has no types.
import { startReplay } from '../../test/support/replay.ts';

const CASES = ['hpa', 'image-mirror', 'crd-defaults', 'git-ahead', 'rule-doing-its-job'];
const LATENCY_MS = 20;
/** Most events only say that an app was compared again. One in this many changes its status. */
const CHANGE_EVERY = 100;

const apps = Number(process.argv[2]);
const server = await startReplay(CASES, { latencyMs: LATENCY_MS, fleet: { apps, outOfSync: apps / 10 } });
// Each copy gets its own tracking marks. With the original's, its only finding would be that two apps share an object.
for (const [name, replies] of [...server.world.apps].slice(0, apps / 10)) {
  const mark = new RegExp(`"${name.replace(/-\d+$/, '')}:(?=[\\w.]*/[A-Z])`, 'g');
  server.world.apps.set(name, JSON.parse(JSON.stringify(replies).replace(mark, `"${name}:`)));
}
const applications = [...server.world.apps.values()].map((replies) => replies[''].body);
let sent = 0;

async function stream(events) {
  for (const end = sent + events; sent < end; sent++) {
    const { status, ...rest } = applications[sent % applications.length];
    const flips = sent % CHANGE_EVERY === 0 && Math.floor(sent / applications.length) % 2 === 0;
    const sync = flips && status.sync.status === 'OutOfSync' ? { ...status.sync, status: 'Synced' } : status.sync;
    const reconciledAt = new Date(Date.parse(status.reconciledAt) + sent * 10).toISOString();
    await server.emit({ type: 'MODIFIED', application: { ...rest, status: { ...status, sync, reconciledAt } } });
    server.requests.length = 0;
  }
  // One more app in the header shows that the UI has read this far.
  const last = applications.at(-1);
  await server.emit({ type: 'ADDED', application: { ...last, metadata: { ...last.metadata, name: `end-${sent}` } } });
}

process.on('message', (events) => void stream(events));
process.on('disconnect', () => {
  server.stop();
  process.exit();
});
process.send?.({ env: server.env, url: server.argocd.url, ca: server.certificate.certFile, token: server.world.token });
