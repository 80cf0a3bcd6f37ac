// The apps that Argo CD has and the checkout does not declare, but that take their manifests from it.

import { repositoryName } from '../../checkout/git.ts';
import { type Checkout, checkoutsOf, isCloneOrFork, type Workspace } from '../../checkout/workspace.ts';
import { type Application, appKey, gitSourcesOf } from '../../evidence/application.ts';
import { isSameApp } from '../../sources/destination/destination.ts';
import { groupsOf } from '../../util/group-by.ts';
import { someOf } from '../../util/words.ts';
import type { App } from './tree.ts';

/** That a checkout seems to be the repository of one of an app's sources. */
interface Match {
  readonly application: Application;
  readonly checkout: Checkout;
  readonly repository: string;
}

async function matchesOf(workspace: Workspace, applications: readonly Application[]): Promise<Match[]> {
  const matches = applications.map(async (application) => {
    const checkouts = await checkoutsOf(workspace, application);
    return gitSourcesOf(application.spec).flatMap(({ repoURL }, index) => {
      const checkout = checkouts[index];
      return checkout ? { application, checkout, repository: repositoryName(repoURL) } : [];
    });
  });
  return (await Promise.all(matches)).flat();
}

const repositoriesOf = (matches: readonly Match[]): string[] => [...new Set(matches.map((each) => each.repository))];

export async function declaredElsewhere(
  workspace: Workspace,
  declared: readonly Application[],
  { names, deployed }: { readonly names: readonly string[]; readonly deployed: readonly Application[] },
): Promise<{ readonly apps: App[]; readonly problems: { readonly message: string }[] }> {
  const namesakes = groupsOf(declared, ({ metadata }) => metadata.name);
  const others = deployed
    .filter((each) => !namesakes.get(each.metadata.name)?.some((application) => isSameApp(application, each)))
    .map(({ metadata, spec }) => ({ metadata, spec }));
  const found = await matchesOf(workspace, others);
  const isNamed = ({ application }: Match): boolean =>
    names.includes(application.metadata.name) || names.includes(appKey(application));
  const isRemote = ({ checkout, repository }: Match): boolean => isCloneOrFork(checkout, repository);
  // Many repositories have a deploy/. Without a remote, the apps that are declared or named say which one this is.
  const certain = [
    ...found.filter((each) => isRemote(each) || isNamed(each)),
    ...(found.every(isRemote) ? [] : await matchesOf(workspace, declared)),
  ];
  const apps = new Set<Application>();
  const problems: { readonly message: string }[] = [];
  for (const [checkout, matches] of groupsOf(found, (each) => each.checkout)) {
    const known = repositoriesOf(certain.filter((each) => each.checkout === checkout));
    for (const each of matches) if (known.includes(each.repository)) apps.add(each.application);
    if (known.length > 0) continue;
    const doubt = `${checkout.root} has paths of the apps from ${someOf(repositoriesOf(matches))}, but no remote that says it is theirs.`;
    problems.push({ message: `${doubt} Name the apps, or add it with "git remote add".` });
  }
  return { apps: [...apps].map((application) => ({ id: appKey(application), application, owners: [] })), problems };
}
