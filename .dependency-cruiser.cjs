// Each folder under src/ may import only the folders that are listed for it.
const BASE = ['util', 'kube', 'evidence'];
const MODEL = [...BASE, 'argocd', 'rules'];
const allowed = {
  util: [],
  kube: ['util'],
  evidence: ['util', 'kube'],
  argocd: BASE,
  rules: [...BASE, 'argocd'],
  diagnose: MODEL,
  audit: [...MODEL, 'diagnose'],
  predict: [...MODEL, 'diagnose', 'audit'],
  checkout: [...BASE, 'argocd', 'rules', 'diagnose'],
  sources: [...BASE, 'argocd'],
  run: [...BASE, 'predict', 'argocd', 'diagnose', 'audit', 'checkout', 'sources'],
  output: [...MODEL, 'predict', 'diagnose', 'audit', 'checkout', 'run'],
  learn: [...MODEL, 'diagnose', 'sources', 'output'],
  tui: [...MODEL, 'diagnose', 'audit', 'checkout', 'sources', 'run', 'output', 'learn'],
  cli: [...MODEL, 'predict', 'diagnose', 'audit', 'checkout', 'sources', 'run', 'output', 'learn', 'tui'],
};

module.exports = {
  forbidden: [
    ...Object.entries(allowed).map(([folder, others]) => ({
      name: `imports-of-${folder}`,
      severity: 'error',
      from: { path: `^src/${folder}/` },
      to: { path: '^src/', pathNot: `^src/(${[folder, ...others].join('|')})/` },
    })),
    {
      name: 'every-folder-is-listed',
      severity: 'error',
      from: { path: '^src/', pathNot: `^src/(${Object.keys(allowed).join('|')})/` },
      to: {},
    },
    {
      name: 'only-tui-draws',
      severity: 'error',
      from: { path: '^src/', pathNot: '^src/tui/' },
      to: { path: 'node_modules/(ink|react)/' },
    },
    {
      name: 'diagnosis-is-pure',
      severity: 'error',
      from: { path: '^src/(kube|evidence|argocd|rules|diagnose|audit|predict)/', pathNot: '^src/argocd/jq/' },
      to: { path: '^(node:)?(fs|net|tls|https?|child_process)(/|$)|^src/util/(files|run|clipboard)' },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
