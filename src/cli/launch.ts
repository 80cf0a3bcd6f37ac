// Runs the bundle with V8's compiled code from an earlier run, which takes most of the compiling out of start-up.
// Node 22 can do this by itself; Node 20 cannot.
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

const program = join(__dirname, 'program.js');

/** Only what has run gets compiled, so the commands that are run most each have a cache of their own. */
function cacheFile(): string {
  const command = ['diagnose', 'export', 'audit', 'learn', '--help', '__complete'].find((each) =>
    process.argv.includes(each),
  );
  const folder = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  return join(folder, 'whydrift', `${command?.replace(/^\W+/, '') ?? 'other'}.code`);
}

/** V8 tells one source from another only by its length, so the cache starts with what it was made from. */
function stampOf(file: string): Buffer {
  const { size, ctimeMs } = statSync(file);
  return Buffer.from(`${process.version} ${process.arch} ${file} ${size} ${ctimeMs}\n`);
}

function readCache(stamp: Buffer): Buffer | undefined {
  try {
    const content = readFileSync(cacheFile());
    const code = content.subarray(stamp.length + 4);
    const isWhole =
      content.subarray(0, stamp.length).equals(stamp) && content.readUInt32LE(stamp.length) === code.length;
    return isWhole ? code : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(stamp: Buffer, script: Script): void {
  let draft: string | undefined;
  try {
    mkdirSync(dirname(cacheFile()), { recursive: true, mode: 0o700 });
    const code = script.createCachedData();
    const length = Buffer.alloc(4);
    length.writeUInt32LE(code.length);
    draft = `${cacheFile()}.${process.pid}`;
    writeFileSync(draft, Buffer.concat([stamp, length, code]), { mode: 0o600 });
    renameSync(draft, cacheFile());
  } catch {
    // With no cache, as in a read-only home directory, the program only starts more slowly.
    if (draft) rmSync(draft, { force: true });
  }
}

const stamp = stampOf(program);
const cachedData = readCache(stamp);
const script = new Script(readFileSync(program, 'utf8'), { filename: program, cachedData });
// A run that could not tell has stopped early, and so has compiled little.
if (!cachedData || script.cachedDataRejected) process.on('exit', (status) => status < 2 && writeCache(stamp, script));
script.runInThisContext()(require, pathToFileURL(program).href);
