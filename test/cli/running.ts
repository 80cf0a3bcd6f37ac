import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from '../support/sources.ts';

export const projectFile = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** `status` is the exit status, or the signal that ended the program. */
export const execute = (program, args, { onStart, ...options }) =>
  new Promise((resolve) => {
    const child = execFile(program, args, { ...options, maxBuffer: 1 << 26 }, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
    onStart?.(child);
  });

/** Runs a program in an empty home, with the built executables on PATH as an install puts them. */
export function run(program, args, { env, cwd, onStart } = {}) {
  const home = scratchFolder();
  for (const name of ['whydrift', 'argocd-why', 'kubectl-whydrift'])
    symlinkSync(projectFile(`bin/${name}.js`), join(home, name));
  const PATH = `${home}${delimiter}${process.env.PATH}`;
  return execute(program, args, { cwd: cwd ?? home, env: { PATH, HOME: home, ...env }, onStart });
}

export const whydrift = (line, options) => run('whydrift', line.split(' '), options);
