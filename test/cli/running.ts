import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from '../support/sources.ts';

export const projectFile = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** Runs a program in an empty home, with the built executables on PATH as an install puts them. */
export function run(program, args, { env, cwd, onStart } = {}) {
  const home = scratchFolder();
  for (const name of ['whydrift', 'argocd-why', 'kubectl-whydrift'])
    symlinkSync(projectFile(`bin/${name}.js`), join(home, name));
  const options = {
    cwd: cwd ?? home,
    env: { PATH: `${home}${delimiter}${process.env.PATH}`, HOME: home, ...env },
    maxBuffer: 1 << 26,
  };
  return new Promise((resolve) => {
    const child = execFile(program, args, options, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
    onStart?.(child);
  });
}

export const whydrift = (line, options) => run('whydrift', line.split(' '), options);
