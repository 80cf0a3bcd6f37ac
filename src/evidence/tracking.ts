import { annotationOf, type KubeObject, refOf } from '../object/resource.ts';
import { TRACKING_ID } from './application.ts';

/** The app that a tracking mark names, unless the mark was only copied from another object. */
export function trackerOf(live: KubeObject | null): string | undefined {
  const { group, kind, name } = live ? refOf(live) : { group: '', kind: '', name: '' };
  const [tracker, ...rest] = annotationOf(live, TRACKING_ID)?.split(':') ?? [];
  return rest[0] === `${group}/${kind}` && rest.join(':').endsWith(`/${name}`) ? tracker : undefined;
}
