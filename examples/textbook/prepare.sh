# Shared by the examples: `bayes` is the checkout's command, and $models a folder that is removed at the end.
set -eu
cd "$(dirname "$0")"
bayes() { ../../node_modules/.bin/node ../../cli/main.ts "$@"; }
models=$(mktemp -d)
trap 'rm -r "$models"' EXIT
