import { SYNC_OPTIONS } from '../../evidence/application.ts';
import { annotationOptions, lastAppliedOf } from '../../kube/resource.ts';
import type { JsonObject } from '../../util/json.ts';
import type { ComparisonConfig } from './config.ts';

export type Strategy = 'three-way' | 'two-way' | 'structured-merge' | 'server-side';
export type ApplyMode = 'client-side' | 'server-side' | 'replace';

export const SERVER_SIDE_APPLY = 'ServerSideApply=true';
export const FORCE = 'Force=true';
export const RESPECT_IGNORE_DIFFERENCES = 'RespectIgnoreDifferences=true';

interface Sides {
  readonly target: JsonObject | null;
  readonly live?: JsonObject | null;
}

/** Whether the app or the manifest's own annotation has the option. */
const hasSyncOption = (config: ComparisonConfig, target: JsonObject | null, option: string): boolean =>
  config.syncOptions.includes(option) || annotationOptions(target, SYNC_OPTIONS).includes(option);

/** Where Replace=true and Force=true are read, apart from the Application. */
const objectOptions = ({ behaviour }: ComparisonConfig, { target, live }: Sides): string[] =>
  (behaviour.optionsOnLive ? [target, live] : [target]).flatMap((side) => annotationOptions(side, SYNC_OPTIONS));

/** On an Application, Force is no option. */
const asksForForce = (config: ComparisonConfig, sides: Sides): boolean =>
  config.behaviour.forceOption && objectOptions(config, sides).includes(FORCE);

/** A server-side apply never deletes an object to get its way. */
export const isForced = (config: ComparisonConfig, sides: Sides): boolean =>
  asksForForce(config, sides) && applyModeOf(config, sides) !== 'server-side';

export const failsOnForce = (config: ComparisonConfig, sides: Sides): boolean =>
  config.behaviour.forceFailsServerSide && asksForForce(config, sides) && !isForced(config, sides);

export function usesServerSideDiff(config: ComparisonConfig): boolean {
  const { compareOptions, syncOptions, serverSideDiffByDefault, behaviour } = config;
  const isImplied = behaviour.appliesImplyDryRun && syncOptions.includes(SERVER_SIDE_APPLY);
  return (
    (serverSideDiffByDefault || isImplied || compareOptions.includes('ServerSideDiff=true')) &&
    !compareOptions.includes('ServerSideDiff=false')
  );
}

export function strategyOf(config: ComparisonConfig, target: JsonObject | null, live: JsonObject | null): Strategy {
  if (usesServerSideDiff(config)) return 'server-side';
  if (!config.behaviour.appliesImplyDryRun && hasSyncOption(config, target, SERVER_SIDE_APPLY))
    return 'structured-merge';
  return lastAppliedOf(live) ? 'three-way' : 'two-way';
}

export function applyModeOf(config: ComparisonConfig, sides: Sides): ApplyMode {
  const { target } = sides;
  if ([...config.syncOptions, ...objectOptions(config, sides)].includes('Replace=true')) return 'replace';
  const optsOut =
    config.behaviour.serverSideApplyOptOut && annotationOptions(target, SYNC_OPTIONS).includes('ServerSideApply=false');
  return hasSyncOption(config, target, SERVER_SIDE_APPLY) && !optsOut ? 'server-side' : 'client-side';
}
