title: Ignored, and still overwritten
pages: [respect-ignore-differences, ignore-differences]
steps:
  - app: checkout
    say: >-
      You have a rule for the HPA's replicas, and `checkout` is Synced. The HPA has it at 4, and git still says 2.
      Now a colleague releases a new image.
    ask: What does that sync do to the replicas?
    hints:
      - A rule is part of the comparison. Is it part of the apply?
    choices:
      - wrong: Nothing, as they are ignored
        why: They are ignored when Argo CD **compares**. A sync is another matter.
      - right: Sets them to 2
        why: A sync sends the whole manifest. You lose half of your Pods in mid-release, and the app is green throughout.
      - wrong: Removes them, so they fall to 1
        why: The field is taken out of the comparison, not out of the manifest.

  - say: The sync option `RespectIgnoreDifferences=true` is the other half of a rule.
    ask: Get through a sync with the app Synced and the replicas never touched.
    hints:
      - The option only acts on fields that a rule covers.
    loop:
      rule: { group: apps, kind: Deployment, name: api, jsonPointers: [/spec/replicas] }
      start: [self-heal]
      goal: undisturbed
      solution: [self-heal, rule, respect]
    moral: Look at what was sent. The option does not leave the field out; it sends live's value in place of git's.

  - app: recommendations
    say: >-
      A canary controller moves the weights in this VirtualService. A narrow rule ignores just those, with
      `RespectIgnoreDifferences=true`.
    show:
      - run: cat deploy/routes.yaml
        excerpt: |2
            http:
              - name: primary
                timeout: 5s
                route:
                  - destination: {host: api, subset: stable}
                    weight: 100
    ask: You commit `timeout` 45s, and sync. What is the timeout afterwards?
    hints:
      - To keep the weights, Argo CD copies them from live. In a custom resource, what is the smallest part of a list?
    choices:
      - wrong: 45s, as the rule covers only the weights
        why: In a Deployment that would be so. But a custom resource's list is one value.
      - right: 5s, and the sync reports success
        try:
          rule:
            group: networking.istio.io
            kind: VirtualService
            jqPathExpressions: ['.spec.http[] | select(.name == "primary") | .route[].weight']
          syncOptions: [RespectIgnoreDifferences=true]
        why: Live's whole `http` list is sent in place of git's. The list is frozen.
      - wrong: 5s, and the sync fails
        why: That would at least be noticed. What Argo CD sends is perfectly valid.

  - say: You need the weights left alone, and your own changes applied.
    ask: What goes with the rule here?
    hints:
      - If a sync skipped objects that are Synced, it would not touch the weights.
    choices:
      - right: "`ApplyOutOfSyncOnly=true`, in place of `RespectIgnoreDifferences=true`"
        why: >-
          Syncs skip the object while it is Synced. When you do change it, it is applied whole, and the weights are
          reset that once.
      - wrong: "`RespectIgnoreDifferences=true`, with a wider rule"
        why: Then the list is just as frozen, and the app no longer tells you.
      - wrong: "`Replace=true`, as well as `RespectIgnoreDifferences=true`"
        why: Replace sends the same manifest, with the same frozen list.
