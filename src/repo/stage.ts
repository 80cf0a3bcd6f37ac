// Helm and Kustomize run on a private copy of their input, so that a render never touches the checkout.
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileError } from '../system/files.ts';
import { describeFailure, type RunResult, run, succeeded } from '../system/run.ts';
import { UserError } from '../text/errors.ts';
import { type Context, cached, NotRenderable } from './source.ts';

export type Files = ReadonlyMap<string, Uint8Array | string>;

/** A little longer than the repo-server allows. */
const RENDER_TIMEOUT_MS = 100_000;

const timeoutMs = (): number => Number(process.env.WHYDRIFT_RENDER_TIMEOUT) * 1000 || RENDER_TIMEOUT_MS;

export async function inScratch<Result>(files: Files, work: (directory: string) => Promise<Result>): Promise<Result> {
  let directory = '';
  const remove = (): void => rmSync(directory, { recursive: true, force: true });
  try {
    try {
      directory = realpathSync(mkdtempSync(join(tmpdir(), 'whydrift-')));
      process.on('exit', remove);
      for (const [file, content] of files) {
        mkdirSync(dirname(join(directory, file)), { recursive: true });
        writeFileSync(join(directory, file), content);
      }
    } catch (error) {
      throw fileError('write to', tmpdir(), error);
    }
    return await work(directory);
  } finally {
    process.off('exit', remove);
    if (directory) remove();
  }
}

export const runRenderer = (
  { signal }: Context,
  program: string,
  args: readonly string[],
  cwd: string,
): Promise<RunResult> => run(program, args, { cwd, signal, timeoutMs: timeoutMs() });

/** The program ran, and did not like its input. */
export class RenderError extends UserError {}

export interface Rendering {
  /** Tried in order, until one is installed. */
  readonly programs: readonly (readonly [program: string, ...args: string[]])[];
  readonly files: Files;
  /** What is rendered, for errors. */
  readonly what: string;
}

function renderNow(context: Context, { programs, files, what }: Rendering): Promise<string> {
  return inScratch(files, async (directory) => {
    for (const [program, ...args] of programs) {
      const result = await runRenderer(context, program, args, directory);
      if (succeeded(result)) return result.stdout;
      if (result.outcome === 'missing') continue;
      const message = `Cannot render ${what}: ${describeFailure(program, result).replaceAll(`${directory}/`, '')}.`;
      throw result.outcome === 'exited' ? new RenderError(message) : new UserError(message);
    }
    throw new NotRenderable(`${programs[0]?.[0]} is not installed.`);
  });
}

/** Equal input is rendered once, unless `again` is set. */
export function renderStaged<Result>(
  context: Context,
  rendering: Rendering,
  read: (output: string) => Result,
  again = false,
): Promise<Result> {
  const hash = createHash('sha256').update(JSON.stringify(rendering.programs));
  for (const [file, content] of rendering.files) hash.update(`${file}\0${content.length}\0`).update(content);
  const render = async (): Promise<Result> => read(await renderNow(context, rendering));
  return again ? render() : cached(context, `render ${hash.digest('hex')}`, render);
}
