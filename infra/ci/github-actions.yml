# Copy this to .github/workflows/layerdiff.yml, and set the repository variable LAYERDIFF_SOURCE to
# your copy of Layerdiff: git+https://HOST/PATH/layerdiff.git@COMMIT, or the URL of a wheel.
name: Layerdiff

on: pull_request

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    env:
      LAYERDIFF_SOURCE: ${{ vars.LAYERDIFF_SOURCE }}
      # `checkpoint` fails if an old checkpoint may not load, `change` if a model may have changed.
      FAIL_ON: checkpoint
    steps:
      - uses: actions/checkout@v5
        with:
          # This is GitHub's trial merge, whose first parent is the branch that it would go into.
          fetch-depth: 2
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/layerdiff-cache
          key: layerdiff-${{ github.sha }}
          restore-keys: layerdiff-

      - name: Install Layerdiff
        # Outside the checkout, so that none of its files can be imported or installed.
        working-directory: ${{ runner.temp }}
        env:
          LAYERDIFF_BUILD_CANVAS: "false"
        run: |
          python -I -m venv layerdiff
          layerdiff/bin/pip install --quiet --cache-dir layerdiff-cache/pip \
            "layerdiff @ ${LAYERDIFF_SOURCE:?set this variable to a git URL or the URL of a wheel}"

      - name: Review the models
        working-directory: ${{ runner.temp }}
        env:
          LAYERDIFF_CACHE_DIR: ${{ runner.temp }}/layerdiff-cache/summaries
        run: |
          layerdiff/bin/layerdiff review "$GITHUB_WORKSPACE" --base HEAD^ --head HEAD \
            --format markdown --fail-on "$FAIL_ON" >>"$GITHUB_STEP_SUMMARY"
