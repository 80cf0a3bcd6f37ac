title: Pruning and finalizers
pages: [needs-pruning, stuck-deletion, prune, finalizer, tracking]
steps:
  - app: archive
    say: Sometimes the difference is a whole object. Syncing `archive` succeeds, and changes nothing.
    show:
      - run: argocd app diff archive
        excerpt: |
          ===== /PersistentVolumeClaim archive/data ======
          1,39d0
          < apiVersion: v1
          < kind: PersistentVolumeClaim
          ...
          <       storage: 50Gi
    ask: Every line starts with `<`. What does that mean?
    hints:
      - "`<` is live, and `>` is what a sync would leave."
    choices:
      - wrong: It is in git, and missing from the cluster
        why: Then every line would start with `>`.
      - right: It has left git, and is still in the cluster
        why: It carries the app's **tracking mark**, so Argo CD wants it gone. Only a sync with **prune** deletes it.
      - wrong: Someone made it by hand in the app's namespace
        why: Argo CD would take no notice. It claims only objects that carry its tracking mark.

  - say: It is a volume claim, and you do not know why it left git.
    ask: What do you do first?
    hints:
      - Which of these can you not take back?
    choices:
      - right: Find the commit that removed it, and ask whether the data is needed
        why: If it is, put it back in git. If not, prune it. `Prune=confirm` on such objects makes Argo CD ask.
      - wrong: Sync with prune
        why: The app is then Synced, and 50 GiB of data may be gone with the claim.
      - wrong: Write an ignore rule for it
        why: Rules remove fields. The object would still be there on one side only.

  - app: backups
    say: This one was pruned long ago, and it is still there.
    show:
      - run: kubectl get widget nightly -n backups -o yaml --show-managed-fields
        excerpt: |2
            deletionGracePeriodSeconds: 0
          ...
            finalizers:
            - backup.example.com/cleanup
          ...
                    v:"backup.example.com/cleanup": {}
              manager: backup-operator
    ask: It has a `deletionTimestamp`. What is it waiting for?
    hints:
      - Who put the finalizer there?
    choices:
      - wrong: Another prune
        why: The deletion has been accepted already. Asking again adds nothing.
      - wrong: Argo CD, which tracks objects with finalizers
        why: Argo CD tracks by its mark, not by finalizers. See who owns this one.
      - right: backup-operator, to clean up and remove its finalizer
        why: >-
          So see whether that operator is running. Remove the finalizer yourself only if it is gone for good, and
          then do its clean-up too.
