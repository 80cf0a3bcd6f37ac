// The recorded objects are put on a real API server, and each kubectl command of the lessons must print what they show.
import { execSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { EXHIBITS, unprinted } from '../learn/support.ts';
import { startProcesses } from '../support/control-plane/processes.ts';
import { eventually } from '../support/control-plane.ts';
import { describeWith } from '../support/programs.ts';
import { recorded, recordedText } from '../support/recordings.ts';

const exhibits = EXHIBITS.filter(({ run }) => run.startsWith('kubectl'));
const ids = [...new Set(exhibits.map(({ id }) => id))];
const ofKind = (objects, kind) => objects.filter((each) => each.kind === kind);

/** Any other way of creating would have kubectl rewrite last-applied. */
const STORE = 'apply --server-side --field-manager recorded';

const APPLICATIONS = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'applications.argoproj.io' },
  spec: {
    group: 'argoproj.io',
    scope: 'Namespaced',
    names: { kind: 'Application', plural: 'applications' },
    versions: [
      {
        name: 'v1alpha1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
  },
};

// The recorded webhooks have nothing behind them here, so a policy does the mirror's work.
const MIRROR = `apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: mirror}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector: {matchLabels: {mirror: enabled}}
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [UPDATE], resources: [deployments]}]
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          [JSONPatch{op: "replace", path: "/spec/template/spec/containers/0/image",
          value: object.spec.template.spec.containers[0].image.replace("ghcr.io", "mirror.example.com")}]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: mirror}
spec: {policyName: mirror}
`;

const unplugged = ({ webhooks, ...configuration }) => ({
  ...configuration,
  webhooks: webhooks.map((webhook) => ({
    ...webhook,
    failurePolicy: 'Ignore',
    clientConfig: { service: { namespace: 'default', name: 'absent' } },
  })),
});

describeWith(['etcd', 'kube-apiserver', 'kube-controller-manager', 'openssl', 'kubectl'], 'the lessons', () => {
  // The recordings bring webhooks and CRDs for the whole cluster, so they get a control plane of their own.
  let plane;

  function shell(command, input) {
    const env = { PATH: process.env.PATH, HOME: plane.folder, KUBECONFIG: `${plane.folder}/admin.kubeconfig` };
    return execSync(command, { cwd: plane.folder, env, input, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 26 });
  }

  function send(verb, objects) {
    const items = objects.map(({ metadata, ...object }) => ({
      ...object,
      metadata: {
        ...metadata,
        uid: undefined,
        resourceVersion: undefined,
        managedFields: undefined,
        deletionTimestamp: undefined,
      },
    }));
    shell(`kubectl ${verb} -f -`, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  }

  beforeAll(async () => {
    plane = await startProcesses();
    const shared = recorded('cluster/objects.json');
    const objects = ids.flatMap((id) => recorded(`cases/${id}/kubernetes.json`).objects);
    const events = recorded('cases/hpa-self-heal/argocd.json')['/events'].body.items;
    const shown = objects.filter(
      ({ kind }) => !['Namespace', 'Event', 'Service', 'HorizontalPodAutoscaler'].includes(kind),
    );
    shell('kubectl create namespace argocd');
    send(STORE, [APPLICATIONS, ...ofKind(shared, 'CustomResourceDefinition'), ...ofKind(objects, 'Namespace')]);
    shell('kubectl wait --for=condition=Established crd --all');
    send(STORE, [...shown, ...events.map((event) => ({ ...event, apiVersion: 'v1', kind: 'Event' }))]);
    // That credits every field to one manager. An update that changes no field may set managedFields.
    for (const { kind, metadata } of shown.filter((each) => each.kind !== 'Application')) {
      const { name, namespace = 'default', managedFields } = metadata;
      writeFileSync(`${plane.folder}/patch.json`, JSON.stringify({ metadata: { managedFields } }));
      shell(`kubectl patch ${kind} ${name} -n ${namespace} --type merge --patch-file patch.json`);
    }
    send(
      'delete --wait=false',
      shown.filter(({ metadata }) => metadata.deletionTimestamp),
    );
    send(STORE, ofKind(shared, 'MutatingWebhookConfiguration').map(unplugged));
    shell('kubectl create -f -', MIRROR);
    writeFileSync(`${plane.folder}/git.yaml`, recordedText('cases/image-mirror/repo/deploy/deployment.yaml'));
  });
  afterAll(() => plane?.stop());

  it.each(exhibits)('show in $lesson what this prints: $run', async (exhibit) => {
    const check = () => {
      // kubectl diff exits with 1 when it finds a difference.
      const printed = shell(exhibit.run.includes('kubectl diff') ? `${exhibit.run}; test $? = 1` : exhibit.run);
      expect(unprinted(exhibit, printed), printed).toBeUndefined();
    };
    // The API server takes a moment to notice a policy.
    await (exhibit.run.includes('--dry-run') ? eventually(check) : check());
  });

  it.each([
    ['1', 'true'],
    ['4', "KUBE_EDITOR='sed -i.bak /replicas:/d' kubectl apply edit-last-applied deployment api -n scaled"],
  ])('are right that removing replicas from git leaves %s, after: %s', (replicas, first) => {
    const manifest = recordedText('cases/hpa/repo/deploy/deployment.yaml');
    shell('kubectl get namespace scaled || kubectl create namespace scaled');
    shell('kubectl apply -n scaled -f -', manifest);
    shell(`kubectl scale deployment api -n scaled --replicas 4 && ${first}`);
    shell('kubectl apply -n scaled -f -', manifest.replace('  replicas: 2\n', ''));
    expect(shell("kubectl get deployment api -n scaled -o jsonpath='{.spec.replicas}'")).toBe(replicas);
  });
});
