#!/bin/sh
# Fails a pull request after which an app would stay OutOfSync, and prints the reason as Markdown.
#
#   check-revision.sh REVISION APP...
#
# It needs ARGOCD_SERVER, and in ARGOCD_AUTH_TOKEN a token that may `get` the apps.
set -u
revision=${1:?usage: check-revision.sh REVISION APP...}
shift

whydrift diagnose "$@" --revision "$revision" -o markdown
status=$?
case $status in
  0) ;;
  1) echo "An app would stay OutOfSync at $revision." >&2 ;;
  *) echo "whydrift could not tell whether the apps would be Synced at $revision." >&2 ;;
esac
exit $status
