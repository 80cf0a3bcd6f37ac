// The flags to repeat in a suggested command, so that it reads the same server and the same apps. Never a credential.
import type { ExamineOptions } from './examine.ts';

const SOURCE = [
  'demo',
  'snapshot',
  'live',
  'desired',
  'webhooks',
  'server',
  'config',
  'argocdContext',
  'serverCrt',
  'insecure',
  'plaintext',
  'grpcWebRootPath',
  'core',
  'portForward',
  'portForwardNamespace',
  'kubeconfig',
  'kubeContext',
] as const;
const FILTER = ['project', 'selector', 'cluster', 'namespace', 'appNamespace'] as const;

const flagsOf = (options: ExamineOptions, names: readonly (keyof ExamineOptions)[]): string[] =>
  names.flatMap((name) => {
    const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    return [options[name] ?? []].flat().flatMap((value) => (value === true ? [flag] : [flag, String(value)]));
  });

export function sourceFlags(options: ExamineOptions): string[] {
  const server = options.server?.replace(/[^/]*@/, '');
  return [...flagsOf({ ...options, server }, SOURCE), ...(options.dryRun === false ? ['--no-dry-run'] : [])];
}

export const filterFlags = (options: ExamineOptions): string[] => flagsOf(options, FILTER);
