# `always_run`, because a commit that only deletes files names none. The names are still passed:
# nothing else tells `--all-files` from a commit. `types: []` lets symlinks through.
- id: skillzip-lint
  name: skillzip-lint
  description: Check the agent skills that a commit affects.
  entry: skillzip-lint check --pre-commit
  language: python
  types: []
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
- id: skillzip-lint-fix
  name: skillzip-lint --fix
  description: Fix the agent skills that a commit changes, and check what is left.
  entry: skillzip-lint check --pre-commit --fix
  language: python
  types: []
  always_run: true
  require_serial: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
