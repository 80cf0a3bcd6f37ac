title: When nobody changed anything
pages: [server-default, equivalent-form, invalid-field, empty-value, structured-merge-diff]
steps:
  - app: edge-routes
    say: >-
      Some drift has no culprit at all. `edge-routes` uses `ServerSideApply=true`. It is OutOfSync, and `argocd app
      diff` prints nothing.
    show:
      - run: cat deploy/resource.yaml
        excerpt: |2
            parentRefs:
              - name: public
      - run: kubectl get httproute api -n edge-routes -o yaml
        excerpt: |2
            parentRefs:
            - group: gateway.networking.k8s.io
              kind: Gateway
              name: public
    ask: No other manager owns `group` and `kind`. Where do you look first?
    hints:
      - They are just the values that you would expect if you left them out.
    choices:
      - wrong: In the gateway controller's log
        why: If a controller had written them, it would be in managedFields.
      - right: "In the CRD, for `default:`"
        why: >-
          Both are defaults. With server-side apply, Argo CD predicts this list just as git wrote it, so they
          count. Spell them out in git.
      - wrong: In the list of webhooks
        why: A webhook could do it, but there is a far more common reason, and it is quicker to check.

  - app: orders-db
    say: This database is a custom resource.
    show:
      - run: argocd app diff orders-db
        output: |
          ===== postgresql.cnpg.io/Cluster orders-db/main ======
          48,49c48,49
          <       cpu: "1"
          <       memory: 1Gi
          ---
          >       cpu: 1000m
          >       memory: 1024Mi
    ask: What is the best fix?
    hints:
      - How much CPU is 1000m?
    choices:
      - right: Write `"1"` and `1Gi` in git
        try: { git: match-live }
        why: The amounts are equal, but in a custom resource Argo CD compares the text. Use the stored spelling.
      - wrong: Ignore `/spec/resources`
        try:
          rule: { group: postgresql.cnpg.io, kind: Cluster, jsonPointers: [/spec/resources] }
          syncOptions: [RespectIgnoreDifferences=true]
        why: You could never resize the database again.
      - wrong: Sync with `Replace=true`
        why: However it is sent, the value is stored in its short form.

  - app: exporter
    say: In a Deployment, Argo CD does know that `1000m` is `1`. And yet this one differs.
    show:
      - run: argocd app diff exporter
        excerpt: |
          <             cpu: "1"
          <             memory: 1Gi
          ---
          >             cpu: 1000m
          >             memory: 1024Mi
          132a133
          >           fsGroup: 2000
    ask: Which field is the cause?
    hints:
      - One of the three is not stored in any form.
    choices:
      - wrong: "`cpu`"
        why: Respell it, and the app is still OutOfSync. It only differs because of something else.
      - wrong: "`memory`"
        why: The same `1024Mi` is Synced in any other Deployment.
      - right: "`fsGroup`"
        why: >-
          It belongs to the Pod, and git has it in a container, so the server drops it. One unknown field also
          stops Argo CD from tidying the quantities.

  - say: whydrift folds such side effects under their cause.
    pane: what
