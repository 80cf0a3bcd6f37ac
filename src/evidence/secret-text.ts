// Which values outside a Secret look like credentials. These are guesses, made to spare names and references.

const STRONG =
  'pass(?:word|wd|phrase)|token|(?:api|access|private|license|encryption|signing)[_-]?key|client[_-]?secret';
const WEAK =
  'secret|secret[_-]?key(?:[_-]?base)?|credentials?|(?:^|[._-])(?:pass|pwd|dsn|salt)|authorization|webhook[_-]?url';

const STRONG_NAME = new RegExp(`(?:${STRONG})$`, 'i');
const WEAK_NAME = new RegExp(`(?:${WEAK})$`, 'i');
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

/** In each pattern, the first group leads up to the secret and the second is the secret. */
const ANYWHERE = [
  /(:\/\/[^\s/:@]{0,256}:)([^\s/]{1,2048})(?=@)/g,
  /(https?:\/\/)([\w.~%-]{16,2048})(?=[@:]\+{8}|@)/g,
  new RegExp(`((?:${STRONG})=(?!=)["']?)([^\\s"'&;,\`]+)`, 'gi'),
  /(\bBearer )([\w.~+/=-]{16,})/g,
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s*)([^-]+)/g,
  /()((?<![\w-])(?:eyJ[\w-]{8,}\.eyJ[\w-]+\.[\w-]+|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[abpr]-[\w-]{20,}))/g,
];
const MAY_HOLD_ONE = /@|=|Bearer |PRIVATE KEY|eyJ|gh[pousr]_|github_pat_|glpat-|xox[abpr]-/;

/** A line of YAML, JSON, INI or properties. */
const SETTING_LINE = /^([ \t]*(?:- |export )?["']?([\w.-]{1,200})["']?[ \t]*[:=][ \t]*)(.*)$/;
const INLINE_JSON = /("([\w.-]{1,200})": ?")([^"]+)/g;

type Mask = (secret: string) => string;

export function maskInText(text: string, mask: Mask): string {
  if (!MAY_HOLD_ONE.test(text)) return text;
  return ANYWHERE.reduce(
    (masked, pattern) => masked.replace(pattern, (_, lead: string, secret: string) => lead + mask(secret)),
    text,
  );
}

/** For a configuration file that is held in one string. */
export function maskInFile(text: string, mask: Mask): string {
  let [listedName, blockIndent] = ['', Infinity];
  const maskLine = (line: string): string => {
    const indent = line.search(/\S/);
    if (indent > blockIndent) return line.slice(0, indent) + mask(line.slice(indent));
    if (indent >= 0) blockIndent = Infinity;
    const [, lead, key = '', rest = ''] = SETTING_LINE.exec(line) ?? [];
    const [, quote = '', value = rest, end = ''] = /^(["'])(.*)(\1,?)$/.exec(rest.trimEnd()) ?? [];
    if (key === 'name') listedName = value;
    if (lead === undefined || !isSecretName(key === 'value' ? listedName : key, true)) {
      return line.replace(INLINE_JSON, (all, start: string, name: string, inner: string) =>
        isSecretName(name, true) ? start + mask(inner) : all,
      );
    }
    if (/^[|>][+-]?$/.test(value)) blockIndent = indent;
    return lead + quote + mask(value) + end;
  };
  return text.replace(/[^\r\n]+/g, maskLine);
}

/** kubectl's errors can quote the patch that it sent. */
export const maskQuotedSecretData = (message: string, mask: Mask): string =>
  /\bSecret\b|\bsecrets\b/.test(message)
    ? message.replace(
        /(\b(?:data|stringData)\\*"?: ?(?:\{|map\[))([^}\]]+)/g,
        (_, lead: string, data: string) => lead + mask(data),
      )
    : message;
