import { annotationOptions, type KubeObject } from '../../object/resource.ts';

export function isHook(manifest: KubeObject): boolean {
  const phases = annotationOptions(manifest, 'argocd.argoproj.io/hook');
  if (phases.length > 0) return phases.some((phase) => phase !== 'Skip');
  return annotationOptions(manifest, 'helm.sh/hook').some((phase) => phase !== 'crd-install');
}
