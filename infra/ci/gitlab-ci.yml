# Copy this job into .gitlab-ci.yml, and set the CI/CD variable LAYERDIFF_SOURCE to your copy of
# Layerdiff: git+https://HOST/PATH/layerdiff.git@COMMIT, or the URL of a wheel.
layerdiff:
  # Not the slim image, which has no git.
  image: python:3.11
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  needs: []
  inherit:
    # The project's own set-up and PYTHONPATH would bring its code into this job.
    default: false
    variables: [LAYERDIFF_SOURCE]
  interruptible: true
  timeout: 15 minutes
  variables:
    # `checkpoint` fails if an old checkpoint may not load, `change` if a model may have changed.
    FAIL_ON: checkpoint
    # The base may be any number of commits back.
    GIT_DEPTH: "0"
    LAYERDIFF_BUILD_CANVAS: "false"
    # GitLab caches only folders of the checkout.
    PIP_CACHE_DIR: $CI_PROJECT_DIR/.layerdiff-cache/pip
    LAYERDIFF_CACHE_DIR: $CI_PROJECT_DIR/.layerdiff-cache/summaries
  cache:
    key: layerdiff
    paths: [.layerdiff-cache]
    when: always
  script:
    # A branch must not bring wheels or summaries of its own, nor a link in place of the report.
    - git rm -r --force --quiet --ignore-unmatch .layerdiff-cache layerdiff.md
    # Outside the checkout, so that none of its files can be imported or installed.
    - cd "$(mktemp -d)"
    - python -I -m venv layerdiff
    - >-
      layerdiff/bin/pip install --quiet
      "layerdiff @ ${LAYERDIFF_SOURCE:?set this variable to a git URL or the URL of a wheel}"
    # The first is set only if the pipeline runs on a trial merge. The second is the merge base.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - >-
      layerdiff/bin/layerdiff review "$CI_PROJECT_DIR" --base "$base" --head "$CI_COMMIT_SHA"
      --format markdown --fail-on "$FAIL_ON" >"$CI_PROJECT_DIR/layerdiff.md"
  artifacts:
    when: always
    expose_as: Layerdiff review
    paths: [layerdiff.md]
