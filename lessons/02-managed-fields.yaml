title: Who wrote it? Reading managedFields
pages: [managed-fields, manual-edit]
steps:
  - app: accounts
    say: The app `accounts` went OutOfSync in the night, and nobody has committed anything.
    show:
      - run: argocd app diff accounts
        excerpt: |
          <         image: ghcr.io/acme/api:2.4.2-hotfix
          ---
          >         image: ghcr.io/acme/api:2.4.1
      - run: kubectl apply view-last-applied deployment api -n accounts
        excerpt: |2
                  image: ghcr.io/acme/api:2.4.1
    ask: Which side moved?
    hints:
      - Last-applied is what Argo CD sent. Which side still agrees with it?
    choices:
      - wrong: Git
        why: Git says 2.4.1, and that is what the last sync sent.
      - right: The cluster
        why: Argo CD sent 2.4.1, so someone else wrote the hotfix. The object itself remembers who.

  - say: >-
      The API server notes which client, or **manager**, set each field. `f:` is a field, and `k:` picks a list
      item by its key.
    show:
      - run: kubectl get deployment api -n accounts -o yaml --show-managed-fields
        excerpt: |2
              fieldsV1:
                f:spec:
                  f:template:
                    f:spec:
                      f:containers:
                        k:{"name":"api"}:
                          f:image: {}
              manager: kubectl-set
    ask: What does this entry say?
    hints:
      - Follow the tree down to its leaf. The manager's name comes after its fields.
    choices:
      - wrong: kubectl-set owns the whole Pod template
        why: The upper lines are only the way down. A manager owns the leaves, which end in `{}`.
      - wrong: kubectl-set emptied the image
        why: "`{}` only marks the end of a path. managedFields holds no values."
      - right: kubectl-set wrote the image of the container `api`
        why: >-
          Whoever changes a field takes it from its former owner. `kubectl-set` is `kubectl set image`: a person,
          or a person's script.

  - say: Nearly every Deployment has several managers, and most are innocent. This one has three.
    show:
      - run: kubectl get deployment api -n accounts -o yaml --show-managed-fields
        excerpt: |2
              manager: argocd-controller
          ...
              manager: kube-controller-manager
              operation: Update
              subresource: status
          ...
              manager: kubectl-set
    ask: How do you tell which one matters?
    hints:
      - Start from the diff.
    choices:
      - right: It is the one that owns the field in the diff
        why: Find the field first, then its owner. A busy manager of other fields is no suspect.
      - wrong: It is the one with the latest time
        why: That is usually whoever updates `status`, which Argo CD does not compare.
      - wrong: It is any that is not Argo CD
        why: Here `kube-controller-manager` has only reported `status`, as it does for every Deployment.

  - say: You ask around. The hotfix is real, and production needs it.
    ask: What do you do?
    hints:
      - Git should say what ought to run.
    choices:
      - wrong: Sync, to get back to a clean state
        why: A sync sends 2.4.1 again, and the bug is back. So would the sync of any other commit.
      - right: Commit the hotfix image to git
        try: { git: match-live }
        why: Both sides agree, and the next sync keeps the fix.
      - wrong: Tell Argo CD to ignore the image
        try:
          rule: { group: apps, kind: Deployment, jsonPointers: [/spec/template/spec/containers/0/image] }
          syncOptions: [RespectIgnoreDifferences=true]
        why: The app turns green, and stays green when your next release is not deployed.

  - say: This is how whydrift shows what you have just worked out.
    pane: who
