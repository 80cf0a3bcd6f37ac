title: Finding the webhook
pages: [admission-mutation, mutating-webhook, sidecar-injector, dry-run, audit-log]
steps:
  - app: payments
    say: Every sync of `payments` succeeds, and the app is never Synced, not even for a second.
    show:
      - run: argocd app diff payments
        excerpt: |
          <       - image: mirror.example.com/acme/api:2.4.1
          ---
          >       - image: ghcr.io/acme/api:2.4.1
      - run: kubectl get deployment api -n payments -o yaml --show-managed-fields
        excerpt: |2
                          f:image: {}
          ...
              manager: argocd-controller
    ask: Last-applied says `ghcr.io`, yet Argo CD owns the image. How can that be?
    hints:
      - A later writer would have taken the field. So when must the value have changed?
    choices:
      - wrong: A controller changed it, and is missing from managedFields
        why: Every write is recorded, however it is made. A controller would own the field.
      - right: It was changed inside Argo CD's own request
        why: >-
          A **mutating webhook** edits a request before it is stored. managedFields never names one: the caller
          gets the credit.
      - wrong: Argo CD has an old render in its cache
        why: Last-applied shows that it sent git's value.

  - say: >-
      You can test that. A server-side **dry run** goes through the webhooks and stores nothing. `git.yaml` is
      git's Deployment, with `ghcr.io`.
    show:
      - run: kubectl apply -f git.yaml -n payments --dry-run=server -o yaml
        excerpt: |2
                - image: mirror.example.com/acme/api:2.4.1
    ask: What does that prove?
    hints:
      - Nothing was stored. Who can have seen the request?
    choices:
      - right: That it happens on the way in, at every apply
        why: So no sync can ever win. Now to find out which webhook it is.
      - wrong: That a controller is very quick
        why: Controllers watch stored objects. They never see a dry run.
      - wrong: Nothing, as it only prints the live object
        why: Your file asks for `ghcr.io`. Left alone, the reply would have had that.

  - say: A webhook is called only for the resources and namespaces that it asks for.
    show:
      - run: >-
          kubectl get mutatingwebhookconfigurations -o
          'custom-columns=:metadata.name,:..resources,:..matchLabels'
        excerpt: |
          capacity   [deployments]   map[spot:enabled]
          ...
          image-mirror   [deployments]   map[mirror:enabled]
          istio-sidecar-injector   [pods]   map[istio-injection:enabled]
      - run: kubectl get namespace payments -o yaml
        excerpt: |2
              istio-injection: enabled
              kubernetes.io/metadata.name: payments
              mirror: enabled
    ask: Which one can have changed the Deployment?
    hints:
      - Both must fit, the resource and the namespace's label.
    choices:
      - wrong: capacity
        why: It handles Deployments, but the namespace has no label `spot`.
      - wrong: istio-sidecar-injector
        why: >-
          The label fits, but it only sees Pods, and Argo CD does not compare Pods. Injectors are the usual
          suspects, and they are innocent.
      - right: image-mirror
        why: It is the only one whose resource and selector both fit.

  - app: renderer
    say: >-
      In the app `renderer`, something adds a toleration, and **three** webhooks match. Being called is no proof. The
      API server's audit log settles it.
    show:
      - run: grep -o '"mutation.webhook[^}]*' audit.jsonl | cut -d, -f2- | tr -d '\\' | sort -u
        output: |
          "webhook":"labels.finops.example.com","mutated":false
          "webhook":"mutation.gatekeeper.sh","mutated":false
          "webhook":"placement.capacity.example.com","mutated":true
    ask: Without this log, what could you honestly have said?
    hints:
      - A dry run shows the result of all three together.
    choices:
      - wrong: It is Gatekeeper, as that is a policy engine
        why: Gatekeeper was called, and changed nothing. A reputation is not evidence.
      - right: It is one of these three
        why: That is a good answer. A confident wrong name sends you to the wrong team.
      - wrong: All three changed it, as all three match
        why: Two of them looked at the object and passed it on as it was.

  - app: payments
    say: >-
      Back to `payments`. The webhook in `image-mirror` is named `mirror.example.com`, and the platform team wants
      every image to come from the mirror.
    ask: What is the best fix?
    hints:
      - What could you send that the webhook would leave as it is?
    choices:
      - right: Write the mirror's address in git
        try: { git: match-live }
        why: Then the webhook has nothing left to change, and git tells the truth.
      - wrong: Ignore the manager `mirror.example.com`
        try:
          rule: { group: apps, kind: Deployment, managedFieldsManagers: [mirror.example.com] }
        why: A webhook is no manager, so that rule covers nothing.
      - wrong: Ignore the image
        try:
          rule: { group: apps, kind: Deployment, jsonPointers: [/spec/template/spec/containers/0/image] }
          syncOptions: [RespectIgnoreDifferences=true]
        why: The tag is in the same field, so every release would be ignored with it.

  - say: whydrift asks the same questions, and says how sure it is.
    pane: who
