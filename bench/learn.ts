// The course should start as quickly as the demo does.
import { startWhydrift } from '../test/support/terminal.ts';
import { type Bench, medianOf, timed } from './harness.ts';

const RUNS = 7;

async function timeUntil(args: readonly string[], wanted: RegExp): Promise<number> {
  const terminal = startWhydrift(args);
  try {
    return await timed(() => terminal.waitFor(wanted));
  } finally {
    await terminal.stop();
  }
}

export default async function learn({ report }: Bench): Promise<void> {
  const demo = await medianOf(RUNS, () => timeUntil(['--demo'], /payments/));
  const starts = [
    { name: "the course's list of lessons", args: ['learn'], wanted: /What Argo CD compares/ },
    { name: "a lesson's first step", args: ['learn', 'webhooks'], wanted: /argocd app diff/ },
  ];
  for (const { name, args, wanted } of starts) {
    const value = (await medianOf(RUNS, () => timeUntil(args, wanted))) / demo;
    report({ name, value, unit: "x the demo's list", goal: { atMost: 1 } });
  }
}
