import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { readCourse } from '../../../src/learn/course.ts';
import { SWITCHES } from '../../../src/learn/lesson.ts';
import { startWhydrift } from '../../support/terminal.ts';

const course = readCourse();
let state;
let terminals;
beforeEach(() => {
  state = mkdtempSync(join(tmpdir(), 'whydrift-state-'));
  terminals = [];
});
afterEach(async () => {
  for (const terminal of terminals) await terminal.stop();
  rmSync(state, { recursive: true });
});

function learn(...args) {
  terminals.push(startWhydrift(['learn', ...args], { env: { XDG_STATE_HOME: state } }));
  return terminals.at(-1);
}

function keysThatSolve({ choices, rule, loop }) {
  if (choices) return [String(choices.findIndex(({ right }) => right) + 1)];
  if (loop) {
    const flips = SWITCHES.flatMap((each, at) =>
      loop.start.includes(each) === loop.solution.includes(each) ? [] : `${at + 1}`,
    );
    return [...flips, 'end'];
  }
  const { group, kind, name, ...way } = rule.solution;
  const heading = rule.start ? [] : [group, 'enter', kind, 'enter', name, 'enter', 'enter', 'enter'];
  return [...heading, 'ctrl-u', Object.values(way).join(), 'enter'];
}

describe('the course in a terminal of 80 by 24', () => {
  it('can be played to its end, and each exercise opens whole', async () => {
    const terminal = learn();
    for (const [number, { title, steps }] of course.entries()) {
      await terminal.waitFor(`${number} of ${course.length} done`);
      terminal.press('enter');
      for (const [at, step] of steps.entries()) {
        const screen = await terminal.waitFor(new RegExp(`Lesson ${number + 1} .* step ${at + 1} of`));
        expect(screen).toContain(title);
        if (step.ask) {
          expect(screen).not.toContain('more below');
          terminal.press(...keysThatSolve(step));
          await terminal.waitFor('Right.');
        }
        terminal.press('enter');
      }
    }
    expect(await terminal.waitFor('That was the whole course')).toContain(`${course.length} of ${course.length} done`);
    terminal.press('q');
    expect(await terminal.exited).toBe(0);
    expect(terminal.isRestored()).toBe(true);
  });

  it('tells a wrong answer why, and gives a hint and the reference only on request', async () => {
    const terminal = learn('comparison');
    await terminal.waitFor('step 1 of');
    terminal.press('enter', '1');
    expect(await terminal.waitFor('Not quite. The > side is the future')).not.toContain('Hint');
    terminal.press('h');
    await terminal.waitFor('Hint: Read it as a patch');
    terminal.press('e', 'right');
    await terminal.waitFor('Reading argocd app diff');
  });

  it('shows the deploy that /spec would hide, and where jq does not parse', async () => {
    const terminal = learn('rules');
    await terminal.waitFor('step 1 of');
    terminal.press('enter', 'apps', 'tab', 'Deployment', 'tab', 'tab', 'tab', 'tab', '/spec', 'enter');
    expect(await terminal.waitFor('Argo CD still says Synced')).toContain('+ ghcr.io/acme/api:2.5.O');
    terminal.press('ctrl-u', '.spec..q?', 'up', 'right', 'enter');
    await terminal.waitFor(/jq cannot compile[\s\S]*\.spec\.\.q\?\n +\^/);
  });

  it('takes a pasted rule', async () => {
    const terminal = learn('rules');
    await terminal.waitFor('step 1 of');
    terminal.press('enter');
    await terminal.waitFor('jsonPointers');
    terminal.paste('  - group: apps\r    kind: Deployment\r    jsonPointers:\r    - /spec/replicas\r');
    expect(await terminal.waitFor('This is YAML')).not.toContain('Not quite');
    terminal.press('enter');
    await terminal.waitFor('Right.');
  });

  it('does not call a lesson done whose exercises were passed over', async () => {
    const terminal = learn('1');
    await terminal.waitFor('step 1 of');
    terminal.press('enter', '2', 'right', 'right', 'right', 'right');
    expect(await terminal.waitFor('Lesson 1 has 3 exercises left')).toMatch(/0 of \d+ done[\s\S]*compares +step 3 of/);
  });

  it('resumes, skips and resets', async () => {
    const first = learn('2');
    await first.waitFor('step 1 of');
    first.press('right', 'right', 'q');
    await first.exited;
    const second = learn();
    await second.waitFor(/managedFields +step 3 of/);
    second.press('x');
    await second.waitFor(/compares +skipped/);
    second.press('enter');
    await second.waitFor(/Lesson 2 .* step 3 of/);
    second.press('q');
    await second.exited;
    expect(await learn('managed-fields', '--reset').exited).toBe(0);
    const { lessons } = JSON.parse(readFileSync(join(state, 'whydrift', 'progress.json'), 'utf8'));
    expect(lessons).toEqual({ comparison: { status: 'skipped', step: 0 } });
  });

  it('reports a damaged progress file, and goes on', async () => {
    mkdirSync(join(state, 'whydrift'));
    writeFileSync(join(state, 'whydrift', 'progress.json'), '{"vers');
    expect(await learn().waitFor('Your progress file was damaged')).toContain('What Argo CD compares');
  });

  it('works where progress cannot be saved', async () => {
    writeFileSync(join(state, 'whydrift'), '');
    const terminal = learn('1');
    await terminal.waitFor('step 1 of');
    terminal.press('enter', 'esc');
    expect(await terminal.waitFor('Your progress is not being saved')).toContain('step 2 of');
  });
});
