title: Writing a narrow rule
pages: [ignore-differences, json-pointer, jq-path, manager-rule]
steps:
  - say: |
      Fix git first. When you cannot, because the chart is not yours or the value is not yours to know, write an
      **ignore rule** in the Application:

      ```yaml
      ignoreDifferences:
        - group: batch
          kind: CronJob
          name: nightly
          jsonPointers:
            - /spec/suspend
      ```

      Argo CD removes that field from both sides before it compares them. So the rule also hides your own changes
      to the field, and it should cover as little as it can.

      Next, fill in a form or paste YAML. A model of Argo CD's comparison judges the rule, so any that works will
      pass. `name` and `namespace` are optional.

  - app: checkout
    show:
      - run: argocd app diff checkout
        output: |
          ===== apps/Deployment checkout/api ======
          105c105
          <   replicas: 4
          ---
          >   replicas: 2
    ask: Write a rule that leaves the replicas to the HPA.
    hints:
      - The diff's heading reads `group/kind namespace/name`. A group has no version.
      - A pointer lists the keys from the top of the object, each after a slash. `replicas` is under `spec`.
    rule:
      solution: { group: apps, kind: Deployment, name: api, jsonPointers: [/spec/replicas] }
      releases:
        - story: Someone commits an image that does not exist.
          pointer: /spec/template/spec/containers/0/image
          value: ghcr.io/acme/api:2.5.O
    moral: Argo CD never warns about a rule that matches nothing. Leaving out `group` is the classic way to write one.

  - app: edge
    say: A webhook overrides one annotation of this Service.
    show:
      - run: argocd app diff edge
        excerpt: |
          ===== /Service edge/api ======
          8c8
          <     service.beta.kubernetes.io/aws-load-balancer-scheme: internal
    ask: Ignore that annotation, and no other.
    hints:
      - The annotation is under `/metadata/annotations`, and its key has a slash of its own.
      - Inside a key, a pointer spells `/` as `~1`. Dots stay as they are.
    rule:
      start: { kind: Service, name: api, jsonPointers: [/metadata/annotations] }
      solution:
        kind: Service
        name: api
        jsonPointers: [/metadata/annotations/service.beta.kubernetes.io~1aws-load-balancer-scheme]
      releases:
        - story: Someone commits an annotation that changes the load balancer's type.
          pointer: /metadata/annotations/service.beta.kubernetes.io~1aws-load-balancer-type
          value: external
    moral: A Service is in the core group, so here `group` is rightly empty.

  - app: builds
    say: >-
      The platform adds a pull secret whose ending differs in every cluster. jq can pick a list item by content:
      `.list[] | select(.key == "value")`.
    show:
      - run: kubectl get serviceaccount builder -n builds -o yaml
        excerpt: |
          imagePullSecrets:
          - name: registry
          - name: builder-dockercfg-x7k2p
    ask: Ignore the generated entry, whatever its ending, and nothing else.
    hints:
      - The list is at the top of the object, so begin with `.imagePullSecrets[]`.
      - '`select(.name | startswith("abc"))` keeps the items whose name starts with abc.'
    rule:
      start: { kind: ServiceAccount, name: builder, jqPathExpressions: [] }
      solution:
        kind: ServiceAccount
        name: builder
        jqPathExpressions: ['.imagePullSecrets[]? | select(.name | startswith("builder-dockercfg-"))']
      releases:
        - story: Someone commits the wrong pull secret.
          pointer: /imagePullSecrets/0/name
          value: registry-staging
        - story: Someone commits a second pull secret.
          pointer: /imagePullSecrets
          value: [{ name: registry }, { name: harbor }]
      rewrites:
        - story: In the next cluster, the entry is builder-dockercfg-m4q9z.
          pointer: /imagePullSecrets/1/name
          value: builder-dockercfg-m4q9z
    moral: A position means another item as soon as the list changes. Content does not.

  - app: mesh-base
    say: A third way is to name a manager. That ignores the differing values that it owns.
    show:
      - run: kubectl get validatingwebhookconfiguration mesh-base -o yaml --show-managed-fields
        excerpt: |2
                    f:failurePolicy: {}
              manager: pilot-discovery
    ask: A controller flips `failurePolicy` when it is ready. Let it.
    hints:
      - The name must be exactly the one in managedFields.
    rule:
      start:
        group: admissionregistration.k8s.io
        kind: ValidatingWebhookConfiguration
        name: mesh-base
        managedFieldsManagers: []
      solution:
        group: admissionregistration.k8s.io
        kind: ValidatingWebhookConfiguration
        name: mesh-base
        managedFieldsManagers: [pilot-discovery]
      releases:
        - story: Someone commits the wrong Service for the webhook.
          pointer: /webhooks/0/clientConfig/service/name
          value: webhook-old
    moral: This never works for a mutating webhook, which is no manager.
