// The checkouts that the user offers, and which of them holds an app's source.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, posix, resolve, sep } from 'node:path';
import { type Application, type AppSource, gitSourcesOf, qualifiedName, revisionsOf } from '../evidence/application.ts';
import { UserError } from '../util/errors.ts';
import { fileError } from '../util/files.ts';
import { listAt } from '../util/json.ts';
import { oncePer } from '../util/once-per.ts';
import { series } from '../util/words.ts';
import { filesHolding, git, repositoryName } from './git.ts';

export interface Checkout {
  readonly root: string;
  readonly isGit: boolean;
  /** Named with --repo, rather than being the working directory. */
  readonly named: boolean;
  readonly remotes: readonly string[];
}

export interface Workspace {
  readonly checkouts: readonly Checkout[];
  readonly chartDir?: string;
  /** The renders that one diagnosis may still make, and those that its steps share. */
  readonly allowance?: { readonly cache: Map<string, Promise<unknown>>; left: number };
}

function realDirectory(directory: string, cwd: string): string {
  try {
    const real = realpathSync(resolve(cwd, directory));
    if (!statSync(real).isDirectory()) throw new UserError(`${directory} is not a directory.`);
    return real;
  } catch (error) {
    throw fileError('open', directory, error);
  }
}

async function checkoutsAt(directory: string, named: boolean): Promise<Checkout[]> {
  const remotes = await git(directory, 'config', '--get-regexp', '^remote\\..*\\.url$');
  // The working directory counts only by its remote.
  if (!named && !remotes) return [];
  const top = await git(directory, 'rev-parse', '--show-toplevel');
  const loose = named ? [{ root: directory, isGit: false, named, remotes: [] }] : [];
  if (!top) return loose;
  const root = realpathSync(top.replace(/\n$/, ''));
  const urls = (remotes ?? '').split('\n').filter(Boolean);
  const names = urls.map((line) => repositoryName(line.slice(line.indexOf(' ') + 1)));
  // A directory within one repository may be a copy of another.
  return [{ root, isGit: true, named, remotes: names }, ...(root === directory ? [] : loose)];
}

export async function openWorkspace(options: {
  readonly repo?: readonly string[];
  readonly chartDir?: string;
  readonly cwd?: string;
}): Promise<Workspace> {
  const { repo = [], cwd = process.cwd() } = options;
  const chartDir = options.chartDir === undefined ? undefined : realDirectory(options.chartDir, cwd);
  if (chartDir && !existsSync(join(chartDir, 'Chart.yaml'))) {
    throw new UserError(`${options.chartDir} has no Chart.yaml.`, 'Give --chart-dir an unpacked chart.');
  }
  const directories = (repo.length ? repo : ['.']).map((directory) => realDirectory(directory, cwd));
  const found = await Promise.all(directories.map((directory) => checkoutsAt(directory, repo.length > 0)));
  return { checkouts: [...new Map(found.flat().map((each) => [each.root, each])).values()], chartDir };
}

/** Asked each time, as the user may pull while the UI is open. */
export const headOf = async ({ root, isGit }: Checkout): Promise<string | undefined> =>
  isGit ? (await git(root, 'rev-parse', '--verify', 'HEAD'))?.trim() : undefined;

export const isImage = ({ repoURL }: AppSource): boolean => /^oci:/.test(repoURL);

export const isChartSource = (source: AppSource): boolean => Boolean(source.chart) || isImage(source);

export const comparedRevision = ({ spec, status }: Application, index: number): string | undefined =>
  (spec.sourceHydrator ? status?.sourceHydrator?.lastSuccessfulOperation?.drySHA : revisionsOf(status?.sync)[index]) ||
  undefined;

const comparedCommit = (app: Application, index: number): string | undefined =>
  /^[\da-f]{40,64}$/.exec(comparedRevision(app, index) ?? '')?.[0];

/** The paths that the app names in this source's repository. */
function pathsOf(app: Application, { path, ref }: AppSource): string[] {
  const valueFiles = gitSourcesOf(app.spec).flatMap(({ helm }) => listAt(helm, 'valueFiles').map(String));
  const referenced = valueFiles.filter((file) => file.startsWith(`$${ref}/`)).map((file) => file.replace(/^.*?\//, ''));
  return [...(path ? [path] : []), ...referenced].map((each) => posix.normalize(each));
}

export const isCloneOrFork = ({ remotes }: Checkout, repository: string): boolean =>
  remotes.some((remote) => posix.basename(remote) === posix.basename(repository));

const addressesIn = oncePer((_: Checkout) => new Map<string, Promise<string[]>>());

/** A repository that declares its own apps has its address in them. */
async function onlyOneNaming(checkouts: readonly Checkout[], address: string): Promise<Checkout | undefined> {
  const pattern = `${address.replace(/[^\w:/@-]/g, '.')}([^[:alnum:]_-]|$)`;
  const files = await Promise.all(
    checkouts.map((checkout) => {
      const found = addressesIn(checkout).get(address) ?? filesHolding(checkout, pattern, []);
      addressesIn(checkout).set(address, found);
      return found;
    }),
  );
  const [only, another] = checkouts.filter((_, index) => files[index]?.length);
  return another ? undefined : only;
}

async function checkoutFor(workspace: Workspace, app: Application, index: number): Promise<Checkout | undefined> {
  const source = gitSourcesOf(app.spec)[index];
  if (!source?.repoURL || isChartSource(source)) return undefined;
  const name = repositoryName(source.repoURL);
  const commit = comparedCommit(app, index);
  const byRemote = workspace.checkouts.filter(({ remotes }) => remotes.includes(name));
  const heads = commit && byRemote.length > 1 ? await Promise.all(byRemote.map(headOf)) : [];
  if (byRemote.length) return byRemote[heads.indexOf(commit)] ?? byRemote[0];
  const named = workspace.checkouts.filter((checkout) => checkout.named);
  for (const checkout of named) {
    if (!commit || !checkout.isGit) continue;
    if ((await git(checkout.root, 'cat-file', '-e', commit)) !== undefined) return checkout;
  }
  // Many repositories have a deploy/, so a path counts only where no remote says that this is another one.
  const mayBeIt = (checkout: Checkout): boolean => checkout.remotes.length === 0 || isCloneOrFork(checkout, name);
  const byPath = named.filter(
    (each) => mayBeIt(each) && pathsOf(app, source).some((path) => existsSync(join(each.root, path))),
  );
  const outermost = byPath.filter(({ root }) => !byPath.some((other) => root.startsWith(other.root + sep)));
  return outermost.length > 1 ? onlyOneNaming(outermost, source.repoURL) : outermost[0];
}

export const checkoutsOf = (workspace: Workspace, app: Application): Promise<(Checkout | undefined)[]> =>
  Promise.all(gitSourcesOf(app.spec).map((_, index) => checkoutFor(workspace, app, index)));

/** A checkout named with --repo always counts, as it may hold the Application's own manifest. */
export const hasCheckout = async (workspace: Workspace, app: Application): Promise<boolean> =>
  workspace.checkouts.some(({ named }) => named) || (await checkoutsOf(workspace, app)).some(Boolean);

async function uncommittedFiles({ root, isGit }: Checkout, paths: readonly string[]): Promise<string[]> {
  const literal = paths.filter((path) => !path.startsWith('..')).map((path) => `:(literal)${path}`);
  if (!isGit || literal.length === 0) return [];
  const status = await git(root, 'status', '--porcelain', '--no-renames', '-z', '--', ...literal);
  return (status?.split('\0') ?? []).filter(Boolean).map((entry) => entry.slice(3));
}

/** `also` names further files to look at, such as those that a patch edits. */
export async function checkoutWarnings(
  workspace: Workspace,
  app: Application,
  also: readonly { readonly root: string; readonly file: string }[] = [],
): Promise<string[]> {
  const warnings = new Set<string>();
  const checkouts = await checkoutsOf(workspace, app);
  for (const [index, source] of gitSourcesOf(app.spec).entries()) {
    const checkout = checkouts[index];
    if (!checkout) continue;
    const { root } = checkout;
    const head = await headOf(checkout);
    const commit = comparedCommit(app, index);
    if (head && commit && head !== commit) {
      warnings.add(
        `${root} is at ${head.slice(0, 7)}, but Argo CD compared ${qualifiedName(app)} with ${commit.slice(0, 7)}.`,
      );
    }
    const edited = also.filter((each) => each.root === root).map(({ file }) => file);
    const files = await uncommittedFiles(checkout, [...pathsOf(app, source), ...edited]);
    const named = files.length > 3 ? [...files.slice(0, 3), `${files.length - 3} more`] : files;
    if (files.length) warnings.add(`Argo CD has not seen the uncommitted changes to ${series(named)}.`);
  }
  return [...warnings];
}
