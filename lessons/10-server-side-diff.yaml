title: Server-side diff
pages: [server-side-diff, server-side-apply, dry-run]
steps:
  - say: |
      Argo CD normally works its prediction out by itself, so it knows nothing of your webhooks, or of a CRD's
      defaults. With **server-side diff**, it asks the API server for a dry run instead.

      It is off by default. An annotation on the Application turns it on:

      ```yaml
      argocd.argoproj.io/compare-options: ServerSideDiff=true
      ```
    ask: An app has the sync option `ServerSideApply=true`. Does it get server-side diff?
    hints:
      - One is about applying, and the other about comparing.
    choices:
      - wrong: Yes, they are one feature
        why: The names are alike, but each has its own switch.
      - right: No, it needs the annotation too
        why: Server-side apply alone gets a local imitation, the one that trips over CRD defaults.

  - app: payments
    say: The mirror webhook again, and this time you may not change the image in git.
    ask: Make the app Synced, without hiding the next release.
    hints:
      - If the prediction went through the webhook too, what would it hold?
    loop:
      rule: { group: apps, kind: Deployment, name: api, jsonPointers: [/spec/template/spec/containers/0/image] }
      start: [self-heal]
      goal: settled
      solution: [self-heal, server-side-diff]
      releases:
        - story: Someone releases 2.5.0.
          pointer: /spec/template/spec/containers/0/image
          value: ghcr.io/acme/api:2.5.0
    moral: The prediction now has the mirror's address, as live does. A new tag still makes them differ.

  - app: checkout
    say: That was easy. It is tempting to try it on everything.
    ask: Which of these does server-side diff cure as well?
    hints:
      - It knows what happens during a request, and only if that is the same each time.
    choices:
      - wrong: An HPA that changes the replicas
        try: { compareOptions: [ServerSideDiff=true] }
        why: The HPA writes later, in a request of its own. The dry run still answers with git's number.
      - wrong: A webhook that stamps the time on an annotation that git declares
        why: The dry run gets a new time, which differs from live's.
      - right: Defaults that a CRD adds inside a list
        why: The API server adds them to the dry run too.
      - wrong: A chart that makes up a password
        why: Git's own side changes there, before any request is made.
    moral: >-
      It has a price. If a policy refuses the dry run, the app is Unknown. And without server-side apply, it misses
      fields that you take out of git.
