// Goes through the UI in this process, which is quick enough to reach every screen of every recording.
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { connect } from '../../src/tui/connect.ts';
import { ALL_BINDINGS } from '../../src/tui/keys.ts';
import { textOf, widthOf } from '../../src/tui/screen/line.ts';
import { recordedCases } from '../support/recordings.ts';
import { replayed } from '../support/sources.ts';

const SIZE = { columns: 80, rows: 24 };
const BUSY = /diagnosing|Loading…|Building and checking|Preparing the export|Checking the fixes|Writing the note/;
const LEAKED = /undefined|\[object |NaN|Cannot read prop|is not a function/;

async function start(options) {
  const ending = new AbortController();
  onTestFinished(() => ending.abort());
  const session = { redraw() {}, close: (error) => expect.fail(String(error)), lend: (work) => work() };
  const screen = await connect({ app: undefined, options, session, receipts: [], log: [], signal: ending.signal });
  function look(size = SIZE) {
    const lines = screen.draw(size);
    const text = lines.map(textOf).join('\n');
    expect([lines.length, Math.max(...lines.map(widthOf)) <= size.columns], text).toEqual([size.rows, true]);
    expect(text).not.toMatch(LEAKED);
    return text;
  }
  async function go(...keys) {
    for (const key of keys) screen.press(key, SIZE);
    await vi.waitUntil(() => !BUSY.test(look()), { interval: 5, timeout: 100_000 });
    return look();
  }
  return { screen, look, go };
}

it('draws every step for the first finding of every recorded app', async () => {
  const server = await replayed(recordedCases().map(({ id }) => id));
  for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { go } = await start({});
  const apps = Number(/1 of (\d+)/.exec(await go())[1]);
  expect(apps).toBeGreaterThan(50);
  for (let app = 0; app < apps; app++) {
    for (const key of ['t', 'esc', 'enter']) await go(key);
    if ((await go('enter')).includes('[1 What]')) {
      for (const [key, tab] of Object.entries({ 2: 'Who', 3: 'Fix', 4: 'Check', 5: 'Export' })) {
        expect(await go(key)).toContain(`[${key} ${tab}]`);
      }
      await go('esc');
    }
    await go('esc', 'j');
  }
}, 600_000);

it('fits any terminal after any keys', async () => {
  const leaves = ['quit', 'save', 'copy', 'copy-undo', 'edit'];
  const keys = ALL_BINDINGS.flatMap((binding) => (leaves.includes(binding.action) ? [] : binding.keys));
  const size = fc.record({ columns: fc.integer({ min: 3, max: 200 }), rows: fc.integer({ min: 1, max: 60 }) });
  const { screen, look, go } = await start({ demo: true });
  await go();
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...keys), { minLength: 10 }), size, async (pressed, now) => {
      for (const key of pressed) {
        // Enter would accept the name of a file to save.
        screen.press(look().includes('Save as:') ? 'esc' : key, now);
        look(now);
        await new Promise(setImmediate);
      }
    }),
    { endOnFailure: true },
  );
}, 600_000);
