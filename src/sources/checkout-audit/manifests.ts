// The manifests in one file, each able to say on which line a field stands.
import { join } from 'node:path';
import type { Location, Problem } from '../../audit/result.ts';
import { isList } from '../../object/json.ts';
import { flattenList } from '../../object/manifests.ts';
import type { FieldPath } from '../../object/path.ts';
import { isKubeObject, type KubeObject } from '../../object/resource.ts';
import { YamlError } from '../../object/yaml.ts';
import { documentsOf, lineOf } from '../../repo/yaml/documents.ts';
import { decodeText, readBytes } from '../../system/files.ts';
import { describeError } from '../../text/errors.ts';
import type { CheckoutFile } from './files.ts';

export interface Manifest {
  readonly object: KubeObject;
  /** Of the field, or else of its nearest parent. */
  readonly locate: (field: FieldPath) => Location;
}

const looksLikeManifest = (text: string): boolean => /\bapiVersion["']?\s*:/.test(text) && /\bkind["']?\s*:/.test(text);

/** An action where a line or a value starts. An ApplicationSet has its own inside quotes or text. */
const BARE_ACTION = /^[ \t]*(?:- +)?(?:[\w./"-]+: +)?(?:\{\{|\{%|<%|%\{)/;

function isTemplate(text: string, failedLine?: number): boolean {
  const lines = text.split('\n');
  const isSet = /^kind: *["']?ApplicationSet/m.test(text);
  // An ApplicationSet's templatePatch is full of actions, so only those at the fault count.
  const suspects = isSet ? lines.slice(Math.max(0, (failedLine ?? 0) - 2), failedLine ?? 0) : lines;
  return suspects.some((line) => BARE_ACTION.test(line));
}

function inDocument(text: string, file: string, linesAbove: number): (Manifest | Problem)[] {
  if (!looksLikeManifest(text)) return [];
  try {
    const documents = documentsOf(text, file);
    const value = documents[0]?.value ?? null;
    const objects = flattenList(value);
    return objects.flatMap((object, index) => {
      if (!isKubeObject(object) || (typeof object.metadata.name !== 'string' && isTemplate(text))) return [];
      const place: FieldPath = object === value ? [] : [...(isList(value) ? [] : ['items']), { index }];
      const locate = (field: FieldPath): Location => ({
        file,
        line: linesAbove + lineOf(documents, 0, [...place, ...field]),
      });
      return { object, locate };
    });
  } catch (error) {
    const said = describeError(error);
    const line = error instanceof YamlError ? error.line : Number(/\(line (\d+)\)/.exec(said)?.[1] ?? 1);
    if (isTemplate(text, line)) return [];
    const message = error instanceof YamlError ? `It is not valid YAML: ${error.reason}.` : said;
    return [{ message, location: { file, line: linesAbove + Math.min(line ?? 1, text.trimEnd().split('\n').length) } }];
  }
}

/** Each document is read by itself, so that a broken one costs only itself. */
export function manifestsIn(root: string, { file, inChartTemplates }: CheckoutFile): (Manifest | Problem)[] {
  let bytes: Buffer | undefined;
  let text: string;
  try {
    bytes = readBytes(join(root, file));
    text = decodeText(bytes, file);
  } catch (error) {
    const mayBeManifest = bytes ? looksLikeManifest(bytes.toString('latin1')) : !file.endsWith('.json');
    return mayBeManifest ? [{ message: describeError(error), location: { file, line: 1 } }] : [];
  }
  if (inChartTemplates && text.includes('{{')) return [];
  let linesAbove = 0;
  return text.split(/(?<=\n)(?=---(?:\s|$))/).flatMap((document) => {
    const found = inDocument(document, file, linesAbove);
    linesAbove += document.split('\n').length - 1;
    return found;
  });
}
