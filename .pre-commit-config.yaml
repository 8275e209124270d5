# These run what `pip install -e '.[test,lint]'` has put on the PATH, so that they match CI.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --fix --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: ruff format --force-exclude
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: mypy
        language: system
        files: ^skillzip_lint/
        pass_filenames: false
      - id: import-layers
        name: import layers
        entry: lint-imports
        language: system
        files: ^skillzip_lint/
        pass_filenames: false
      - id: skillzip-lint
        name: skillzip-lint, on the sample bundle, whose findings are meant
        entry: skillzip-lint check --pre-commit --fail-on never
        language: system
        files: ^fixtures/
        require_serial: true
        verbose: true
