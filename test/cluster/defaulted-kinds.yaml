# One manifest or more for each entry in the table of defaults, with empty values and quantities mixed in.
apiVersion: apps/v1
kind: Deployment
metadata: { name: everything, labels: {} }
spec:
  paused: false
  minReadySeconds: 0
  selector: { matchLabels: { app: a } }
  template:
    metadata: { labels: { app: a }, annotations: {} }
    spec:
      serviceAccountName: runner
      hostNetwork: false
      automountServiceAccountToken: false
      nodeSelector: {}
      tolerations: []
      affinity: {}
      priorityClassName: ""
      dnsConfig: { options: [{ name: ndots, value: "" }] }
      initContainers:
        - { name: untagged, image: "registry.test:5000/a", imagePullPolicy: "", resources: null }
        - { name: latest, image: "a:latest", tty: false }
        - { name: digest, image: "a@sha256:4f1c0d5e8a7b6c9d2e3f405162738495a6b7c8d9e0f1a2b3c4d5e6f708192a3b" }
      containers:
        - name: app
          image: a:1
          args: []
          ports: [{ containerPort: 80, hostPort: 0 }]
          resources: { limits: { cpu: 1000m, memory: 1024Mi }, requests: { cpu: 0.5, memory: 0.5Gi } }
          securityContext: { runAsUser: 0, privileged: false }
          env:
            - { name: EMPTY, value: "" }
            - { name: POD, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            - { name: CPU, valueFrom: { resourceFieldRef: { resource: limits.cpu } } }
          livenessProbe: { httpGet: { port: 80 }, initialDelaySeconds: 0 }
          readinessProbe: { grpc: { port: 80 }, periodSeconds: 0 }
          volumeMounts: [{ name: bare, mountPath: /bare, readOnly: false }]
      volumes:
        - { name: bare }
        - { name: config, configMap: { name: a } }
        - { name: secret, secret: { secretName: a, optional: false } }
        - { name: host, hostPath: { path: /a } }
        - { name: csi, csi: { driver: a.test, readOnly: false } }
        - { name: downward, downwardAPI: { items: [{ path: a, fieldRef: { fieldPath: metadata.name } }] } }
        - { name: token, projected: { sources: [{ serviceAccountToken: { path: a } }] } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: recreate }
spec:
  replicas: 0
  strategy: { type: Recreate }
  selector: { matchLabels: { app: a } }
  template: { metadata: { labels: { app: a } }, spec: { containers: [{ name: a, image: "a:1" }] } }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: claims }
spec:
  selector: { matchLabels: { app: a } }
  template: { metadata: { labels: { app: a } }, spec: { containers: [{ name: a, image: "a:1" }] } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], storageClassName: "", resources: { requests: { storage: 1024Mi } } }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: rolling }
spec:
  serviceName: a
  updateStrategy: { type: RollingUpdate }
  selector: { matchLabels: { app: a } }
  template: { metadata: { labels: { app: a } }, spec: { containers: [{ name: a, image: "a:1" }] } }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: a }
spec:
  selector: { matchLabels: { app: a } }
  template: { metadata: { labels: { app: a } }, spec: { containers: [{ name: a, image: "a:1" }] } }
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: { name: a }
spec:
  selector: { matchLabels: { app: a } }
  template: { metadata: { labels: { app: a } }, spec: { containers: [{ name: a, image: "a:1" }] } }
---
apiVersion: batch/v1
kind: Job
metadata: { name: a }
spec:
  manualSelector: true
  selector: { matchLabels: { app: a } }
  podFailurePolicy: { rules: [{ action: Ignore, onPodConditions: [{ type: DisruptionTarget }] }] }
  template: { metadata: { labels: { app: a } }, spec: { restartPolicy: Never, containers: [{ name: a, image: "a:1" }] } }
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: a }
spec:
  schedule: "@daily"
  jobTemplate: { spec: { template: { spec: { restartPolicy: Never, containers: [{ name: a, image: "a:1" }] } } } }
---
{ apiVersion: v1, kind: Service, metadata: { name: inner }, spec: { sessionAffinity: ClientIP, ports: [{ port: 80 }] } }
---
{ apiVersion: v1, kind: Service, metadata: { name: outer }, spec: { type: LoadBalancer, ports: [{ port: 80, name: "" }] } }
---
{ apiVersion: v1, kind: Service, metadata: { name: alias }, spec: { type: ExternalName, externalName: a.test } }
---
{ apiVersion: v1, kind: Endpoints, metadata: { name: a }, subsets: [{ addresses: [{ ip: 192.0.2.1 }], ports: [{ port: 80 }] }] }
---
{ apiVersion: v1, kind: Secret, metadata: { name: a }, stringData: { greeting: hello, empty: "" } }
---
{ apiVersion: v1, kind: ConfigMap, metadata: { name: a }, data: {}, immutable: false }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: a }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: defaults }
spec: { accessModes: [ReadWriteOnce], capacity: { storage: 1Gi }, hostPath: { path: /a } }
---
{ apiVersion: v1, kind: Namespace, metadata: { name: defaults-other }, spec: { finalizers: [kubernetes] } }
---
{ apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: { name: defaults }, provisioner: a.test/b }
---
{ apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: { name: defaults }, value: 0, globalDefault: false }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: a }
spec: { podSelector: {}, ingress: [], egress: [{ ports: [{ port: 53 }] }] }
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: { name: defaults }
spec: { controller: a.test/b, parameters: { kind: A, name: a } }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: a }
spec:
  maxReplicas: 3
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: a }
  behavior: { scaleDown: { stabilizationWindowSeconds: 0 } }
---
{ apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: { name: a }, rules: [] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: a }
roleRef: { kind: ClusterRole, name: view }
subjects: [{ kind: User, name: a }, { kind: ServiceAccount, name: a, apiGroup: "" }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: { name: defaults }
webhooks:
  - name: a.b.test
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: { caBundle: "", service: { name: a, namespace: a } }
    rules: [{ apiGroups: [a.test], apiVersions: [v1], operations: [CREATE], resources: [things] }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: defaults }
webhooks:
  - { name: a.b.test, admissionReviewVersions: [v1], sideEffects: None, clientConfig: { service: { name: a, namespace: a } } }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: defaults }
spec:
  matchConstraints: { resourceRules: [{ apiGroups: [a.test], apiVersions: [v1], operations: [CREATE], resources: [things] }] }
  validations: [{ expression: "true" }]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: things.defaults.test }
spec:
  group: defaults.test
  scope: Namespaced
  preserveUnknownFields: false
  names: { kind: Thing, plural: things }
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns: [{ name: Age, type: date, jsonPath: .metadata.creationTimestamp, priority: 0 }]
      schema: { openAPIV3Schema: { type: object, nullable: false, properties: { size: { type: integer, minimum: 0, default: 0 } } } }
