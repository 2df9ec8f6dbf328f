#!/bin/sh
# Runs the justfile with a pinned `just`, which it installs into .venv along with uv.
set -eu

root=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd)
venv="$root/.venv"
tools="rust-just==1.59.0 uv==0.13.15"

find_python() {
    for name in ${PYTHON:+"$PYTHON"} python3 python3.14 python3.13 python3.12 python3.11 python; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    echo "just: Python 3.11 or later is needed; set PYTHON to its path" >&2
    exit 2
}

if [ "$(cat "$venv/.tools-installed" 2>/dev/null)" != "$tools" ]; then
    if [ ! -x "$venv/bin/pip" ]; then
        python=$(find_python)
        "$python" -m venv "$venv"
    fi
    "$venv/bin/pip" install --quiet --disable-pip-version-check $tools
    echo "$tools" >"$venv/.tools-installed"
fi

export VIRTUAL_ENV="$venv" PATH="$venv/bin:$PATH"
exec just --justfile "$root/justfile" "$@"
