# For .github/workflows/ of the repository that Argo CD deploys. Copy check-revision.sh to ci/ there.
name: Argo CD drift
on: pull_request
permissions:
  contents: read
jobs:
  whydrift:
    runs-on: ubuntu-latest
    env:
      ARGOCD_SERVER: ${{ vars.ARGOCD_SERVER }}
      APPS: checkout payments
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # WHYDRIFT_PACKAGE is the address of the tarball that `npm pack` makes.
      - run: npm install --global "$WHYDRIFT_PACKAGE"
        env:
          WHYDRIFT_PACKAGE: ${{ vars.WHYDRIFT_PACKAGE }}
      - name: Would the apps be Synced at this commit?
        run: ci/check-revision.sh "$REVISION" $APPS >> "$GITHUB_STEP_SUMMARY"
        env:
          REVISION: ${{ github.event.pull_request.head.sha }}
          ARGOCD_AUTH_TOKEN: ${{ secrets.ARGOCD_AUTH_TOKEN }}
      - name: Are the ignore rules narrow?
        run: whydrift audit --repo .
