title: What Argo CD compares
pages: [comparison, app-diff, last-applied]
steps:
  - say: |
      An app is OutOfSync. You sync it, and a minute later it is OutOfSync again. This course teaches you to find
      out why, with nothing but `kubectl` and `argocd`.

      You will ask the same three questions each time:

      1. **What** differs?
      2. **Who** wrote it?
      3. Which **fix** ends it, without hiding your next mistake?

      The output that you will see was recorded from a real Argo CD. You need no cluster, and you can break
      nothing. A wrong answer costs nothing either, and is often the more instructive one.

  - app: checkout
    say: The app `checkout` is OutOfSync. Start where everyone starts.
    show:
      - run: argocd app diff checkout
        output: |
          ===== apps/Deployment checkout/api ======
          105c105
          <   replicas: 4
          ---
          >   replicas: 2
    ask: How many replicas does the Deployment in the cluster have now?
    hints:
      - Read it as a patch from the present to the future.
    choices:
      - wrong: "2"
        why: The `>` side is the future, what a sync would make of the object.
      - right: "4"
        why: >-
          `<` is live. `>` is Argo CD's prediction: the live object with git applied on top. If the prediction
          equals live, the object is Synced.

  - app: inventory
    say: >-
      In another app, git declares one container, `api`. The cluster has two, and a field that git never mentions.
    show:
      - run: kubectl get deployment api -n inventory -o yaml
        excerpt: |2
            revisionHistoryLimit: 10
          ...
                - image: ghcr.io/acme/api:2.4.1
          ...
                - image: telemetry.example.com/agent:7.1
    ask: What does Argo CD say about it?
    hints:
      - Would applying git's manifest remove either of them?
    choices:
      - wrong: OutOfSync, for the extra container
        why: An apply matches containers by name, and leaves alone those that it does not know.
      - wrong: OutOfSync, for `revisionHistoryLimit`
        why: The API server adds dozens of defaults to a Deployment. If they counted, nothing would ever be Synced.
      - right: Synced
        why: >-
          An apply would change nothing. Argo CD checks that what git declares is there; what only live has
          seldom counts. The exception comes next.

  - app: search
    say: The same container was added to a Rollout, which is a custom resource.
    show:
      - run: argocd app diff search
        output: |
          ===== argoproj.io/Rollout search/api ======
          59,61d58
          <       - image: telemetry.example.com/agent:7.1
          <         name: agent
          <         resources: {}
    ask: Why does it count here?
    hints:
      - To merge two lists, you must know what identifies an item.
    choices:
      - right: An apply would replace the whole list
        why: >-
          Argo CD knows no key for a custom resource's lists, so each is one value. A few built-in lists are like
          that too, such as `args` and `tolerations`.
      - wrong: Custom resources must equal git exactly
        why: This Rollout has a `uid` and a `generation` that git lacks, and the diff shows neither.
      - wrong: Somebody different added it
        why: It was the same writer. The comparison looks at values, never at who wrote them.

  - app: homepage
    say: >-
      A diff has two sides, but there is a third witness. Each sync leaves a copy of what it sent in the
      **last-applied** annotation.
    show:
      - run: argocd app diff homepage
        excerpt: |
          <         image: ghcr.io/acme/api:2.4.1
          ---
          >         image: ghcr.io/acme/api:2.5.0
      - run: kubectl apply view-last-applied deployment api -n homepage
        excerpt: |2
                  image: ghcr.io/acme/api:2.4.1
    ask: What happened here?
    hints:
      - Two of the three agree. The odd one out is the one that moved.
    choices:
      - wrong: Somebody rolled the cluster back to 2.4.1
        why: Then Argo CD would have sent 2.5.0 at some time, and last-applied would say so.
      - wrong: Something rewrites the tag during each sync
        why: Argo CD sent 2.4.1, and 2.4.1 is what the cluster stored.
      - right: Git moved on, and has not been synced yet
        why: >-
          Live is just what was sent, so nothing is wrong. It is when **live** is the odd one out that you have a
          writer to find. That is the next lesson.
    moral: An app that uses server-side apply keeps no such copy.
