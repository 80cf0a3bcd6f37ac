// A kube context's credentials. client-node is loaded only for those that a plugin or a provider must fetch.
import { spawn } from 'node:child_process';
import type { RequestOptions } from 'node:https';
import { resolve } from 'node:path';
import { dig, isObject, type JsonObject, listAt, textAt } from '../../object/json.ts';
import { errorCode } from '../../system/files.ts';
import { messageOf, UserError } from '../../text/errors.ts';
import { shortened } from '../../text/words.ts';
import { bytesAt, type ContextSettings } from './kubeconfig.ts';

export interface Credentials {
  readonly headers: Readonly<Record<string, string>>;
  readonly cert?: string | Buffer;
  readonly key?: string | Buffer;
}

/** Time enough to sign in through a browser. */
const PLUGIN_TIMEOUT_MS = 120_000;

async function askPlugin(
  { name, user, server }: ContextSettings,
  exec: JsonObject,
  signal: AbortSignal,
): Promise<RequestOptions> {
  const { ExecAuth } = await import('@kubernetes/client-node/dist/exec_auth.js');
  const program = textAt(exec, 'command') ?? '';
  const spec = { interactive: false, cluster: exec.provideClusterInfo ? { server } : undefined };
  const request = JSON.stringify({ apiVersion: exec.apiVersion, kind: 'ExecCredential', spec });
  const env = [...listAt(exec, 'env'), { name: 'KUBERNETES_EXEC_INFO', value: request }];
  const command = program.includes('/') ? resolve(user.folder, program) : program;
  // The library's own spawn has no deadline, and would keep whydrift from ending.
  const execFn = (file: string, args: string[] | null, options: object) =>
    spawn(file, args ?? [], { ...options, signal, timeout: PLUGIN_TIMEOUT_MS, stdio: ['ignore', 'pipe', 'pipe'] });
  const plugin = new ExecAuth();
  Object.assign(plugin, { execFn });
  const options: RequestOptions = {};
  await plugin.applyAuthentication({ name, exec: { ...exec, command, env } }, options).catch((error) => {
    // A syntax error quotes what the plugin printed, which may be a token.
    const unusable = error instanceof SyntaxError || error instanceof TypeError;
    const said = unusable ? 'it printed no credentials' : messageOf(error).trim().split('\n').at(-1);
    const reason = errorCode(error) === 'ENOENT' ? 'it is not installed' : said || 'it did not finish';
    throw new UserError(
      `The credential plugin ${program} of kube context ${name} failed: ${shortened(reason, 200).replace(/\.$/, '')}.`,
      'Run any kubectl command in that context to sign in.',
    );
  });
  return options;
}

async function askProvider({ name }: ContextSettings, authProvider: JsonObject): Promise<RequestOptions> {
  const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    { name, server: 'https://unused.invalid', skipTLSVerify: false },
    { name, authProvider },
  );
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options).catch(() => {
    throw new UserError(
      `The auth provider of kube context ${name} gave no token.`,
      'Run any kubectl command in that context to sign in.',
    );
  });
  return options;
}

function storedAuthorization({ user }: ContextSettings): string | undefined {
  const token = textAt(user.settings, 'token') || bytesAt(user, 'tokenFile')?.toString();
  const [username, password] = [textAt(user.settings, 'username'), textAt(user.settings, 'password')];
  if (token) return `Bearer ${token.trim()}`;
  return username && `Basic ${Buffer.from(`${username}:${password ?? ''}`).toString('base64')}`;
}

export async function credentialsOf(context: ContextSettings, signal: AbortSignal): Promise<Credentials> {
  const { user } = context;
  const [exec, provider] = [dig(user.settings, 'exec'), dig(user.settings, 'auth-provider')];
  const stored = storedAuthorization(context);
  let fetched: RequestOptions = {};
  if (!stored && isObject(exec)) fetched = await askPlugin(context, exec, signal);
  else if (!stored && isObject(provider)) fetched = await askProvider(context, provider);
  const authorization = stored || textAt(fetched.headers as JsonObject | undefined, 'Authorization');
  const impersonated = textAt(user.settings, 'as');
  return {
    headers: { ...(authorization && { authorization }), ...(impersonated && { 'impersonate-user': impersonated }) },
    cert: typeof fetched.cert === 'string' ? fetched.cert : bytesAt(user, 'client-certificate'),
    key: typeof fetched.key === 'string' ? fetched.key : bytesAt(user, 'client-key'),
  };
}
