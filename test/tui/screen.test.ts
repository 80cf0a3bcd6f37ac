import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { keysPage } from '../../scripts/support/keys-page.ts';
import { ALL_BINDINGS, bindingsIn } from '../../src/tui/keys.ts';
import { bodyOf } from '../../src/tui/layout/body.ts';
import { clipped, line, loadCellWidths, padded, textOf, widthOf } from '../../src/tui/screen/line.ts';
import { commandLines, listing, wrapped } from '../../src/tui/screen/wrap.ts';
import { initialState, selectedIndex } from '../../src/tui/state/state.ts';
import { splitKeys } from '../../src/tui/terminal/keys.ts';
import { createSlot } from '../../src/tui/work/slot.ts';

await loadCellWidths();

const text = fc.string({ unit: fc.constantFrom(...'ab  -日é😀\u001b\n\u202e'), maxLength: 120 });
const width = fc.integer({ min: 8, max: 60 });
const ink = (lines) => lines.map(textOf).join('').replaceAll(' ', '');

describe('lines', () => {
  it('wrap within the width and lose nothing but spaces', () => {
    fc.assert(
      fc.property(text, width, (each, most) => {
        for (const rows of [wrapped(each, most), listing(each.replaceAll('\n', ''), most)]) {
          expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(most);
          expect(ink(rows)).not.toMatch(/\p{Cc}|\u202e/u);
        }
        expect(ink(wrapped(each, most))).toBe(ink([line(each)]));
      }),
    );
  });

  it('are clipped and padded by cells, not characters', () => {
    fc.assert(fc.property(text, width, (each, most) => widthOf(padded(each, most)) === most));
    expect(textOf(clipped('日本語です', 6))).toBe('日本…');
  });

  it('break a command only where a shell allows it', () => {
    expect(commandLines(`kubectl patch app x -p '{"a": 1, "b": 2}'`, 30).map(textOf)).toEqual([
      '$ kubectl patch app x -p \\',
      `    '{"a": 1, "b": 2}'`,
    ]);
  });
});

describe('keys', () => {
  it('are split when they arrive joined, and joined when they arrive split', () => {
    expect(splitKeys('jj/é\r\u001b[A\u001bOB\u001b\u0003').keys).toEqual([
      'j',
      'j',
      '/',
      'é',
      'enter',
      'up',
      'down',
      'esc',
      'ctrl-c',
    ]);
    const { keys, rest } = splitKeys('j\u001b[6');
    expect([keys, splitKeys(`${rest}~`).keys]).toEqual([['j'], ['pgdn']]);
  });

  it('each have a job that no earlier row takes everywhere', () => {
    const scopes = [...new Set(ALL_BINDINGS.flatMap((binding) => binding.scopes ?? [])), 'text'];
    const reaches = (binding, key) =>
      scopes.some((scope) => bindingsIn(scope).find(({ keys }) => keys.includes(key)) === binding);
    expect(ALL_BINDINGS.flatMap((binding) => binding.keys.filter((key) => !reaches(binding, key)))).toEqual([]);
  });

  it('leave out those that sync or delete in neighbouring tools', () => {
    expect(ALL_BINDINGS.flatMap(({ keys }) => keys).filter((key) => key === 's' || key === 'ctrl-d')).toEqual([]);
  });

  it('are in docs/keys.md as scripts/write-keys.ts writes them', () => {
    expect(readFileSync(new URL('../../docs/keys.md', import.meta.url), 'utf8')).toBe(keysPage());
  });
});

describe('a list', () => {
  const names = (prefix, length) => Array.from({ length }, (_, number) => `${prefix}${number}`);
  function show(ids, place, height) {
    const list = { ids, index: selectedIndex(place, ids), row: (index) => line(ids[index]), spare: 4 };
    return bodyOf({ scope: 'apps', crumbs: [], list, text: [] }, place, height, 40);
  }

  it('keeps the selection on the same row of the screen when rows are added above it', () => {
    fc.assert(
      fc.property(fc.nat(99), fc.nat(50), fc.integer({ min: 4, max: 50 }), (selected, added, height) => {
        const ids = names('app-', 100);
        const before = show(ids, { ...initialState(false).place, selected: ids[selected], row: selected }, height);
        const after = show([...names('new-', added), ...ids], before.place, height);
        const rowOf = ({ lines }) => lines.findIndex((row) => textOf(row).trim() === `> ${ids[selected]}`);
        expect(rowOf(before)).toBeGreaterThanOrEqual(0);
        expect(rowOf(after)).toBe(rowOf(before));
      }),
    );
  });
});

describe('a slot', () => {
  it('drops a reply that was meant for an earlier selection', async () => {
    const slot = createSlot(() => {}, new AbortController().signal);
    let answerFirst;
    slot('first', 0, () => new Promise((resolve) => (answerFirst = resolve)));
    await expect.poll(() => answerFirst).toBeDefined();
    const second = () => slot('second', 0, async () => 'for second');
    await expect.poll(() => second().value).toBe('for second');
    answerFirst('for first');
    await new Promise(setImmediate);
    expect(second()).toEqual({ value: 'for second', busy: false });
  });
});
