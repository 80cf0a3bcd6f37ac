// The flags to repeat in a suggested command, so that it reads the same server and the same apps. Never a credential.
import { flagsOf, ROUTE_FLAGS } from '../../sources/options.ts';
import type { ExamineOptions } from './examine.ts';

const SOURCE = [
  'demo',
  'snapshot',
  'live',
  'desired',
  'webhooks',
  'config',
  'argocdContext',
  'core',
  'kubeconfig',
  ...ROUTE_FLAGS,
] as const;
const FILTER = ['project', 'selector', 'cluster', 'namespace', 'appNamespace'] as const;

export function sourceFlags(options: ExamineOptions): string[] {
  const server = options.server?.replace(/[^/]*@/, '');
  return [...flagsOf({ ...options, server }, SOURCE), ...(options.dryRun === false ? ['--no-dry-run'] : [])];
}

export const filterFlags = (options: ExamineOptions): string[] => flagsOf(options, FILTER);
