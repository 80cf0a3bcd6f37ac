// The schemas that CustomResourceDefinitions hold.
import { dig, isObject, listAt, own, textAt } from '../util/json.ts';
import { schemasFromOpenApi } from './openapi.ts';
import { type KubeObject, splitApiVersion } from './resource.ts';
import { type Schema, type SchemaSet, schemaKey } from './schema.ts';

/** A definition leaves out what every object has. */
const HEAD = {
  apiVersion: { type: 'string' },
  kind: { type: 'string' },
  metadata: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
};

/** As the API server names a CRD's schema: `com.example.v1.Gadget`. */
const schemaName = ({ apiVersion, kind }: Pick<KubeObject, 'apiVersion' | 'kind'>): string => {
  const { group, version } = splitApiVersion(apiVersion);
  return [...group.split('.').reverse(), version, kind].join('.');
};

/** An aggregated API publishes schemas too, but validates in its own way. A CRD's group has a dot. */
export const isCustomResource = (object: KubeObject, schema: Schema | undefined): boolean =>
  object.apiVersion.includes('.') && own(schema?.set.kinds, schemaKey(object)) === schemaName(object);

export function schemasFromDefinitions(definitions: readonly KubeObject[]): SchemaSet {
  const schemas = definitions.flatMap((definition) =>
    listAt(definition, 'spec', 'versions').flatMap((each) => {
      const [group, kind] = [textAt(definition, 'spec', 'group'), textAt(definition, 'spec', 'names', 'kind')];
      const version = textAt(each, 'name');
      const root = dig(each, 'schema', 'openAPIV3Schema');
      if (!isObject(root)) return [];
      const properties = { ...(isObject(root.properties) && root.properties), ...HEAD };
      const schema = { ...root, properties, 'x-kubernetes-group-version-kind': [{ group, version, kind }] };
      return [[schemaName({ apiVersion: `${group}/${version}`, kind: kind ?? '' }), schema]];
    }),
  );
  return schemasFromOpenApi({ components: { schemas: Object.fromEntries(schemas) } });
}
