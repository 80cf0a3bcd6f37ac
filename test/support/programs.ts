// Tests that need a real program skip where it is missing. In CI a skip would hide a fault, so there they fail.
import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, it } from 'vitest';

function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export const hasProgram = (name) =>
  (process.env.PATH ?? '').split(delimiter).some((folder) => isExecutable(join(folder, name)));

/** `describe`, for tests that run these programs. */
export function describeWith(programs, title, tests) {
  const missing = programs.filter((name) => !hasProgram(name));
  if (missing.length === 0) return describe(title, tests);
  const reason = `not on PATH: ${missing.join(', ')}`;
  if (process.env.CI === 'true') {
    return it(title, () => {
      throw new Error(`CI must run this, but it cannot; ${reason}`);
    });
  }
  process.stderr.write(`Skipped "${title}"; ${reason}\n`);
  return describe.skip(`${title} (${reason})`, tests);
}
