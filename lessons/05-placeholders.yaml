title: Placeholders
pages: [placeholder, controller-overwrite]
steps:
  - app: policy-hooks
    say: The app `policy-hooks` installs a webhook of its own. After each sync, the webhook fails for a moment.
    show:
      - run: argocd app diff policy-hooks
        excerpt: |
          >     caBundle: Cg==
      - run: kubectl get validatingwebhookconfiguration policy-hooks -o yaml --show-managed-fields
        excerpt: |2
                    f:clientConfig:
                      f:caBundle: {}
              manager: cert-manager-cainjector
    ask: Live has a real certificate. `Cg==` is one newline, in base64. Who is at fault?
    hints:
      - Which of the two values do you want in the cluster?
    choices:
      - wrong: cert-manager, for overwriting git's value
        why: It was asked to. Without that certificate, the API server cannot call the webhook.
      - right: Git, for declaring a value that nobody wants
        why: To Argo CD, a placeholder is an order like any other. Each sync wipes the certificate out.
      - wrong: A mutating webhook
        why: The field has an owner with a name, so it was written in a request of its own.

  - say: Git should stop giving that order.
    ask: What do you change?
    hints:
      - What did Argo CD say about `revisionHistoryLimit`, which git never mentioned?
    choices:
      - right: Delete the `caBundle` line
        try: { git: remove }
        why: With the line gone, the certificate is cert-manager's business alone.
      - wrong: Copy the live certificate into git
        why: That holds until cert-manager rotates it. Then each sync installs an expired one.
      - wrong: Add a rule that ignores `caBundle`
        why: Many guides say so, and it can be made to work. But here you can get by with no rule at all.
    moral: As with `replicas`, last-applied still lists the key, so the next sync blanks it one last time.

  - app: team-roles
    say: Here is the same mistake in other clothes. Git has this ClusterRole, and the app is always OutOfSync.
    show:
      - run: cat deploy/roles.yaml
        excerpt: |
          aggregationRule:
            clusterRoleSelectors:
              - matchLabels:
                  aggregate-to: team-roles
          rules: []
    ask: Which line is the placeholder?
    hints:
      - Kubernetes fills an aggregated role with the rules of the roles that it selects.
    choices:
      - wrong: "`aggregationRule:`"
        why: That asks Kubernetes to fill the role in, and it is the same on both sides.
      - wrong: "`aggregate-to: team-roles`"
        why: That selects the roles to collect from, and nothing changes it.
      - right: "`rules: []`"
        why: An empty list says "there must be no rules". Saying nothing is different from saying "nothing".
