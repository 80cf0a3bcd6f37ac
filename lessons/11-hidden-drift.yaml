title: Drift behind Synced
pages: [unmanaged-addition, hidden-by-rule]
steps:
  - app: login
    say: The app `login` is Synced, and its diff is empty. Git declares two env vars.
    show:
      - run: kubectl set env deployment/api -n login --list
        output: |
          # Deployment api, container api
          LOG_LEVEL=info
          LEGACY_MODE=on
          SKIP_AUTH=true
    ask: Somebody added `SKIP_AUTH` by hand. When will Argo CD remove it?
    hints:
      - An apply deletes only what is in last-applied.
    choices:
      - wrong: At the next sync
        why: Argo CD never applied it, so an apply does not delete it. Env vars are merged by name.
      - wrong: As soon as self-heal is turned on
        why: Self-heal acts on OutOfSync, and this app is Synced.
      - right: Never, unless the Deployment is replaced or made anew
        why: Synced means that git's fields are there, not that nothing else is.

  - say: The diff cannot show such an addition, but you know something that can.
    show:
      - run: kubectl get deployment api -n login -o jsonpath='{.metadata.managedFields[*].manager}'
        output: |
          argocd-controller kubectl-set kube-controller-manager
    ask: Which name should make you look closer?
    hints:
      - Two of them are on every Deployment that Argo CD manages.
    choices:
      - wrong: argocd-controller
        why: That is the sync itself.
      - wrong: kube-controller-manager
        why: It writes the status of every Deployment.
      - right: kubectl-set
        why: A `kubectl` manager on an object that comes from git means that someone went round git.

  - app: fraud
    say: The app `fraud` is Synced too. Git says 2.4.1.
    show:
      - run: kubectl get deployment api -n fraud -o jsonpath='{..image}'
        output: |
          ghcr.io/acme/api:2.4.2-hotfix
      - run: kubectl get application fraud -n argocd -o yaml
        excerpt: |2
            ignoreDifferences:
            - group: apps
              jsonPointers:
              - /spec/template/spec/containers
              kind: Deployment
    ask: Which of these would show you the difference?
    hints:
      - You need a comparison that does not know about the rule.
    choices:
      - right: "`kubectl diff`, on git's manifests"
        why: >-
          kubectl knows nothing of Argo CD's rules. `whydrift audit` looks for both kinds of hidden drift, in every
          app.
      - wrong: "`argocd app diff fraud`"
        why: It applies the same rules, and prints nothing.
      - wrong: The web UI, where ignored fields are greyed out
        why: The UI greys nothing out. It shows the objects as the rules left them.
