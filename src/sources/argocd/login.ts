// Which Argo CD to ask, and as whom: flags first, then ARGOCD_OPTS, then the environment, then the CLI's config file.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../util/errors.ts';
import { readBytes, readText } from '../../util/files.ts';
import { dig, isObject, type Json, listAt, textAt } from '../../util/json.ts';
import { series } from '../../util/words.ts';
import { parseYaml } from '../../util/yaml.ts';
import type { TlsSettings } from '../http/route.ts';
import type { ArgoOptions } from '../options.ts';

export interface Login {
  /** host[:port], as `argocd login` takes it. Absent where nothing names a server. */
  readonly server?: string;
  /** The CLI's context for that server, if it has one. */
  readonly context?: string;
  /** Whether argocd uses that context unasked. */
  readonly isCurrent: boolean;
  readonly core: boolean;
  readonly plaintext: boolean;
  readonly rootPath: string;
  readonly tls: TlsSettings;
  readonly headers: Readonly<Record<string, string>>;
  readonly token?: string;
  /** The current context, where its token is held back because it is for another server. */
  readonly otherContext?: string;
  /** Where the token is kept, if it is the config file's. */
  readonly stored?: { readonly file: string; readonly context: string; readonly canRenew: boolean };
}

/** The server's name in a context that `argocd login --port-forward` made. */
export const FORWARDED = 'port-forward';

function usualFile(env: NodeJS.ProcessEnv): string {
  const home = env.HOME || homedir();
  const older = join(home, '.argocd');
  const newer = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'argocd');
  return join(env.ARGOCD_CONFIG_DIR || (existsSync(older) ? older : newer), 'config');
}

function readConfig(file: string, isNamed: boolean): Json {
  const config = isNamed || existsSync(file) ? parseYaml(readText(file), `The argocd config ${file}`) : null;
  if (config === null || isObject(config)) return config;
  throw new UserError(`${file} is not a config file of the argocd CLI.`, 'Run "argocd login" to make one.');
}

const entry = (config: Json, list: string, key: string, value: string | undefined): Json | undefined =>
  listAt(config, list).find((each) => value !== undefined && textAt(each, key) === value);

const bareAddress = (server = ''): string =>
  server
    .toLowerCase()
    .replace(/^https?:\/\/|\/+$/g, '')
    .replace(/:443$/, '')
    .replace(/^(127\.0\.0\.1|\[::1\])(?=:|$)/, 'localhost');

/** argocd would send the current context's token to any --server. Here a token goes only to its own server. */
function chooseContext(config: Json, options: ArgoOptions, server: string | undefined): Json | undefined {
  const [named, current] = [options.argocdContext, textAt(config, 'current-context')];
  const context = entry(config, 'contexts', 'name', named ?? current);
  if (!context && (named || (current && !server && !options.core))) {
    const names = listAt(config, 'contexts').flatMap((each) => textAt(each, 'name') ?? []);
    const how = named ? '' : ' with --argocd-context, or pass --core';
    throw new UserError(
      `The argocd config has no context named ${named || `${current}, which is its current-context`}.`,
      names.length > 0 ? `Choose ${series(names, 'or')}${how}.` : 'Run "argocd login" first.',
    );
  }
  if (named || !server) return context;
  const addressOf = (each: Json | undefined): string => bareAddress(textAt(each, 'server'));
  // A login to localhost was made through "kubectl port-forward", so it serves a port-forward of our own too.
  if (server === FORWARDED && /^localhost(:|$)/.test(addressOf(context))) return context;
  return [context, ...listAt(config, 'contexts')].find((each) => addressOf(each) === bareAddress(server));
}

function parseHeaders(given: readonly string[]): Record<string, string> {
  // As in argocd, one flag may hold several headers with commas between.
  const pairs = given
    .flatMap((each) => each.split(/,\s*(?=[\w-]+:(?!\/\/))/))
    .map((header) => {
      const [, name, value] = /^\s*([\w!#$%&'*+.^`|~-]+)\s*:([\t -~]*)$/.exec(header) ?? [];
      if (name && value !== undefined) return [name.toLowerCase(), value.trim()];
      throw new UserError('A --header is not of the form "Name: value".');
    });
  return Object.fromEntries(pairs);
}

function checkedToken(token: string | undefined): string | undefined {
  const trimmed = token?.trim();
  if (!trimmed || /^[!-~]+$/.test(trimmed)) return trimmed || undefined;
  throw new UserError('The Argo CD token holds a space or a line break.', 'Check how it was pasted.');
}

/** `options` already holds what ARGOCD_OPTS says. */
export function readLogin(options: ArgoOptions, env: NodeJS.ProcessEnv): Login {
  if (!options.clientCrt !== !options.clientCrtKey) {
    throw new UserError('--client-crt and --client-crt-key go together.', 'Pass both.');
  }
  const file = options.config ?? usualFile(env);
  const config = readConfig(file, options.config !== undefined);
  // As in argocd, a namespace to forward to is enough to ask for a port-forward.
  const isForwarded = options.portForward || Boolean(options.portForwardNamespace);
  const named = isForwarded ? FORWARDED : options.server || env.ARGOCD_SERVER || undefined;
  const context = chooseContext(config, options, named);
  const server = entry(config, 'servers', 'server', textAt(context, 'server'));
  const user = entry(config, 'users', 'name', textAt(context, 'user'));
  const pem = (flag: string | undefined, key: string): Buffer | undefined => {
    const data = textAt(server, key);
    return flag ? readBytes(flag) : data ? Buffer.from(data, 'base64') : undefined;
  };
  const givenToken = options.authToken || env.ARGOCD_AUTH_TOKEN;
  const canRenew = Boolean(textAt(user, 'refresh-token'));
  return {
    server: (named ?? textAt(context, 'server'))?.replace(/^https?:\/\/|\/+$/g, ''),
    context: textAt(context, 'name'),
    isCurrent: context !== undefined && textAt(context, 'name') === textAt(config, 'current-context'),
    core: options.core || dig(server, 'core') === true,
    plaintext: options.plaintext || named?.startsWith('http://') || dig(server, 'plain-text') === true,
    rootPath: (options.grpcWebRootPath ?? textAt(server, 'grpc-web-root-path') ?? '').replace(/^\/+|\/+$/g, ''),
    tls: {
      ca: pem(options.serverCrt, 'certificate-authority-data'),
      cert: pem(options.clientCrt, 'client-certificate-data'),
      key: pem(options.clientCrtKey, 'client-certificate-key-data'),
      insecure: options.insecure || isForwarded || dig(server, 'insecure') === true,
      addsToSystem: true,
    },
    headers: parseHeaders(options.header ?? []),
    token: checkedToken(givenToken || textAt(user, 'auth-token')),
    otherContext: context ? undefined : textAt(config, 'current-context') || undefined,
    stored: givenToken || !user ? undefined : { file, context: textAt(context, 'name') ?? '', canRenew },
  };
}
