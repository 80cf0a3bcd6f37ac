// Edits a template as the YAML that it nearly is. Its actions are swapped for comments and words, and back again.
import { applyEdits, type ManifestEdit } from '../../object/edit.ts';
import { entriesOf, fingerprint, isList, isObject, isScalar, type Json, textAt } from '../../object/json.ts';
import { childAt, type FieldPath, isItemStep, valueAt, withValueAt } from '../../object/path.ts';
import { type KubeObject, nameOf } from '../../object/resource.ts';
import { unlessBroken } from '../broken.ts';
import { type Document, documentsOf, lineOf } from '../yaml/documents.ts';
import { withDocument } from '../yaml/file.ts';
import type { Comments } from '../yaml/style.ts';

const ACTION = /\{\{(?:[^}]|\}(?!\}))*\}\}/g;
const STAND_IN = /wdaction(\d+)x/g;

export interface Template {
  readonly text: string;
  readonly documents: readonly Document[];
  /** The document that makes the object. */
  readonly index: number;
  readonly object: KubeObject;
  readonly restore: (masked: string) => string;
}

const isComputed = (value: Json | undefined): boolean => typeof value === 'string' && /wdaction\d+x/.test(value);

export function templateFor(text: string, object: KubeObject): Template | undefined {
  const actions: string[] = [];
  const masked = text
    .replace(ACTION, (action) => `wdaction${actions.push(action) - 1}x`)
    .replace(/^([ \t]*)((?:wdaction\d+x[ \t]*)+)(?=\r?$)/gm, '$1#wdline $2');
  const restore = (each: string): string =>
    each.replaceAll('#wdline ', '').replace(STAND_IN, (_, at) => actions[Number(at)] ?? '');
  const documents = unlessBroken(() => documentsOf(masked, 'The template'), []);
  const names = documents.map(({ value }) =>
    textAt(value, 'kind') === object.kind || isComputed(textAt(value, 'kind'))
      ? (textAt(value, 'metadata', 'name') ?? 'wdaction0x')
      : '',
  );
  const fitting = names.flatMap((name, at) => (isComputed(name) ? [at] : []));
  const index = names.includes(nameOf(object))
    ? names.indexOf(nameOf(object))
    : fitting.length === 1
      ? fitting[0]
      : undefined;
  return index === undefined ? undefined : { text, documents, index, object, restore };
}

/** An item whose name is computed is known by its position, where the template has as many items as the object. */
function pathIn({ documents, index, object }: Template, path: FieldPath): FieldPath {
  let [written, rendered]: (Json | undefined)[] = [documents[index]?.value, object];
  return path.map((step) => {
    const [list, item] = [rendered, childAt(rendered, step)];
    const isLost = isItemStep(step) && childAt(written, step) === undefined && isList(written) && isList(list);
    const own = isLost && item !== undefined && isList(list) ? { index: list.indexOf(item) } : step;
    [written, rendered] = [childAt(written, own), item];
    return own;
  });
}

export function fieldInTemplate(
  template: Template,
  path: FieldPath,
): { line: number; isWritten: boolean; isLiteral: boolean } {
  const { documents, index, restore } = template;
  const own = pathIn(template, path);
  const value = valueAt(documents[index]?.value, own);
  const above = documents
    .map(({ text }) => text)
    .join('')
    .split('\n')
    .slice(0, lineOf(documents, index, own) - 1);
  const line = above.length ? restore(above.join('\n')).split('\n').length + 1 : 1;
  return { line, isWritten: value !== undefined, isLiteral: isScalar(value) && value !== null && !isComputed(value) };
}

/** A new key after the last one may land within a condition, so each place after a plain value is tried too. */
function withKeyPlaced(before: Json, after: Json, path: FieldPath): Json[] {
  const depth = path.findIndex((_, at) => valueAt(before, path.slice(0, at + 1)) === undefined);
  const [parent, key] = [path.slice(0, depth), path[depth]];
  const map = valueAt(after, parent);
  if (typeof key !== 'string' || !isObject(map)) return [after];
  const others = entriesOf(map).filter(([each]) => each !== key);
  const places = others.flatMap(([, value], at) => (isScalar(value) && value !== null ? [at + 1] : []));
  const placed = places.map((at) =>
    withValueAt(after, parent, Object.fromEntries(others.toSpliced(at, 0, [key, map[key] ?? null]))),
  );
  return [after, ...placed.slice(0, 2)];
}

/** The template's text with the edit made, in each way that is worth a render. */
export function editedTemplates(template: Template, edit: ManifestEdit, comments?: Comments): string[] {
  const { documents, index, restore } = template;
  const before = documents[index]?.value ?? null;
  const path = pathIn(template, edit.path);
  // A literal in place of an action would cut the field off from its value.
  if (edit.op === 'set' && isComputed(fingerprint(valueAt(before, path)))) return [];
  const after = applyEdits(before as KubeObject, [{ ...edit, path }]);
  const texts = (after === null ? [undefined] : withKeyPlaced(before, after, path)).flatMap((value) =>
    unlessBroken(() => [restore(withDocument(documents, index, value, 'The template', comments))], []),
  );
  return [...new Set(texts)].filter((text) => text !== template.text);
}

/** Puts the lines that `without` lacks under a condition. */
export function guarded(text: string, without: string, condition: string): string | undefined {
  const [lines = [], rest = []] = [text, without].map((each) => each.split(/(?<=\n)/));
  const start = lines.findIndex((line, at) => line !== rest[at]);
  const end = start + lines.length - rest.length;
  const [, margin, newline] = /^( *).*?(\r?\n)$/s.exec(lines[start] ?? '') ?? [];
  if (!newline || end <= start || lines.toSpliced(start, end - start).join('') !== without) return undefined;
  return lines
    .toSpliced(end, 0, `${margin}{{- end }}${newline}`)
    .toSpliced(start, 0, `${margin}{{- if ${condition} }}${newline}`)
    .join('');
}
