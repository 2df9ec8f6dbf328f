# Run these through ./just, which puts .venv on the path.

set positional-arguments
set quiet

# Container images often turn bytecode off, and the tests start Python hundreds of times.
export PYTHONDONTWRITEBYTECODE := ""

canvas := "backend/layerdiff/api/canvas"

_list:
    just --list --unsorted

# Serve repositories, or the sample project, on this machine
[no-cd, no-exit-message]
serve *arguments: build
    exec layerdiff serve "$@"

# Run the Python, TypeScript and browser tests
test: build _torch _bubblewrap _chromium
    pytest --quiet --numprocesses auto --dist worksteal
    cd frontend && npm test && npm run test:browser

# Run every test that opens a store again, on a PostgreSQL that it starts on loopback
test-postgres *arguments: _python _torch _bubblewrap _postgres
    tests/support/with-postgres pytest --quiet --numprocesses auto --dist worksteal -m store "$@"

# Install from a wheel and from a git URL, see a review in a browser, and run the CI jobs
test-install *arguments: _python _chromium
    pytest -ra tests/infra/install "$@"

# Build the images, and run the Compose files on them. It needs root; see docs/containers.md
[no-exit-message]
test-images *arguments: _python
    tests/infra/images/with-engine pytest -ra tests/infra/images "$@"

# Measure speed and accuracy; without arguments, the speed figures
[no-cd, no-exit-message]
bench *arguments: _python
    if [ "${1-}" = canvas ]; then just --justfile {{ quote(justfile()) }} _chromium; fi
    PYTHONPATH={{ quote(justfile_directory()) }} exec python -Pm tests.benchmarks "$@"

# Lint, check types and layers, and look for drift in schema/
[parallel]
check: _check-python _check-frontend

_check-python: _python
    ruff check
    ruff format --check
    mypy
    lint-imports --no-logo
    fresh=$(mktemp -d) && trap 'rm -r "$fresh"' EXIT && python -m layerdiff.api.export "$fresh" \
        && { diff -ru schema "$fresh" || { echo "schema/ is stale: run ./just schema"; exit 1; }; }

_check-frontend: _node
    cd frontend && npm run check

# Export schema/ again, and the Canvas's types from it
schema: _python _node
    python -m layerdiff.api.export schema
    cd frontend && npm run generate

# Draft the migration that a change to the store's tables needs
migration title: _python
    python -m layerdiff.store.migrations "$1"
    sed -i.bak '/# ###/d' backend/layerdiff/store/migrations/versions/*.py
    rm backend/layerdiff/store/migrations/versions/*.bak
    ruff format --quiet backend/layerdiff/store/migrations

# Serve like `serve`, reloading the backend and the Canvas on each edit
[no-cd, no-exit-message]
dev *arguments: build
    #!/bin/sh
    root={{ quote(justfile_directory()) }}
    command=$(python -Pc 'import shlex, sys; print(shlex.join(sys.argv[1:]))' layerdiff serve "$@")
    watchfiles --filter python --target-type command "$command" "$root/backend" &
    backend=$!
    trap 'kill "$backend" 2>/dev/null; wait' EXIT
    trap 'exit 130' INT TERM
    cd "$root/frontend" && npm run dev

# Install the command and build the Canvas, if either is out of date
build: _python _node
    #!/bin/sh
    set -e
    built={{ canvas }}/index.html
    if [ ! -f "$built" ] || [ -n "$(find frontend schema -name node_modules -prune -o -newer "$built" -print)" ]; then
        echo "Building the Canvas" >&2
        cd frontend && npm run --silent build -- --logLevel error
    fi

# Build an sdist, and from it a wheel that holds the Canvas, into dist/
wheel:
    uv build --clear --build-constraints requirements.txt

# Pin the dependencies of pyproject.toml in requirements.txt; `--upgrade` moves them on
lock *arguments:
    uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
        --custom-compile-command "./just lock" --quiet --output-file requirements.txt "$@"

_python:
    #!/bin/sh
    set -e
    wanted=$(cat requirements.txt pyproject.toml | cksum)
    if [ "$(cat .venv/.python-installed 2>/dev/null)" != "$wanted" ]; then
        # Where PYTHONDONTWRITEBYTECODE is set, the command would compile its imports at each start.
        uv pip install --quiet --compile-bytecode --requirements requirements.txt --editable .
        python -m compileall -q backend
        echo "$wanted" >.venv/.python-installed
    fi

[working-directory("frontend")]
_node:
    #!/bin/sh
    set -e
    if ! node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null; then
        echo "just: Node 20 or later is needed" >&2
        exit 2
    fi
    # npm writes this file at the end of each install.
    installed=node_modules/.package-lock.json
    if [ ! -f "$installed" ] || [ package-lock.json -nt "$installed" ]; then
        npm ci --no-audit --no-fund
    fi

# With pip and outside the lock file, so that a CPU build that pip is set up to find is used.
_torch:
    python -c 'from importlib.metadata import version; assert version("torch").split("+")[0] == "2.13.0"' 2>/dev/null \
        || pip install --disable-pip-version-check torch==2.13.0

# Without it, the tests that need a sandbox are skipped, and say why.
_bubblewrap:
    #!/bin/sh
    set -e
    if command -v bwrap >/dev/null; then exit 0; fi
    if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
        echo "just: the capture service's tests need Linux and bubblewrap, and will be skipped" >&2
        exit 0
    fi
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends bubblewrap

_postgres:
    #!/bin/sh
    set -e
    if command -v initdb >/dev/null || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1; then exit 0; fi
    if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
        echo "just: PostgreSQL's server is needed; on Debian, apt-get install postgresql" >&2
        exit 2
    fi
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends postgresql

[working-directory("frontend")]
_chromium: _node
    #!/bin/sh
    set -e
    for name in chromium-headless-shell chromium chromium-browser google-chrome; do
        if command -v "$name" >/dev/null; then exit 0; fi
    done
    # Ubuntu has apt too, but its package is only a pointer to a snap.
    if [ "$(id -u)" = 0 ] && grep -qsx ID=debian /etc/os-release; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
            chromium-headless-shell
    else
        npx playwright install chromium
    fi
