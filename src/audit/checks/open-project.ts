import { type KubeObject, nameOf } from '../../kube/resource.ts';
import { dig, type Json, listAt, textAt } from '../../util/json.ts';
import { series } from '../../util/words.ts';
import type { AuditCheck, Hit } from '../check.ts';
import { PROJECT } from '../needs.ts';

const isAny = (pattern: Json | undefined): boolean => pattern === '*' || pattern === '**';

const OPENINGS = [
  { list: 'sourceRepos', what: 'any repository', isOpen: isAny },
  {
    list: 'destinations',
    what: 'any destination',
    isOpen: (entry: Json) =>
      isAny(dig(entry, 'namespace')) && (isAny(dig(entry, 'server')) || isAny(dig(entry, 'name'))),
  },
  {
    list: 'clusterResourceWhitelist',
    what: 'any cluster resource',
    isOpen: (entry: Json) =>
      isAny(dig(entry, 'group')) && isAny(dig(entry, 'kind')) && isAny(textAt(entry, 'name') ?? '*'),
  },
];

export const openProject: AuditCheck = {
  id: 'open-project',
  title: 'Projects that allow anything',
  topic: 'risk',
  needs: [PROJECT],
  project({ project, globalProjects = [], deployedKinds }): Hit[] {
    const openIn = (each: KubeObject): typeof OPENINGS =>
      OPENINGS.filter(({ list, isOpen }) => listAt(each, 'spec', list).some(isOpen));
    const [own, givers] = [openIn(project), globalProjects.filter((each) => openIn(each).length > 0)];
    const open = OPENINGS.filter((each) => [...own, ...givers.flatMap(openIn)].includes(each));
    if (!open[0]) return [];
    // An app that binds cluster roles can give itself the rest, whatever the list says.
    const isMoot = open[0].list === 'clusterResourceWhitelist' && deployedKinds?.has('ClusterRoleBinding');
    if (isMoot) return [];
    const isWideOpen = open.length === OPENINGS.length;
    const lists = (some: typeof OPENINGS): string => series(some.map(({ list }) => list));
    const changes = [
      ...(own[0] ? [`List what its apps need in ${lists(own)}.`] : []),
      ...givers.map((each) => `Narrow ${lists(openIn(each))} in the global project ${nameOf(each)}, which adds to it.`),
    ];
    return [
      {
        severity: isWideOpen ? 'medium' : 'low',
        key: 'open',
        field: own[0] ? ['spec', own[0].list] : ['metadata', 'labels'],
        headline: `The project allows ${series(open.map(({ what }) => what))}.`,
        reason: isWideOpen
          ? "Whoever can create or edit one of its apps has all of Argo CD's rights on every cluster."
          : 'The project does not stop an app that points at the wrong place.',
        change: { text: changes.join(' ') },
      },
    ];
  },
};
