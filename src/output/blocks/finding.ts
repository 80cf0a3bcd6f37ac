// One cause: what differs, who wrote it, the evidence, and the fixes.
import type { PlannedFinding } from '../../diagnose/diagnosis.ts';
import type { Fact, Finding } from '../../diagnose/finding.ts';
import type { Difference } from '../../kube/differences.ts';
import { fieldName, shortPath } from '../../kube/path.ts';
import { describeResource, resourceKey } from '../../kube/resource.ts';
import { groupBy } from '../../util/group-by.ts';
import { count, someOf } from '../../util/words.ts';
import type { FindingGroup } from '../finding-groups.ts';
import type { ReportedApp } from '../report.ts';
import { writerInFull } from '../writers.ts';
import { type Block, blocks, code, details, examples, facts, list, type Row, type Tone, titled } from './block.ts';
import { changeBlock } from './change.ts';
import { fixesBlocks } from './fix.ts';

const MOST = { fields: 3, alike: 2, together: 4, notes: 4 };

/** A "no" is evidence like any other, and no fault. */
const ANSWERS: Record<Fact['answer'], { readonly label: string; readonly tone: Tone }> = {
  yes: { label: 'yes', tone: 'good' },
  no: { label: 'no', tone: 'quiet' },
  unknown: { label: '?', tone: 'warning' },
};

export const evidenceBlocks = (evidence: readonly Fact[]): Block[] =>
  facts(
    evidence.map(({ answer, claim, detail }) => ({ ...ANSWERS[answer], text: detail ? `${claim}: ${detail}` : claim })),
  );

type Field = Difference & Pick<Finding, 'id'> & Partial<Pick<Finding, 'consequences' | 'origin'>>;

const namesOf = (fields: readonly Difference[]): string =>
  someOf(
    fields.map(({ path }) => shortPath(path)),
    2,
  );

function fieldBlocks({ locations }: ReportedApp, field: Field): Block[] {
  const { id, path, reordered, consequences = [] } = field;
  const source = locations?.get(id);
  const also =
    field.origin?.at === 'apply'
      ? `Git's change to ${namesOf(consequences)} does not get through.`
      : `${namesOf(consequences)} ${consequences.length > 1 ? 'differ' : 'differs'} only as a result.`;
  return blocks(
    path.length > 0 && changeBlock(field),
    facts([
      source && { label: 'source', text: source.found ? [code(source.text)] : source.text },
      reordered && { label: 'note', text: 'The items are the same; only their order differs.' },
      consequences.length > 0 && { label: 'also', text: also },
    ]),
  );
}

function alikeRow(alike: readonly Finding[]): Row {
  const [shown, rest] = examples(alike, MOST.alike);
  return {
    label: 'also',
    text: `${alike.length} more like this, each with its own fix:`,
    strong: true,
    blocks: list([
      ...shown.map(({ resource, headline }) =>
        resource ? [code(describeResource(resource)), `: ${headline}`] : headline,
      ),
      rest.length > 0 && `and ${rest.length} more; -o json has them all`,
    ]),
  };
}

function togetherRow(together: readonly Finding[]): Row {
  const objects = groupBy(together, ({ resource }) => resource && resourceKey(resource));
  const [shown, rest] = examples(objects, MOST.together);
  return {
    label: 'also',
    text: `${count(objects.length, 'more object')}, with the same cause and fix:`,
    strong: true,
    blocks: list([
      ...shown.map((fields) => [
        code(`${fields[0].resource?.kind} ${fields[0].resource?.name}`),
        `: ${someOf([...new Set(fields.map(({ path }) => fieldName(path)))], 2)}`,
      ]),
      rest.length > 0 && `and ${rest.length} more; -o json has them all`,
    ]),
  };
}

/** The object and its fields. Of many, the first few and a count. */
export function differenceBlocks(app: ReportedApp, { findings, alike, together }: FindingGroup): Block[] {
  const [{ resource }] = findings;
  const fields = findings.flatMap((finding): readonly Field[] => finding.fields ?? [finding]);
  const [shown, rest] = examples(fields, together ? 1 : MOST.fields);
  return blocks(
    facts([resource !== null && { label: 'object', text: [code(describeResource(resource))] }]),
    // A finding of many fields has its source and its consequences, but its values are those of their whole parent.
    findings.map((finding) => finding.fields && fieldBlocks(app, { ...finding, path: [] })),
    shown.map((field) => fieldBlocks(app, field)),
    facts([
      rest.length > 0 && { label: 'and', text: `${count(rest.length, 'more field')}: ${namesOf(rest)}` },
      alike.length > 0 && alikeRow(alike),
      together && togetherRow(together),
    ]),
  );
}

export const writerRow = ({ writer }: Finding): Row | false =>
  writer.type !== 'none' && { label: 'writer', text: `${writerInFull(writer)}, ${writer.confidence}` };

/** The cause, the writer, and what shows them. */
export function causeBlocks({ findings }: FindingGroup): Block[] {
  const [{ cause, facts: evidence }] = findings;
  const ids = someOf(
    findings.map(({ id }) => id),
    2,
  );
  const [notes, moreNotes] = examples([...new Set(findings.flatMap((finding) => finding.notes))], MOST.notes);
  return blocks(
    facts([{ label: 'cause', text: [code(cause), ` (finding ${ids})`] }, writerRow(findings[0])]),
    details('Evidence', facts([evidence.length > 0 && { label: 'facts', blocks: evidenceBlocks(evidence) }])),
    facts([
      ...notes.map((text) => ({ label: 'note', text })),
      moreNotes.length > 0 && { label: 'and', text: `${count(moreNotes.length, 'more note')}; -o json has them all` },
    ]),
  );
}

/** All of a group but its headline. */
export const groupBlocks = (app: ReportedApp, group: FindingGroup): Block[] =>
  blocks(
    differenceBlocks(app, group),
    causeBlocks(group),
    fixesBlocks(app.editedEvidence ?? app.evidence, group.findings[0].fixes),
  );

export const groupSection = (app: ReportedApp, group: FindingGroup): Block =>
  titled(group.findings[0].headline, groupBlocks(app, group));

/** One finding by itself. */
export const findingSection = (app: ReportedApp, finding: PlannedFinding): Block =>
  groupSection(app, { findings: [finding], alike: [] });
