// Masks secrets as they become evidence. Within one app, equal values get equal masks and different values
// different ones, so that a difference in a secret is still found.

import { mapFields, mapItems } from '../kube/rewrite.ts';
import { isList, isObject, type Json, type JsonObject, textAt } from '../util/json.ts';
import { stringifyJson, tryParseJson } from '../util/json-text.ts';
import type { Application } from './application.ts';
import { isMasked } from './mask.ts';
import { withoutDumps } from './secret-dumps.ts';
import { holdsSecrets, isHarmless, isSecretName, namesItsHolder } from './secret-names.ts';
import { maskInFile, maskInText } from './secret-text.ts';

export interface Redactor {
  /** Takes any plain data: an object, a part of one, or a list of them. What holds no secret is not copied. */
  redact<Value>(value: Value): Value;
  /** For a server's or a program's words, which may quote a secret. */
  message(text: string): string;
  /** Undoes `redact`, for a dry run. A Secret's values, and what Argo CD masked, stay masked. */
  restore<Value extends Json>(value: Value): Value;
}

const PLUSES = '+'.repeat(8);
const NUMBERED_MASK = /\+{8}(\d+)\+/g;
/** Below these keys, names are the user's own and values are settings. */
const SETTINGS = new Set(['helm', 'plugin', 'values', 'valuesObject', 'data', 'env', 'patch']);
/** These hold paths to values, which must work as they are written. */
const PATHS_ONLY = new Set(['fieldsV1', 'jsonPointers', 'jqPathExpressions']);
/** Shorter values would be found in innocent words. */
const SHORTEST_QUOTED = 6;

/** Changes the JSON inside a string, such as last-applied. Undefined where the string holds none. */
function mapEmbedded(text: string, change: (value: Json) => Json): string | undefined {
  const embedded = text.startsWith('{"') ? tryParseJson(text) : undefined;
  if (embedded === undefined) return undefined;
  const changed = change(embedded);
  return changed === embedded ? text : stringifyJson(changed) + (text.endsWith('\n') ? '\n' : '');
}

export function createRedactor(firstNumber = 1): Redactor {
  const numbers = new Map<string, number>();
  const originals: string[] = [];
  const secretKeys = new Map<string, { longest: number; masks: Map<string, string> }>();

  function mask(secret: string): string {
    if (isHarmless(secret) || isMasked(secret)) return secret;
    if (!numbers.has(secret)) numbers.set(secret, firstNumber + originals.push(secret) - 1);
    return `${PLUSES}${numbers.get(secret)}+`;
  }

  /** As Argo CD does it: valid base64, four signs longer for each further value of a key. */
  function maskSecretValue(value: Json, key: string, isPlain: boolean): Json {
    if (value === null || value === '') return value;
    const seen = secretKeys.get(key) ?? { longest: PLUSES.length - 4, masks: new Map<string, string>() };
    secretKeys.set(key, seen);
    const text = typeof value === 'string' ? value : stringifyJson(value);
    const encoded = isPlain ? Buffer.from(text).toString('base64') : text.replace(/\s/g, '');
    const masked = /^\+{8,}$/.test(text) ? text : (seen.masks.get(encoded) ?? '+'.repeat(seen.longest + 4));
    seen.masks.set(encoded, masked);
    seen.longest = Math.max(seen.longest, masked.length);
    return masked;
  }

  /** The API server folds stringData into data, and only there can the two be compared once masked. */
  function maskSecret({ stringData, ...secret }: JsonObject): JsonObject {
    const masked = (values: Json | undefined, isPlain: boolean): JsonObject =>
      isObject(values) ? mapFields(values, (value, key) => maskSecretValue(value, key, isPlain)) : {};
    // A misspelt `stringData` holds secrets as well.
    const stray = (value: Json, key: string): Json =>
      isObject(value) ? mapFields(value, stray) : maskSecretValue(value, key, true);
    const rest = mapFields(secret, (value, key) => {
      if (key === 'data') return value;
      return key !== 'metadata' && isObject(value) ? stray(value, key) : walk(value, key, false);
    });
    return secret.data || stringData
      ? { ...rest, data: { ...masked(secret.data, false), ...masked(stringData, true) } }
      : rest;
  }

  function message(text: string): string {
    const short = withoutDumps(text);
    const quoted = originals.filter((secret) => secret.length >= SHORTEST_QUOTED && short.includes(secret));
    return maskInText(
      quoted.reduce((rest, secret) => rest.replaceAll(secret, mask(secret)), short),
      mask,
    );
  }

  function walkText(text: string, name: string, inSetting: boolean): string {
    if (isSecretName(name, inSetting)) return mask(text);
    if (name === 'message') return message(text);
    if (inSetting) return maskInText(/[\n:=<]/.test(text) ? maskInFile(text, mask) : text, mask);
    const embedded = mapEmbedded(text, (value) => walk(value, '', false));
    // Other JSON must keep its layout, so it is masked as a file is.
    return embedded ?? maskInText(/^[[{]\s*[{"]/.test(text) ? maskInFile(text, mask) : text, mask);
  }

  function walk(value: Json, name: string, inSetting: boolean): Json {
    if (typeof value === 'string') return walkText(value, name, inSetting);
    if (typeof value === 'number' && inSetting && /password$/i.test(name)) return mask(String(value));
    if (typeof value !== 'object' || value === null || PATHS_ONLY.has(name)) return value;
    if (isList(value)) {
      if (inSetting && isSecretName(name, true)) return mapItems(value, (item) => walk(item, name, true));
      // An argument may be the value of the flag before it.
      const nameAt = (index: number): string => textAt(value[index - 1])?.match(/^--[\w.-]+$/)?.[0] ?? '';
      return mapItems(value, (item, index) =>
        walk(item, textAt(item)?.startsWith('-') ? '' : nameAt(index), inSetting),
      );
    }
    if (value.kind === 'Secret' && (value.data || value.stringData || (value.apiVersion && value.metadata)))
      return maskSecret(value);
    if (inSetting && holdsSecrets(name)) {
      return mapFields(value, (child, key) => walk(child, namesItsHolder(key) ? key : 'secret', true));
    }
    const pairName = typeof value.name === 'string' ? value.name : undefined;
    return mapFields(value, (child, key) =>
      pairName !== undefined && (key === 'value' || key === 'string')
        ? walk(child, pairName, true)
        : walk(child, key, inSetting || (SETTINGS.has(key) && !isList(child))),
    );
  }

  function restore(value: Json): Json {
    if (isList(value)) return mapItems(value, restore);
    if (isObject(value)) return mapFields(value, restore);
    if (typeof value !== 'string' || !isMasked(value)) return value;
    return value.replace(NUMBERED_MASK, (masked, number: string) => originals[Number(number) - firstNumber] ?? masked);
  }

  return {
    redact: <Value>(value: Value) => walk(value as Json, '', false) as Value,
    message,
    restore: <Value extends Json>(value: Value) => restore(value) as Value,
  };
}

const redactors = new WeakMap<Application, Redactor>();

/** Has `redactorOf` find the redactor that masked this app's evidence, for as long as that evidence is kept. */
export const keepRedactor = (application: Application, redactor: Redactor): void =>
  void redactors.set(application, redactor);

/** For what joins an app's evidence later. A snapshot's masks cannot be matched, so new ones are numbered apart. */
export function redactorOf(application: Application): Redactor {
  const redactor = redactors.get(application) ?? createRedactor(1001);
  keepRedactor(application, redactor);
  return redactor;
}
