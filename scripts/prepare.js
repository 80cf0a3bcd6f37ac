// npm runs this after an install from source and before packing. It is plain JavaScript because no tool may be there yet:
// `npm install --global` from a git URL leaves the development dependencies out.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const npm = (...args) =>
  execFileSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: ['ignore', 2, 2] });

if (!existsSync('node_modules/esbuild'))
  npm('ci', '--ignore-scripts', '--include=dev', '--global=false', '--prefix', '.');
npm('run', '--silent', 'build');
