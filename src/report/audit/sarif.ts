// SARIF 2.1.0, for code scanning.
import manifest from '../../../package.json' with { type: 'json' };
import { CHECKS } from '../../audit/checks.ts';
import { findingsOf, isShown, notRunOf, type View } from '../../audit/groups.ts';
import type { Audit, AuditFinding, Location, Severity } from '../../audit/result.ts';
import { pageOf } from '../../explain/pages.ts';
import { jsonText } from '../json.ts';

const LEVELS: Record<Severity, string> = { high: 'error', medium: 'warning', low: 'note', advice: 'note' };

/** SARIF reads braces as placeholders and brackets as links. */
const message = (text: string): { text: string } => ({
  text: text.replace(/[{}]/g, '$&$&').replace(/[[\]\\]/g, '\\$&'),
});

const physicalLocation = ({ file, line }: Location): object => ({
  artifactLocation: { uri: file.split('/').map(encodeURIComponent).join('/') },
  region: { startLine: line },
});

const result = ({
  id,
  check,
  severity,
  subject,
  headline,
  reason,
  change,
  accepted,
  location,
}: AuditFinding): object => ({
  ruleId: check,
  level: LEVELS[severity],
  message: message(`${subject.label}: ${headline} ${reason} ${change.text}`),
  locations: [
    {
      physicalLocation: location && physicalLocation(location),
      logicalLocations: [
        {
          name: subject.name,
          fullyQualifiedName: `${subject.kind}/${subject.namespace}/${subject.name}`,
          kind: 'resource',
        },
      ],
    },
  ],
  // Two overlays may each declare an app of the same name.
  partialFingerprints: { 'whydrift/v1': location ? `${id}:${location.file}` : id },
  suppressions: accepted && [{ kind: 'inSource', justification: accepted }],
  properties: { severity },
});

export function auditSarif(audit: Audit, view: View): string {
  const findings = findingsOf(audit).filter((finding) => isShown(finding, view));
  const rules = CHECKS.filter(({ id }) => findings.some(({ check }) => check === id)).map(({ id, title }) => {
    const page = pageOf(id);
    return {
      id,
      shortDescription: { text: title },
      help: page && { text: page.summary, markdown: page.markdown },
    };
  });
  const toolExecutionNotifications = [
    ...audit.problems.map(({ message: text, app, location }) => ({
      level: 'error',
      message: message(app ? `${app}: ${text}` : text),
      locations: location && [{ physicalLocation: physicalLocation(location) }],
    })),
    ...notRunOf(audit).map(({ reason, checks }) => ({
      level: 'note',
      message: message(`Not run: ${checks.join(', ')}. ${reason}`),
    })),
  ];
  return jsonText({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'whydrift', version: manifest.version, rules } },
        invocations: [{ executionSuccessful: audit.problems.length === 0, toolExecutionNotifications }],
        results: findings.map(result),
      },
    ],
  });
}
