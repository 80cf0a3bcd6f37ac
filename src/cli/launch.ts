// Runs the scripts in dist/ with code that V8 compiled earlier, which takes most of the compiling out of start-up.
// Node 22 can do this by itself; Node 20 cannot.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

function userCache(file: string): string {
  const home: string = process.env.HOME ?? require('node:os').homedir();
  return join(process.env.XDG_CACHE_HOME || join(home, '.cache'), 'whydrift', file);
}

function readCode(file: string, stamp: Buffer): Buffer | undefined {
  try {
    const content = readFileSync(file);
    const code = content.subarray(stamp.length + 4);
    const isWhole =
      content.subarray(0, stamp.length).equals(stamp) && content.readUInt32LE(stamp.length) === code.length;
    return isWhole ? code : undefined;
  } catch {
    return undefined;
  }
}

function writeCode(file: string, stamp: Buffer, script: Script): void {
  let draft: string | undefined;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    const code = script.createCachedData();
    const length = Buffer.alloc(4);
    length.writeUInt32LE(code.length);
    draft = `${file}.${process.pid}`;
    writeFileSync(draft, Buffer.concat([stamp, length, code]));
    renameSync(draft, file);
  } catch {
    // With no cache, as in a read-only home directory, the program only starts more slowly.
    if (draft) rmSync(draft, { force: true });
  }
}

/** The user's own cache is for where the one that the build made is missing, or is for another version of Node. */
function run(name: string, cache = name): Promise<unknown> {
  const filename = join(__dirname, `${name}.js`);
  const source = readFileSync(filename, 'latin1');
  // V8 tells one source from another only by its length, so the cache starts with the hash on the source's first line.
  const stamp = Buffer.from(`${process.version} ${process.arch} ${source.slice(0, source.indexOf('\n'))}\n`);
  const file = `${cache}.code`;
  const cachedData = readCode(userCache(file), stamp) ?? readCode(join(__dirname, 'compiled', file), stamp);
  const script = new Script(source, { filename, cachedData });
  // A run that could not tell has stopped early, and so has compiled little.
  if (!cachedData || script.cachedDataRejected)
    process.on('exit', (status) => status < 2 && writeCode(userCache(file), stamp, script));
  const loadData = (data: string): unknown => JSON.parse(readFileSync(join(__dirname, data), 'utf8'));
  return script.runInThisContext()(require, { run, loadData, url: pathToFileURL(filename).href });
}

// Only what has run gets compiled, and more code takes longer to load, so the commands that do little have their own.
const isLight = process.argv.some((word) => /^(-h|--help|help|-V|--version|explain|completion)$/.test(word));
void run('program', isLight ? 'help' : 'program');
