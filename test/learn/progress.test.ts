import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { findLesson, readCourse } from '../../src/learn/course.ts';
import { describeStanding, nextLesson, resumeAt, standingAt, withSolved } from '../../src/learn/progress.ts';
import { openProgress } from '../../src/learn/progress-file.ts';

const VERSION_1 = readFileSync(new URL('../../fixtures/progress/version-1.json', import.meta.url), 'utf8');
const course = readCourse();
const done = (id) => new Map([[id, { status: 'done', step: 0 }]]);

let folder;
let file;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'whydrift-progress-'));
  file = join(folder, 'progress.json');
});
afterEach(() => rmSync(folder, { recursive: true }));

describe('the progress file', () => {
  it.each([
    ['as written', VERSION_1],
    ['with a BOM and CRLF', `\ufeff${VERSION_1.replaceAll('\n', '\r\n')}`],
    ['in UTF-16', Buffer.from(`\ufeff${VERSION_1}`, 'utf16le')],
  ])('of version 1 opens %s', (_, content) => {
    writeFileSync(file, content);
    const { progress, problems } = openProgress(file);
    expect(course.slice(0, 4).map((lesson) => describeStanding(lesson, progress()))).toEqual([
      'done',
      'skipped',
      'step 3 of 6',
      '',
    ]);
    expect(nextLesson(course, progress())).toBe(2);
    expect([...problems]).toEqual([]);
  });

  it('is written as version 1, with nothing left beside it', () => {
    openProgress(file).update(new Map(Object.entries(JSON.parse(VERSION_1).lessons)));
    expect(readFileSync(file, 'utf8')).toBe(VERSION_1);
    expect(readdirSync(folder)).toEqual(['progress.json']);
  });

  it('keeps what another terminal saved meanwhile, and lessons that it does not know', () => {
    const [one, other] = [openProgress(file), openProgress(file)];
    one.update(done('__proto__'));
    other.update(done('hpa'));
    expect([...openProgress(file).progress().keys()]).toEqual(['__proto__', 'hpa']);
  });

  it.each(['', VERSION_1.slice(0, 60), '[]', VERSION_1.replace('2', '-2'), Buffer.from([0xc3, 0x28, 0xff])])(
    'is kept aside and reported when it is damaged (%#)',
    (content) => {
      writeFileSync(file, content);
      const opened = openProgress(file);
      const [aside] = readdirSync(folder);
      expect(readFileSync(join(folder, aside))).toEqual(Buffer.from(content));
      expect([...opened.problems]).toEqual([expect.stringMatching(new RegExp(`damaged.*${aside}`))]);
      expect(opened.update(done('hpa'))).toBe(true);
    },
  );

  it('of a newer version is left alone', () => {
    writeFileSync(file, '{"version":2}');
    const opened = openProgress(file);
    expect(opened.update(done('hpa'))).toBe(false);
    expect(readFileSync(file, 'utf8')).toBe('{"version":2}');
    expect([...opened.problems]).toEqual([expect.stringContaining('newer whydrift')]);
  });

  it('lasts for the run where it cannot be written', () => {
    writeFileSync(file, '');
    const opened = openProgress(join(file, 'below', 'progress.json'));
    expect(opened.update(done('hpa'))).toBe(false);
    expect(opened.progress()).toEqual(done('hpa'));
    expect([...opened.problems]).toEqual([expect.stringContaining('not being saved')]);
  });
});

describe('a lesson', () => {
  const [first] = course;

  it('resumes within its steps', () => {
    expect(resumeAt(first, new Map([[first.id, { status: 'started', step: 99 }]]))).toBe(first.steps.length - 1);
  });

  it('is done only when each exercise is solved, and else waits at the first that is not', () => {
    const end = first.steps.length;
    const solving = (...steps) => steps.reduce((before, step) => withSolved(step, before), undefined);
    expect(standingAt(first, end, undefined)).toEqual({ status: 'started', step: 1 });
    expect(standingAt(first, end, solving(4, 1, 1))).toEqual({ status: 'started', step: 2, solved: [1, 4] });
    expect(standingAt(first, end, solving(4, 1, 3, 2))).toEqual({ status: 'done', step: 0 });
  });

  it('stays done when it is played again', () => {
    expect(standingAt(first, 1, { status: 'done', step: 0 })).toEqual({ status: 'done', step: 1 });
    expect(standingAt(first, 99, withSolved(1, { status: 'done', step: 1 })).status).toBe('done');
  });

  it.each(['3', 'hpa', 'Autoscaler'])('is found as %s', (name) => {
    expect(findLesson(course, name).id).toBe('hpa');
  });

  it.each([
    ['0', 'There is no lesson'],
    ['99', 'There is no lesson'],
    ['the', 'could be the lesson'],
  ])('is not found as %s', (name, message) => {
    expect(() => findLesson(course, name)).toThrow(message);
  });
});
