// What esbuild needs to make scripts that src/cli/launch.ts can run.
import { copyFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { basename } from 'node:path';
import type { Plugin } from 'esbuild';

/** A plugin that answers some imports with code of its own. */
function standIn(name: string, filter: RegExp, code: (path: string) => string): Plugin {
  return {
    name,
    setup(bundler) {
      bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: name }));
      bundler.onLoad({ filter: /.*/, namespace: name }, ({ path }) => ({ contents: code(path) }));
    },
  };
}

/** Ink imports its debugger in development only, but the bundler would still look for it. */
export const withoutDevtools = standIn('devtools', /^react-devtools-core$/, () => 'export default {}');

const BUILT_IN = new RegExp(`^(node:.*|${builtinModules.join('|')})$`);

/** A script cannot import, only require. The code is bundled as a module only because Ink awaits at its top level. */
export const requiringBuiltIns: Plugin = {
  name: 'requiring-built-ins',
  setup(bundler) {
    bundler.onResolve({ filter: BUILT_IN }, ({ path, kind }) =>
      kind === 'require-call' ? { path, external: true } : undefined,
    );
    return standIn('built-in', BUILT_IN, (path) => `module.exports = require('${path}')`).setup(bundler);
  },
};

/** Large data stays in files of its own, which cost nothing until they are needed. */
export const dataInFiles: Plugin = {
  name: 'data-in-files',
  setup(bundler) {
    bundler.onLoad({ filter: /\.generated\.json$/ }, ({ path }) => {
      copyFileSync(path, `dist/${basename(path)}`);
      return { contents: `export default launcher.loadData('${basename(path)}')` };
    });
  },
};

/** A large library that few runs need, behind the one lazy import that leads to it. It shares no state with the rest. */
export interface Part {
  readonly name: string;
  /** As that import writes it. */
  readonly imported: string;
  readonly entry: string;
  readonly exported: string;
}

export const loadingPart = ({ name, imported, exported }: Part): Plugin =>
  standIn(name, new RegExp(`^${imported}$`), () => `export const ${exported} = await launcher.run('${name}')`);
