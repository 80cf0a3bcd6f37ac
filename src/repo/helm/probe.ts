// Finds the values that control a field by group testing: many values change in one render, each to a mark of its own.
// A mark that shows up names its value at once. Where a render fails, or changes without a mark, the group is halved.
import { isList, isObject, type Json, type JsonObject } from '../../object/json.ts';
import { describePath, type FieldPath, valueAt, withValueAt } from '../../object/path.ts';
import { type KubeObject, refOf, sameResource } from '../../object/resource.ts';
import { RenderError } from '../stage.ts';
import { type Release, type Rendered, renderRelease } from './render.ts';
import { settablePath, type Value } from './values.ts';

/** For one field. With the renders before and after, a search that succeeds stays within twenty. */
const MOST_PROBES = 16;

export interface Marked extends Value {
  readonly mark: string;
  /** What the value is changed to. */
  readonly probe: Json;
}

export interface Prober {
  readonly release: Release;
  readonly values: JsonObject;
  readonly subject: Rendered;
  readonly baseline: readonly Rendered[];
  left: number;
}

export function proberFor(
  release: Release,
  values: JsonObject,
  baseline: readonly Rendered[],
  object: KubeObject,
): Prober {
  const subject = baseline.findLast((each) => sameResource(refOf(each.object), refOf(object))) ?? {
    object,
    template: '',
  };
  return { release, values, baseline, subject, left: MOST_PROBES };
}

/** A number stays a number that is also a valid port, and a string stays a valid name. */
export const markScalars = (values: readonly Value[]): Marked[] =>
  values.map((each, at) => {
    if (typeof each.value === 'boolean') return { ...each, mark: `wd${at}x`, probe: !each.value };
    const probe = typeof each.value === 'number' ? 41_000 + at : `wd${at}x`;
    return { ...each, mark: String(probe), probe };
  });

/** A map gains a key, and a list gains an item like its last, or like `item`. */
export const markCollections = (values: readonly Value[], item: Json | undefined): Marked[] =>
  values.map((each, at) => {
    const { value } = each;
    const mark = `wd${at}x`;
    const marked = (like: Json | undefined): Json => ({ ...(isObject(like) ? like : {}), [mark]: mark });
    if (!isList(value)) return { ...each, mark, probe: marked(value) };
    const like = value.at(-1) ?? item;
    return { ...each, mark, probe: [...value, typeof like === 'string' ? mark : marked(like)] };
  });

/** A changed value may rename the object. Its template and its position there still tell it. */
function counterpart({ subject, baseline }: Prober, rendered: readonly Rendered[]): KubeObject | undefined {
  const isAlike = ({ object, template }: Rendered): boolean =>
    template === subject.template && object.kind === subject.object.kind;
  const [before, now] = [baseline.filter(isAlike), rendered.filter(isAlike)];
  const named = now.find(({ object }) => sameResource(refOf(object), refOf(subject.object)));
  return (named ?? (now.length === before.length ? now[before.indexOf(subject)] : undefined))?.object;
}

function probeValues(values: JsonObject, group: readonly Marked[]): JsonObject {
  // Outer values first, so that the marks within them stay.
  const ordered = group.toSorted((a, b) => a.path.length - b.path.length);
  return ordered.reduce<JsonObject>((probe, { path, probe: value }) => {
    const list = settablePath(path);
    const whole = list.length < path.length && valueAt(probe, list) === undefined;
    return withValueAt(whole ? withValueAt(probe, list, valueAt(values, list)) : probe, path, value);
  }, {});
}

export interface Sighting {
  /** The object as the probe rendered it; undefined where it is gone. */
  readonly object: KubeObject | undefined;
  readonly rendered: readonly Rendered[];
}

/** Which values of a group show in a render: a list of them, `true` for an effect without a mark, or `false`. */
export type Reading = (sighting: Sighting, group: readonly Marked[]) => readonly Marked[] | boolean;

export interface Hit extends Sighting {
  readonly values: readonly Marked[];
}

/** Returns whether the group had any effect. `mustAct` saves the render that would only confirm that. */
export async function* search(
  prober: Prober,
  group: readonly Marked[],
  read: Reading,
  mustAct = false,
): AsyncGenerator<Hit, boolean> {
  if (group.length === 0 || prober.left <= 0) return false;
  if (!mustAct || group.length === 1) {
    prober.left--;
    try {
      const rendered = await renderRelease(prober.release, { values: probeValues(prober.values, group) });
      const sighting = { object: counterpart(prober, rendered), rendered };
      const reading = read(sighting, group);
      if (reading === false) return false;
      const values = reading !== true && reading.length ? reading : group.length === 1 ? group : undefined;
      if (values) {
        yield { ...sighting, values };
        // One mark may have hidden another, as a digest hides a tag.
        for (const value of values.length > 1 ? values : []) yield* search(prober, [value], read);
        yield* search(
          prober,
          group.filter((each) => !values.includes(each)),
          read,
        );
        return true;
      }
    } catch (error) {
      if (!(error instanceof RenderError)) throw error;
      const { message } = error;
      const rest = group.filter(
        ({ mark, path }) => !message.includes(mark) && !message.includes(`.Values.${describePath(path)}`),
      );
      if (rest.length < group.length || group.length === 1) {
        yield* search(prober, group.length === 1 ? [] : rest, read);
        return true;
      }
    }
  }
  const half = Math.ceil(group.length / 2);
  const firstActs = yield* search(prober, group.slice(0, half), read);
  yield* search(prober, group.slice(half), read, !firstActs);
  return true;
}

/** In a probe, an item may have lost the name that the path knows it by; its position then stands in. */
export function fieldIn(probed: Json | undefined, original: Json | undefined, path: FieldPath): Json | undefined {
  const [step, ...rest] = path;
  if (step === undefined) return probed;
  const was = valueAt(original, [step]);
  const byPosition =
    isList(probed) && isList(original) && was !== undefined ? probed[original.indexOf(was)] : undefined;
  const named = valueAt(probed, [step]);
  return fieldIn(named === undefined ? byPosition : named, was, rest);
}
