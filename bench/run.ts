// Runs every benchmark in this folder, or those named, and prints a Markdown table.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { type Bench, type Figure, nodeStartTime } from './harness.ts';

const named = process.argv.slice(2);
const topics = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith('.ts') && !['harness.ts', 'run.ts'].includes(file))
  .map((file) => basename(file, '.ts'))
  .filter((topic) => named.length === 0 || named.includes(topic));

function report({ name, value, unit, goal }: Figure): void {
  const met = 'atMost' in goal ? value <= goal.atMost : value >= goal.atLeast;
  const bound = 'atMost' in goal ? `at most ${goal.atMost}` : `at least ${goal.atLeast}`;
  console.log(`| ${name} | ${Number(value.toPrecision(3))} ${unit} | ${bound} | ${met ? 'yes' : 'no'} |`);
}

const nodeStart = (): Promise<number> => nodeStartTime(15);

console.log(
  `Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}; node -e 0 takes ${Math.round(await nodeStart())} ms.\n`,
);
console.log('| Measure | Result | Goal | Met |\n|---|---|---|---|');
for (const topic of topics) {
  const scratch = mkdtempSync(join(tmpdir(), 'whydrift-bench-'));
  try {
    const benchmark: { default: (bench: Bench) => Promise<void> } = await import(`./${topic}.ts`);
    await benchmark.default({ nodeStart, scratch, report });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
