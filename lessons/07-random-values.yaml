title: Helm's random values
pages: [unstable-render, refresh]
steps:
  - app: cache
    say: >-
      Nobody has committed to `cache` since its last sync, and live is just as Argo CD sent it. The plus signs are
      Argo CD's mask for a Secret.
    show:
      - run: argocd app diff cache
        excerpt: |
          ===== /Secret cache/cache ======
          3c3
          <   password: ++++++++++++
          ---
          >   password: ++++++++
    ask: The cluster has not moved, and the commit is the same. What has changed?
    hints:
      - Argo CD does not compare the files in git, but what they render to.
    choices:
      - right: What the commit renders to
        why: When git's side moves without a commit, the template is not stable.
      - wrong: An operator rotated the password
        why: Then live would differ from last-applied, and the operator would own the field.
      - wrong: Nothing; Secrets always look different
        why: Equal values get equal masks. Masks of two lengths mean two values.

  - say: Here it is. Helm makes up a new password at every render.
    show:
      - run: cat deploy/templates/secret.yaml
        excerpt: |
          {{- if not .Values.existingSecret }}
          ...
            password: {{ randAlphaNum 20 | b64enc | quote }}
    ask: What happens if you just sync?
    hints:
      - A sync applies the latest render.
    choices:
      - wrong: It is Synced for good
        why: Only until the next render, which makes up another.
      - right: The password changes under the running service
        why: >-
          Anything that knows the old one is locked out. Helm's `lookup` cannot save you: Argo CD runs `helm
          template`, where it finds nothing.
      - wrong: Nothing, as Argo CD does not overwrite Secrets
        why: It masks them on the screen, and applies them like anything else.

  - say: >-
      The chart has a way out. With `existingSecret: cache-password`, it renders no Secret, and uses yours.
    ask: What must you do before you commit that?
    hints:
      - What becomes of an object that is no longer rendered?
    choices:
      - wrong: Put the password in `values.yaml`
        why: That makes the render stable, and gives the password to everyone who can read the repository.
      - wrong: Nothing; the app will be Synced
        why: It will, after pruning the only copy of the password. The Pods then wait for a Secret that is not there.
      - right: Copy the live Secret to the new name
        why: Argo CD would say Synced either way. **Synced is not the same as safe.**
