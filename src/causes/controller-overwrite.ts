import { subject as asSubject } from '../findings/attribution.ts';
import { auditedWriter } from '../findings/other-writer.ts';
import { productNamed } from '../findings/products.ts';
import { ignoreFields } from '../fixes/ignore.ts';
import { amended, changeWriter, declareLive, leaveToWriter, syncNow } from '../fixes/propose.ts';
import type { Cause } from './cause.ts';
import { deletionOf, nameObject } from './shared/objects.ts';
import { describeChange, inRow } from './shared/wording.ts';

export const controllerOverwrite: Cause = {
  id: 'controller-overwrite',

  inField(inquiry) {
    const { stage, writer } = inquiry.attribution;
    return stage === 'other-writer'
      ? { writer, ...describeChange(writer, inquiry, ['sets', 'adds', 'removes']) }
      : undefined;
  },

  inObject(resource) {
    const deletion = deletionOf(resource);
    if (!deletion) return undefined;
    const { writer, clues } = auditedWriter(deletion, 'proven', 'deleted it');
    const act = `${asSubject(writer)} deleted ${nameObject(resource.ref)}`;
    return { writer, clues, summary: inRow(act), headline: `${act}, which git declares.` };
  },

  propose(subject) {
    const [{ writer, path }] = subject.findings;
    if (path.length === 0)
      return [
        ...changeWriter(subject),
        ...syncNow(subject, 'Sync to create it again', 'It lasts until the controller deletes it again.'),
      ];
    // A controller that sets a number is steering something, such as traffic or capacity.
    const steers =
      productNamed(writer.product)?.keepsChanging || subject.findings.some(({ live }) => typeof live === 'number');
    const drawback = `${asSubject(writer)} will set other values later, and the app is then OutOfSync again.`;
    const declared = amended(declareLive(subject), steers ? { drawback } : {});
    const left = leaveToWriter(subject);
    const isDeclaringBetter = declared.some((fix) => !fix.drawback) || left.length === 0;
    return [
      ...(isDeclaringBetter ? declared : left),
      ...ignoreFields(subject, steers ? 'it keeps changing, so git cannot hold it' : undefined),
      ...changeWriter(subject),
    ];
  },
};
