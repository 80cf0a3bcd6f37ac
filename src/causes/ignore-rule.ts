import { type ConfigChange, configOf, withChange } from '../compare/config.ts';
import { ignoredPaths } from '../compare/ignore.ts';
import { compareResource } from '../compare/reproduce.ts';
import { rulesFor } from '../compare/rule-match.ts';
import { sync } from '../compare/sync.ts';
import type { IgnoreRule } from '../evidence/application.ts';
import { qualifiedName } from '../evidence/application.ts';
import { clue, nobody } from '../findings/attribution.ts';
import type { Recognition } from '../findings/build.ts';
import { differencesOf } from '../findings/differences.ts';
import type { FieldFacts } from '../findings/facts.ts';
import { outermostList } from '../findings/list-keys.ts';
import type { Inquiry } from '../findings/writer.ts';
import type { Proposal } from '../fixes/fix.ts';
import { RESPECT } from '../fixes/ignore.ts';
import { serverSideDiff } from '../fixes/settings.ts';
import { fieldsOf } from '../fixes/subject.ts';
import type { Jq } from '../jq/jq.ts';
import { contains, equal } from '../object/json.ts';
import { isWithin, shortPath, toPointer, valueAt } from '../object/path.ts';
import { shellCommand } from '../text/escape.ts';
import type { Cause } from './cause.ts';
import { differsAtSameCommit } from './shared/pending.ts';

const ENTRY_LISTS = ['jsonPointers', 'jqPathExpressions', 'managedFieldsManagers'] as const;

/** Each way to drop one entry from a rule, keeping the rest of that rule. */
const withOneEntryLess = (rule: IgnoreRule): { entry: string; change: ConfigChange }[] =>
  ENTRY_LISTS.flatMap((list) =>
    (rule[list] ?? []).map((entry) => {
      const rest = { ...rule, [list]: rule[list]?.filter((each) => each !== entry) };
      const kept = ENTRY_LISTS.some((each) => rest[each]?.length) ? [rest] : [];
      return { entry, change: { removeRules: [rule], ...(kept.length > 0 && { addRules: kept }) } };
    }),
  );

/** The entry of the app's rules without which the model finds no difference in this field. */
function guiltyEntry(
  { evidence, resource, path, schema }: FieldFacts,
  jq: Jq,
): { entry: string; change: ConfigChange } | undefined {
  const config = configOf(evidence);
  const own = rulesFor(config, resource.ref).filter(({ source }) => source === 'application');
  return own
    .flatMap(({ rule }) => withOneEntryLess(rule))
    .find(({ change }) => {
      const result = compareResource(evidence, resource, { jq, config: withChange(config, change) });
      return (
        result.verdict !== 'Unknown' &&
        !differencesOf(resource, result, schema).some((each) => isWithin(each.path, path) || isWithin(path, each.path))
      );
    });
}

function ignoredIn({ evidence, resource, schema }: FieldFacts, jq: Jq): { target: string[]; live: string[] } {
  const input = { ...resource, config: configOf(evidence), schema, jq };
  return {
    target: ignoredPaths(input, 'target').map((path) => toPointer(path)),
    live: ignoredPaths(input, 'live').map((path) => toPointer(path)),
  };
}

/** Git and live agree, yet the compared sides do not. */
function madeByRule(inquiry: Inquiry, jq: Jq): Recognition | undefined {
  const { git, live, path, resource, reordered } = inquiry;
  if (git === undefined || reordered || !contains(live, git)) return undefined;
  const ignored = ignoredIn(inquiry, jq);
  const covers = (pointers: string[], root: typeof git): boolean =>
    pointers.some((each) => `${toPointer(path, root)}/`.startsWith(`${each}/`));
  const [inGit, inLive] = [covers(ignored.target, resource.target), covers(ignored.live, resource.live)];
  const guilty = guiltyEntry(inquiry, jq);
  if (inGit === inLive && !guilty) return undefined;
  const field = shortPath(path);
  return {
    writer: nobody(guilty ? 'proven' : 'likely'),
    summary: `an ignore rule makes ${field} differ`,
    headline: `Git and live agree on ${field}, but an ignore rule removes it from one side only.`,
    clues: [
      clue(
        true,
        'A rule makes the difference',
        guilty
          ? `it goes away without ${guilty.entry}`
          : `a rule in argocd-cm removes it from ${inGit ? 'git' : 'live'} only`,
      ),
    ],
  };
}

function frozenByRule(inquiry: Inquiry, jq: Jq): Recognition | undefined {
  const list = outermostList(inquiry.path);
  const isUnsent =
    differsAtSameCommit(inquiry) || (inquiry.otherOwners[0]?.extent === 'whole' && inquiry.sent === 'no');
  if (!list || inquiry.builtIn || !isUnsent || !configOf(inquiry.evidence).syncOptions.includes(RESPECT))
    return undefined;
  if (!ignoredIn(inquiry, jq).live.some((pointer) => pointer.startsWith(`${toPointer(list)}/`))) return undefined;
  const result = sync({ ...inquiry.resource, config: configOf(inquiry.evidence), schema: inquiry.schema, jq });
  if (result.outcome !== 'applied' || equal(valueAt(result.sent, inquiry.path), inquiry.git)) return undefined;
  return {
    writer: nobody('likely'),
    summary: `an ignore rule freezes ${shortPath(list)}`,
    headline: `No sync applies git's ${shortPath(inquiry.path)}: with RespectIgnoreDifferences, a rule inside ${shortPath(list)} makes each sync send the whole live list.`,
    clues: [clue(false, 'A sync would apply it', 'the list is copied from live')],
  };
}

/** With webhooks included, server-side diff keeps the generation that a dry run of the ignored change would bring. */
function leakedGeneration({ path }: Inquiry): Recognition | undefined {
  if (toPointer(path) !== '/metadata/generation') return undefined;
  return {
    writer: nobody('likely'),
    summary: 'an ignored field shows as generation',
    headline:
      'An ignored field differs, and server-side diff with IncludeMutationWebhook shows that as a new metadata.generation.',
  };
}

const UNFREEZE: Proposal = {
  kind: 'ignore',
  title: 'Turn RespectIgnoreDifferences off for this app',
  reason: "Syncs then send git's list. ApplyOutOfSyncOnly keeps them from touching the object while it is Synced.",
  change: { removeSyncOptions: [RESPECT], addSyncOptions: ['ApplyOutOfSyncOnly=true'] },
  warnings: ["A sync of an object then resets its ignored fields to git's values, for every rule of this app."],
  undo: `Add ${RESPECT} again.`,
};

export const ignoreRule: Cause = {
  id: 'ignore-rule',

  inField(inquiry, jq) {
    const { evidence, resource } = inquiry;
    if (rulesFor(configOf(evidence), resource.ref).every(({ implicit }) => implicit)) return undefined;
    const recognition =
      madeByRule(inquiry, jq) ??
      frozenByRule(inquiry, jq) ??
      (inquiry.git === undefined ? leakedGeneration(inquiry) : undefined);
    return (
      recognition && {
        ...recognition,
        command: shellCommand('whydrift', 'check-rule', qualifiedName(evidence.app.application)),
      }
    );
  },

  propose(subject) {
    const [facts] = fieldsOf(subject);
    if (!facts || toPointer(facts.path) === '/metadata/generation') return serverSideDiff(subject);
    if (facts.git === undefined || !contains(facts.live, facts.git)) return [UNFREEZE];
    const guilty = guiltyEntry(facts, subject.jq);
    if (!guilty)
      return [
        {
          kind: 'argocd',
          title: 'Correct the rule in argocd-cm',
          reason: 'A rule must select by something that git and live both have.',
          needsDecision: true,
        },
      ];
    return [
      {
        kind: 'ignore',
        title: `Remove the rule ${guilty.entry}`,
        reason: 'Nothing differs without it.',
        change: guilty.change,
        undo: 'Add the rule again.',
      },
    ];
  },
};
