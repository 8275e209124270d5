# .github/workflows/skills-comment.yml: comments on pull requests from forks.
# It checks nothing out and runs nothing of the fork's. The report is read as data.
name: Skills comment
on: # zizmor: ignore[dangerous-triggers]
  workflow_run:
    workflows: [Skills]
    types: [completed]
permissions: {}
jobs:
  comment:
    if: github.event.workflow_run.head_repository.full_name != github.repository
    runs-on: ubuntu-latest
    permissions:
      actions: read
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v8
        continue-on-error: true # a cancelled run leaves no report
        with:
          name: skillzip-report
          path: ${{ runner.temp }}/skillzip-report
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - uses: OWNER/skillzip-lint@main
        with:
          post-report: ${{ runner.temp }}/skillzip-report/report.json
