name: skillzip-lint
description: Lint agent skill bundles, report what a pull request does to them, and fix what is safe to.
branding:
  icon: check-circle
  color: green

inputs:
  paths:
    description: Folders, bundles or globs to check, one to a line or separated by spaces.
    default: .
  config:
    description: The config file. By default, skillzip.toml or pyproject.toml is looked for.
    default: ""
  baseline:
    description: A file of findings to leave out, as --write-baseline makes it. By default, the one that the config names.
    default: ""
  fail-on:
    description: The lowest severity that fails the job (error, warning, info or never). By default, as configured.
    default: ""
  comment:
    description: Whether to keep a comment with the report on the pull request.
    default: "true"
  sarif-file:
    description: Where to write the findings of all bundles as SARIF.
    default: ""
  fix:
    description: What to do with fixes on a pull request (off, suggest or commit).
    default: "off"
  split:
    description: Whether the fix also moves sections out of each SKILL.md that is over its budget. `split = true` in the config does the same.
    default: "false"
  post-report:
    description: In a workflow_run job, the report-data file of another run. It is posted, and nothing is checked.
    default: ""
  token:
    description: The token that fetches the base, comments and pushes.
    default: ${{ github.token }}
  bot-login:
    description: With an app's token, the login that its comments appear under.
    default: github-actions[bot]

outputs:
  bundles:
    description: The number of bundles that were checked.
    value: ${{ steps.check.outputs.bundles }}
  errors:
    description: The number of errors. On a pull request, of new ones.
    value: ${{ steps.check.outputs.errors }}
  warnings:
    description: The number of warnings. On a pull request, of new ones.
    value: ${{ steps.check.outputs.warnings }}
  fixable:
    description: How many of those --fix would settle.
    value: ${{ steps.check.outputs.fixable }}
  tokens-saved:
    description: The tokens that --fix would save, or that the pushed commit saves.
    value: ${{ steps.check.outputs.tokens-saved }}
  commit:
    description: The commit that was pushed, if any.
    value: ${{ steps.check.outputs.commit }}
  report:
    description: The path of the report, as Markdown.
    value: ${{ steps.check.outputs.report }}
  report-data:
    description: The path of the report, as the data that post-report takes.
    value: ${{ steps.check.outputs.report-data }}

runs:
  using: composite
  steps:
    # `-I` keeps Python from importing anything out of the checkout, which is the pull request's.
    - name: Install skillzip-lint
      id: install
      shell: bash
      run: |
        if ! python3 -I -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
          echo "::error title=skillzip-lint::Python 3.11 or later is needed: run actions/setup-python first."
          exit 2
        fi
        venv=$(mktemp -d "$RUNNER_TEMP/skillzip-lint-venv.XXXXXX")
        python3 -I -m venv --without-pip "$venv"
        python="$venv/bin/python"
        [ -e "$python" ] || python="$venv/Scripts/python.exe"
        # Borrowing the runner's pip saves seconds. A container may have none.
        pip=(python3 -I -m pip --python "$python")
        if ! python3 -I -c 'import pip' 2> /dev/null; then
          python3 -I -m venv "$venv"
          pip=("$python" -I -m pip)
        fi
        "${pip[@]}" install --quiet --disable-pip-version-check --no-compile --no-deps \
          --only-binary :all: --require-hashes --requirement "$GITHUB_ACTION_PATH/action-requirements.txt"
        # The Action's own code runs from where it lies, so nothing is built.
        packages=$("$python" -I -c 'import sysconfig; print(sysconfig.get_path("purelib"), end="")')
        echo "$GITHUB_ACTION_PATH" > "$packages/skillzip-lint.pth"
        echo "python=$python" >> "$GITHUB_OUTPUT"
    - name: Check the skills
      id: check
      shell: bash
      env:
        SKILLZIP_PYTHON: ${{ steps.install.outputs.python }}
        SKILLZIP_INPUT_PATHS: ${{ inputs.paths }}
        SKILLZIP_INPUT_CONFIG: ${{ inputs.config }}
        SKILLZIP_INPUT_BASELINE: ${{ inputs.baseline }}
        SKILLZIP_INPUT_FAIL_ON: ${{ inputs.fail-on }}
        SKILLZIP_INPUT_COMMENT: ${{ inputs.comment }}
        SKILLZIP_INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        SKILLZIP_INPUT_FIX: ${{ inputs.fix }}
        SKILLZIP_INPUT_SPLIT: ${{ inputs.split }}
        SKILLZIP_INPUT_POST_REPORT: ${{ inputs.post-report }}
        SKILLZIP_INPUT_TOKEN: ${{ inputs.token }}
        SKILLZIP_INPUT_BOT_LOGIN: ${{ inputs.bot-login }}
      run: '"$SKILLZIP_PYTHON" -I -m skillzip_lint.action'
