// Where a template serves other apps too, it gains a value that only this one sets, and not the change itself.
import { posix } from 'node:path';
import type { ManifestEdit } from '../../kube/edit.ts';
import { fieldName, valueAt } from '../../kube/path.ts';
import { nameOf } from '../../kube/resource.ts';
import { isList, isScalar, textAt } from '../../util/json.ts';
import { stringifyJson } from '../../util/json-text.ts';
import { withText } from '../draft.ts';
import { isNamed } from '../go-template.ts';
import type { Place } from '../places.ts';
import type { Candidate, Task } from '../source.ts';
import { assign } from './assign.ts';
import { entryReading, withProbes } from './entries.ts';
import type { Prober } from './probe.ts';
import { releaseOf } from './render.ts';
import { fieldInTemplate, type Template } from './template.ts';
import { editedTemplates, guarded } from './template-edits.ts';

const SLOT = 'wdslot';

/** The template, reading the edit's value from `reference` where that is set. */
export function reading(
  template: Template,
  edit: Exclude<ManifestEdit, { op: 'remove' }>,
  reference: string,
): string[] {
  const { path, value } = edit;
  const current = valueAt(template.object, path);
  const isCollection = edit.op === 'insert' || !isScalar(value);
  if (edit.op === 'set' && current !== undefined) {
    if (isCollection || !fieldInTemplate(template, path).isLiteral) return [];
    const action = `{{ ${reference} | default ${stringifyJson(current)}${typeof value === 'string' ? ' | quote' : ''} }}`;
    return editedTemplates(template, { ...edit, value: SLOT }).map((text) =>
      text.replace(/["']?wdslot["']?/, () => action),
    );
  }
  const slot = edit.op === 'insert' || !isCollection ? SLOT : isList(value) ? [SLOT] : { [SLOT]: SLOT };
  return editedTemplates(template, { ...edit, value: slot }).flatMap((text) => {
    if (/, wdslot\]/.test(text))
      return text.replace(', wdslot', () => `{{ range ${reference} }}, {{ toJson . }}{{ end }}`);
    const filled = isCollection
      ? text.replace(
          /^( *)(- |wdslot: )wdslot/m,
          (_, margin: string) => `${margin}{{- toYaml ${reference} | nindent ${margin.length} }}`,
        )
      : text.replace(SLOT, () => `{{ ${reference}${typeof value === 'string' ? ' | quote' : ''} }}`);
    return guarded(filled, template.text, reference) ?? [];
  });
}

/** `variable` stands for the object's entry in a loop. Without one, the value is at the top of the chart's values. */
export async function* byNewValue(
  prober: Prober,
  task: Task,
  template: Template,
  place: Place,
  variable: string | undefined,
): AsyncIterable<Candidate> {
  const { release, values, subject } = prober;
  const [edit] = task.edits;
  const { comments } = task;
  const inTemplate = (text: string) => withText(release.draft, place, text);
  // Among several of its kind, a value at the top must say which object it is for.
  const isOneOfMany = variable === undefined && task.objects.filter(({ kind }) => kind === task.object.kind).length > 1;
  const words = [...(isOneOfMany ? [posix.parse(place.file).name] : []), fieldName(edit.path).replace(/.*\//, '')];
  const key = words.join('-').replace(/\W+(\w?)/g, (_, letter: string) => letter.toUpperCase());
  if (edit.op !== 'remove' && /^[A-Za-z]/.test(key)) {
    const value = edit.op === 'insert' ? [edit.value] : edit.value;
    for (const text of reading(template, edit, `${variable ?? '$.Values'}.${key}`).slice(0, 2)) {
      const draft = inTemplate(text);
      const edited = withProbes({ ...prober, release: await releaseOf(draft, release.site) });
      const entry =
        variable === undefined ? (key in values ? undefined : []) : await entryReading(edited, [key], edit.path, value);
      if (entry) yield* assign(release, values, [{ path: [...entry, key], value }], { draft, comments });
    }
  }
  // A loop over plain names has no entry to hold a value.
  const written = textAt(template.documents[template.index]?.value, 'metadata', 'name');
  const condition = variable !== undefined && written && isNamed(template.restore(written), nameOf(subject.object));
  for (const text of condition ? editedTemplates(template, edit, comments) : []) {
    const narrowed =
      edit.op === 'remove'
        ? guarded(template.text, text, `not (${condition})`)
        : guarded(text, template.text, `${condition}`);
    if (narrowed) yield { draft: inTemplate(narrowed), sideEffects: 'none' };
  }
}
