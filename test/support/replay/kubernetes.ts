// The Kubernetes API, from recorded objects. The only dry runs that it can answer are the recorded ones.
import { isDeepStrictEqual } from 'node:util';
import { recorded } from '../recordings.ts';
import { ok } from './argocd.ts';

const documents = recorded('cluster/discovery.json');
const ROUTE = /^(\/api\/v1|\/apis\/([^/]+)\/[^/]+)(?:\/namespaces\/([^/]+)(?=\/))?\/([^/]+)(?:\/([^/]+))?$/;
const VIEWABLE_GROUPS = ['', 'apps', 'autoscaling', 'batch'];

const refusal = (status, message) => ({ status, body: { kind: 'Status', apiVersion: 'v1', message, code: status } });

const mayDo = (access, { verb, group = '', resource }) =>
  access === 'admin' ||
  resource === undefined ||
  (['get', 'list', 'watch'].includes(verb) && resource !== 'secrets' && VIEWABLE_GROUPS.includes(group));

function isSelected(object, selector) {
  const [path, value] = selector?.split('=') ?? [];
  return !path || path.split('.').reduce((part, key) => part?.[key], object) === value;
}

export function answerAsKubernetes({ objects, dryRuns, access }, { method, path, query, body }) {
  if (documents[path]) return ok(documents[path]);
  const [, base, group = '', namespace, resource, name] = ROUTE.exec(decodeURIComponent(path)) ?? [];
  const type = documents[base]?.resources.find((each) => each.name === resource);
  if (!type) return refusal(404, 'the server could not find the requested resource');
  if (resource === 'selfsubjectreviews') return ok({ status: { userInfo: { username: `${access}@example.com` } } });
  if (resource === 'selfsubjectaccessreviews') {
    return ok({ status: { allowed: mayDo(access, JSON.parse(body).spec.resourceAttributes ?? {}) } });
  }
  const verb = method === 'GET' && !name ? 'list' : method.toLowerCase();
  if (!mayDo(access, { verb, group, resource })) {
    return refusal(403, `${resource} is forbidden: User "${access}@example.com" cannot ${verb} resource "${resource}"`);
  }
  if (method !== 'GET') {
    const sent = JSON.parse(body);
    return dryRuns.find(({ request }) => isDeepStrictEqual(request, sent))?.reply ?? refusal(403, 'not recorded');
  }
  if (query.has('watch')) return { stream: [] };
  const apiVersion = base.replace(/^\/apis?\//, '');
  const items = objects.filter(
    (each) =>
      each.kind === type.kind &&
      each.apiVersion === apiVersion &&
      (!namespace || each.metadata.namespace === namespace) &&
      (!name || each.metadata.name === name) &&
      isSelected(each, query.get('fieldSelector')),
  );
  if (name) return items.length > 0 ? ok(items[0]) : refusal(404, `${resource} "${name}" not found`);
  // As the API server does for its own kinds, the list names the kind and its items do not.
  const bare = items.map(({ apiVersion: _, kind: __, ...rest }) => rest);
  return ok({ apiVersion, kind: `${type.kind}List`, metadata: { resourceVersion: '1' }, items: bare });
}
