#!/bin/sh
# For CI: prints how the checked-out branch changes the models, and fails if it does.
# With FAIL_ON=checkpoint, it fails only if an old checkpoint may not load.
# Usage, in a clone with full history: review-branch.sh origin/main
set -eu

base=${1:?give the branch that this one will be merged into, such as origin/main}
shift
source=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
venv=$(mktemp -d)
trap 'rm -r "$venv"' EXIT

# -P keeps the branch under review, which is the current folder, off the import path.
python3 -P -m venv "$venv"
LAYERDIFF_BUILD_CANVAS=false "$venv/bin/pip" install --quiet --disable-pip-version-check \
    --constraint "$source/requirements.txt" "$source"
"$venv/bin/layerdiff" review --branch "$base" --fail-on "${FAIL_ON:-change}" "$@"
