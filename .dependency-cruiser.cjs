// A folder may import from its own layer's folder and from those before it, never from those after.
const layers = [
  'text',
  'object',
  'evidence',
  'system',
  'jq',
  'ownership',
  'admission',
  'compare',
  'findings',
  'rules',
  'fixes',
  'causes',
  'oncall',
  'diagnosis',
  'repo',
  'audit',
  'sources',
  'investigate',
  'explain',
  'report',
  'export',
  'learn',
  'tui',
  'cli',
];

module.exports = {
  forbidden: [
    ...layers.slice(0, -1).map((layer, position) => ({
      name: `${layer}-imports-downwards`,
      severity: 'error',
      from: { path: `^src/${layer}/` },
      to: { path: `^src/(${layers.slice(position + 1).join('|')})/` },
    })),
    {
      name: 'only-tui-draws',
      severity: 'error',
      from: { pathNot: '^src/tui/' },
      to: { path: 'node_modules/(ink|react)/' },
    },
    {
      name: 'diagnosis-is-pure',
      severity: 'error',
      from: {
        path: '^src/(object|evidence|ownership|admission|compare|rules|findings|fixes|causes|oncall|diagnosis|audit)/',
      },
      to: { path: '^(node:)?(fs|net|tls|https?|child_process)(/|$)' },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
