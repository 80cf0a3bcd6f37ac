import { writeFileSync } from 'node:fs';
import { buildProgram } from '../src/cli/program.ts';
import { commandsPage } from './commands-page.ts';

writeFileSync(new URL('../docs/commands.md', import.meta.url), commandsPage(buildProgram()));
