// Bundles the product into dist/, so that it starts quickly and installs with no dependencies.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { builtinModules, createRequire } from 'node:module';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { licenceNotices } from './licence-notices.ts';

/** Ink imports its debugger in development only, but the bundler would still look for it. */
const withoutDevtools: Plugin = {
  name: 'without-devtools',
  setup(bundler) {
    bundler.onResolve({ filter: /^react-devtools-core$/ }, ({ path }) => ({ path, namespace: 'absent' }));
    bundler.onLoad({ filter: /.*/, namespace: 'absent' }, () => ({ contents: 'export default {}' }));
  },
};

/** The program runs as a script, which cannot import. It is bundled as a module only because Ink awaits at its top level. */
const requiringBuiltIns: Plugin = {
  name: 'requiring-built-ins',
  setup(bundler) {
    const filter = new RegExp(`^(node:.*|${builtinModules.join('|')})$`);
    bundler.onResolve({ filter }, ({ path, kind }) =>
      kind === 'require-call' ? { path, external: true } : { path: path.replace(/^node:/, ''), namespace: 'built-in' },
    );
    bundler.onLoad({ filter: /.*/, namespace: 'built-in' }, ({ path }) => ({
      contents: `module.exports = require('node:${path}')`,
    }));
  },
};

/** V8 reads JSON several times faster than the same data as an object literal. */
const jsonAsText: Plugin = {
  name: 'json-as-text',
  setup(bundler) {
    bundler.onLoad({ filter: /\.generated\.json$/ }, ({ path }) => ({
      contents: `export default JSON.parse(${JSON.stringify(readFileSync(path, 'utf8'))})`,
    }));
  },
};

const locate = createRequire(import.meta.url).resolve;

const common = {
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  metafile: true,
  logLevel: 'warning',
} satisfies BuildOptions;

rmSync('dist', { recursive: true, force: true });
const results = await Promise.all([
  // One file, in which a module still runs only once it is imported: see src/cli/launch.ts.
  build({
    ...common,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/program.js',
    format: 'esm',
    // Ink's layout engine would load all of fetch to read its own data: URL.
    define: { 'process.env.NODE_ENV': '"production"', 'import.meta.url': 'programUrl', fetch: 'undefined' },
    alias: { 'whatwg-url': 'node:url' },
    banner: { js: '(async function(require,programUrl){"use strict";' },
    footer: { js: '})' },
    legalComments: 'none',
    plugins: [withoutDevtools, requiringBuiltIns, jsonAsText],
  }),
  build({
    ...common,
    entryPoints: ['src/cli/launch.ts', 'src/jq/engine.worker.ts'],
    entryNames: '[name]',
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    // Its CommonJS build needs no import.meta.
    alias: { 'jq-wasm': locate('jq-wasm') },
  }),
]);
copyFileSync(locate('jq-wasm/jq.wasm'), 'dist/jq.wasm');
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licenceNotices(results.map(({ metafile }) => metafile)));
