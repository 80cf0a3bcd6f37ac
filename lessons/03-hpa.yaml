title: The fight with an autoscaler
pages: [autoscaler, self-heal, flapping]
steps:
  - app: orders
    say: >-
      The app `orders` has **self-heal** on: it syncs whenever it is OutOfSync. Its history shows one sync, yet its
      Pods keep coming and going.
    show:
      - run: >-
          kubectl get events -n argocd --field-selector involvedObject.name=orders
          -o custom-columns=:message
        excerpt: |
          Updated sync status: Synced -> OutOfSync
          Initiated automated sync to 'e1ea9d7292c6bc9eb2072fa661dcfcbd6228d61a'
          ...
          Updated sync status: OutOfSync -> Synced
          Updated sync status: Synced -> OutOfSync
    ask: What is going on?
    hints:
      - The app does reach Synced. What must happen next, for it to leave again?
    choices:
      - wrong: The syncs are failing
        why: Each one ends in Synced, if only for a second.
      - wrong: Someone keeps committing
        why: The revision is the same each time, and new commits would be in the history.
      - right: Something undoes each sync just after it
        why: >-
          The app is **flapping**. Self-heal's syncs never enter the history, so Events are where you see it.

  - say: >-
      You can do without `argocd app diff`. The Application lists what self-heal last synced, and `kubectl diff`
      shows what sending it again would change.
    show:
      - run: >-
          kubectl get application orders -n argocd -o
          jsonpath='{.status.operationState.operation.sync.resources}'
        output: |
          [{"group":"apps","kind":"Deployment","name":"api"}]
      - run: kubectl apply view-last-applied deploy/api -n orders | kubectl diff -f -
        excerpt: |
          -  replicas: 4
          +  replicas: 2
    ask: What is the fight about?
    hints:
      - As in any patch, `-` is the present and `+` the future.
    choices:
      - wrong: Argo CD sends 4 replicas, and something sets 2
        why: The `+` line comes from last-applied, and that is what Argo CD sends.
      - right: Argo CD sends 2 replicas, and something sets 4
        why: If this prints nothing, try again, as you may have caught it just after a sync.
    moral: It cannot show a webhook's change. For that, read last-applied beside live.

  - say: You have the field. Who owns it?
    show:
      - run: kubectl get deployment api -n orders -o yaml --show-managed-fields
        excerpt: |2
              fieldsV1:
                f:spec:
                  f:replicas: {}
              manager: kube-controller-manager
              operation: Update
              subresource: scale
    ask: Who is scaling it?
    hints:
      - Which part of Kubernetes itself changes replica counts?
    choices:
      - wrong: A person, with `kubectl scale`
        why: That also goes through `scale`, but the manager would be `kubectl`.
      - right: A HorizontalPodAutoscaler
        why: >-
          The HPA runs inside `kube-controller-manager` and writes through `scale`. To be sure, list the
          namespace's HPAs and look for this Deployment.
      - wrong: The Deployment controller
        why: It has the same manager name, but it writes `status`, and never changes the count that you asked for.

  - say: The HPA wants at least 4. Step through a sync, then try the switches.
    ask: Make the app flap.
    hints:
      - Without self-heal, Argo CD reports the difference and leaves it.
    loop:
      rule: { group: apps, kind: Deployment, name: api, jsonPointers: [/spec/replicas] }
      goal: flapping
      solution: [self-heal]
    moral: Two writers each enforce their own number, and every round takes Pods away.

  - say: One field should have one owner. The HPA is there to own this one.
    ask: Which change ends the fight for good?
    hints:
      - Argo CD only enforces what git declares.
    choices:
      - right: Take `replicas` out of git
        why: Git then has no count to enforce, and the HPA is free. But there is a trap on the way.
      - wrong: "Write `replicas: 4` in git"
        why: That lasts until the load changes and the HPA wants 5.
      - wrong: Turn on server-side apply, so that they can share the field
        try: { syncOptions: [ServerSideApply=true] }
        why: Argo CD forces every conflict, and takes back each field that git declares.

  - say: You are about to commit that. Here is what Argo CD remembers sending.
    show:
      - run: kubectl apply view-last-applied deployment api -n orders
        excerpt: |
          spec:
            replicas: 2
    ask: The HPA has it at 4. What does the next sync do?
    hints:
      - An apply deletes what last-applied has and git no longer has. What is a Deployment without `replicas`?
    choices:
      - wrong: Leaves it at 4
        why: It would, if last-applied did not have the field. An apply deletes what it once set and git has dropped.
      - wrong: Sets it to 2 one last time
        why: Git no longer says 2. Last-applied only tells which fields to delete.
      - right: Drops it to 1, until the HPA notices
        why: >-
          The field is deleted, and its default is 1. So first remove `replicas` with `kubectl apply
          edit-last-applied`, with no sync between that and your commit. Then it stays at 4.
