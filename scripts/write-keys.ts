// Writes docs/keys.md from the table of keys.
import { writeFileSync } from 'node:fs';
import { keysPage } from './support/keys-page.ts';

writeFileSync(new URL('../docs/keys.md', import.meta.url), keysPage());
