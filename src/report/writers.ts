import type { Writer } from '../findings/finding.ts';
import { series } from '../text/words.ts';

const UNNAMED: Record<Writer['type'], string> = {
  controller: 'a controller',
  webhook: 'a webhook',
  'admission-policy': 'an admission policy',
  'api-server': 'the API server',
  renderer: 'the renderer',
  person: 'a person',
  application: 'another Application',
  none: 'nobody',
};

const BEFORE_NAME: Partial<Record<Writer['type'], string>> = {
  webhook: 'webhook ',
  'admission-policy': 'admission policy ',
  application: 'Application ',
  person: 'a person using ',
};

/** "webhook mirror.example.com", "a webhook (a.example.com or b.example.com)". Not escaped. */
export function describeWriter({ type, name, candidates, user, product }: Writer): string {
  if (name === null) return candidates.length ? `${UNNAMED[type]} (${series(candidates, 'or')})` : UNNAMED[type];
  if (type === 'person' && user) return `${user} using ${name}`;
  return `${BEFORE_NAME[type] ?? ''}${name}${product && product !== name ? ` (${product})` : ''}`;
}
