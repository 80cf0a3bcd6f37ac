title: The incident
pages: []
steps:
  - app: shipping
    say: >-
      It is three in the morning, and `shipping` is OutOfSync. There have been no commits today. This time there are
      no hints.
    show:
      - run: argocd app diff shipping
        excerpt: |
          <   replicas: 4
          ---
          >   replicas: 2
          142,143c142,143
          <           value: debug
          <         image: mirror.example.com/acme/api:2.4.1
          ---
          >           value: info
          >         image: ghcr.io/acme/api:2.4.1
    ask: What do you run next?
    choices:
      - wrong: "`argocd app sync shipping`"
        why: You do not know yet what that would undo, and it would wipe out the evidence.
      - wrong: "`argocd app history shipping`"
        why: It lists syncs. It knows nothing of other writers.
      - right: "`kubectl get deployment api -n shipping -o yaml --show-managed-fields`"
        why: Three fields differ, and they need not have one writer.

  - show:
      - run: kubectl get deployment api -n shipping -o yaml --show-managed-fields
        excerpt: |2
                  f:replicas: {}
              manager: kube-controller-manager
              operation: Update
              subresource: scale
          ...
                          f:image: {}
          ...
              manager: argocd-controller
          ...
                            k:{"name":"LOG_LEVEL"}:
                              f:value: {}
              manager: kubectl-set
    ask: Which change was made by a person?
    choices:
      - right: The log level
        why: Somebody ran `kubectl set env`. The replicas are an HPA's.
      - wrong: The replicas
        why: That is `kube-controller-manager`, through `scale`. A person would be `kubectl`.
      - wrong: The image
        why: Its owner is `argocd-controller`. A person's edit would have taken the field.

  - show:
      - run: kubectl apply view-last-applied deployment api -n shipping
        excerpt: |2
                  image: ghcr.io/acme/api:2.4.1
      - run: >-
          kubectl get mutatingwebhookconfigurations -o
          'custom-columns=:metadata.name,:..resources,:..matchLabels'
        excerpt: |
          image-mirror   [deployments]   map[mirror:enabled]
          ...
          kyverno-resource-mutating-webhook-cfg   [deployments]   map[verify-images:enabled]
      - run: kubectl get namespace shipping -o yaml
        excerpt: |2
              kubernetes.io/metadata.name: shipping
              mirror: enabled
    ask: Who changed the image?
    choices:
      - wrong: Argo CD, which owns the field
        why: It sent `ghcr.io`, as last-applied shows.
      - right: The webhook image-mirror
        why: Git's value was sent, no other manager owns the field, and this webhook matches.
      - wrong: Kyverno
        why: The namespace has no label `verify-images`, so Kyverno is not called.

  - say: The incident lead asks whether they can just press Sync.
    ask: What would a sync do?
    choices:
      - right: Undo the log level, cut the replicas to 2 for a while, and stay OutOfSync
        why: Only the person's edit stays undone. The HPA scales up again, and the webhook rewrites the image.
      - wrong: Settle all three
        why: Two of the writers are still there, and will act again.
      - wrong: Nothing, as other managers own those fields
        why: Ownership records who wrote a field. It does not stop Argo CD from writing it.

  - say: >-
      You will put the mirror's address in git, and the log level can go back. But the chart is not yours, and it
      always renders `replicas`.
    ask: Write the rule for that, and let it hide nothing else.
    rule:
      field: /spec/replicas
      solution: { group: apps, kind: Deployment, name: api, jsonPointers: [/spec/replicas] }
      releases:
        - story: Someone commits the wrong port.
          pointer: /spec/template/spec/containers/0/ports/0/containerPort
          value: 80

  - say: One thing is missing from your pull request.
    ask: What is it?
    choices:
      - wrong: "`ServerSideApply=true`"
        why: Argo CD would still send `replicas`, and force the conflict.
      - wrong: "`ServerSideDiff=true`"
        why: That changes the comparison, and your rule has dealt with the comparison.
      - right: "`RespectIgnoreDifferences=true`"
        why: Without it, every release would cut the replicas to 2.

  - say: |
      You have found three writers in one Deployment, with `kubectl` alone. The method fits on a card:

      1. **What differs?** Read `argocd app diff`, or compare last-applied with live.
      2. **Which side moved?** Ask last-applied.
      3. **Who owns the field?** Ask managedFields. If it is Argo CD or nobody, think of defaults and the schema,
         and then of webhooks. A dry run confirms it.
      4. **Fix git first.** Ignore second, narrowly, and ask what the next sync will send.

      To practise on your own apps, one question at a time:

      ```sh
      whydrift --guided
      ```
