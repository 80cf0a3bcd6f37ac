import { ignoreFields } from '../fixes/ignore.ts';
import { changeWriter, declareLive } from '../fixes/propose.ts';
import { ignoreAggregatedRoles } from '../fixes/settings.ts';
import type { Cause } from './cause.ts';
import { describeChange } from './shared/wording.ts';

export const controllerAddition: Cause = {
  id: 'controller-addition',

  inField(inquiry) {
    const { stage, writer } = inquiry.attribution;
    if (stage !== 'other-writer' || inquiry.git !== undefined) return undefined;
    return {
      writer,
      ...describeChange(writer, inquiry, ['sets', 'adds', 'removes']),
      notes: ['Argo CD compares this list whole, so an item that git lacks counts as a difference.'],
    };
  },

  propose(subject) {
    const declared = declareLive(subject, 'The list in git is then the list that the controller wants.');
    const isGenerated = declared.every(({ drawback }) => drawback);
    return [
      ...declared,
      ...ignoreFields(subject, isGenerated ? 'it is generated, so git cannot hold it' : undefined),
      ...ignoreAggregatedRoles(subject),
      ...changeWriter(subject),
    ];
  },
};
