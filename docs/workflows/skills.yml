# .github/workflows/skills.yml: checks each pull request, and hands a fork's report on.
name: Skills
on: pull_request
permissions: {}
concurrency:
  group: skills-${{ github.ref }}
  cancel-in-progress: true
jobs:
  check:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/skillzip-lint@main
        id: skills
      - if: >-
          !cancelled() && steps.skills.outputs.report-data != ''
          && github.event.pull_request.head.repo.full_name != github.repository
        uses: actions/upload-artifact@v7
        with:
          name: skillzip-report
          path: ${{ steps.skills.outputs.report-data }}
          retention-days: 1
