// Which names outside a Secret suggest a credential. These are guesses, made to spare names and references.

export const STRONG = [
  'pass(?:word|wd|phrase)|requirepass|token',
  '(?:api|access|account|private|license|encryption|signing)[_-]?key',
  '(?:api|app|client|cookie|hmac|jwt|session|shared|signing)[_-]?secret',
].join('|');
const WEAK = [
  'secret|secret[_-]?key(?:[_-]?base)?|credentials?|authorization|webhook[_-]?url|key-data',
  '(?:^|[._-]|pg|db)(?:pass|pwd|dsn|salt)|(?:basic|redis|master)[_-]?auth',
  'passwords|api[_-]?keys|(?:api|auth|access)[_-]?tokens|^tokens',
].join('|');
/** What may follow without changing what the value is: DB_PASSWORD_PROD, but not DB_PASSWORD_FILE. */
const WHICH_ONE =
  '(?:[._-](?:v?\\d+|prod(?:uction)?|stag(?:e|ing)|dev|test|db|old|new|previous|value|hash|b(?:ase)?64))*';

const STRONG_NAME = new RegExp(`(?:${STRONG})${WHICH_ONE}$`, 'i');
const WEAK_NAME = new RegExp(`(?:${WEAK})${WHICH_ONE}$`, 'i');
const NAMES_SOMETHING = /^checksum|existing|pull[_-]?secret|tls[_-]?secret/i;

function classify(name: string): 'always' | 'in a setting' | 'never' {
  if (NAMES_SOMETHING.test(name)) return 'never';
  if (STRONG_NAME.test(name)) return 'always';
  return WEAK_NAME.test(name) || /[A-Z]_KEY$/.test(name) ? 'in a setting' : 'never';
}

/** A fleet repeats a few hundred names a million times. */
const classes = new Map<string, ReturnType<typeof classify>>();
const MOST_REMEMBERED = 5000;

/** In a setting, such as an env variable or a Helm value, `secret` is likely one. In a spec it names a Secret. */
export function isSecretName(name: string, inSetting: boolean): boolean {
  let known = classes.get(name);
  if (!known) {
    if (classes.size === MOST_REMEMBERED) classes.clear();
    known = classify(name);
    classes.set(name, known);
  }
  return known === 'always' || (inSetting && known === 'in a setting');
}

/** A switch, a stand-in, a path, or a reference that something else resolves. */
const HARMLESS =
  /^(?:|true|false|null|none|change-?me|placeholder|replace-?me|todo|dummy|\$\([\w.-]+\)|\$\{[^}]*\}|\{\{.*\}\}|<[^>]+>|(?:vault:|ref\+\w+:|\/(?:etc|var|run|mnt|opt|secrets?)\/)\S*|[|>][+-]?|\[\]|\{\})$/i;

export const isHarmless = (value: string): boolean => HARMLESS.test(value);

/** Whether each value directly below this key of a setting is a secret, whatever its own name. */
export const holdsSecrets = (name: string): boolean => name === 'stringData' || name === 'secrets';
export const namesItsHolder = (name: string): boolean =>
  /^(?:.*[nN]ame|namespace|type|kind|.*[pP]ath|existing.*)$/.test(name);
