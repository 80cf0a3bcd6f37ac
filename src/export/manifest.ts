// The change to the rendered manifests, for a person to carry over where there is no checkout.
import { changeLines, yamlComment } from '../report/change.ts';
import { diffText, editDiff } from '../report/edits.ts';
import { commentLines, withInstructions } from './cautions.ts';
import { appNameOf, type Choice } from './choose.ts';

export const manifestChanges = (choices: readonly Choice[]): string =>
  choices
    .map(({ plan, fix }) =>
      withInstructions(
        [{ plan, fix }],
        [
          yamlComment(`${appNameOf(plan)}: ${fix.title}`),
          ...commentLines(fix.reason),
          ...diffText(editDiff(plan.evidence, fix.edits ?? []))
            .split('\n')
            .slice(0, -1),
          ...changeLines(fix),
        ],
      ),
    )
    .join('\n');
