"""The one comment that the Action keeps on a pull request."""

from contextlib import suppress

from github import UnknownObjectException
from github.IssueComment import IssueComment

from skillzip_lint.action.github_api import Api


def keep_comment(api: Api, number: int, key: str, report: str, *, may_create: bool) -> None:
    """A comment is ours if it starts with the marker and we wrote it: anyone can type a marker."""
    marker = f"<!-- skillzip-lint report {key} -->"
    body, issue = f"{marker}\n{report}".rstrip(), api.repository.get_issue(number)

    def ours() -> list[IssueComment]:
        found = (each for each in issue.get_comments() if (each.body or "").startswith(marker))
        return [each for each in found if api.is_ours(each.user)]

    def settle() -> None:
        comments = ours()
        if not comments and may_create:
            issue.create_comment(body)
            # Another run, or a request of ours that seemed to fail, may have made one meanwhile.
            comments = ours()
        for extra in comments[1:]:
            with suppress(UnknownObjectException):
                extra.delete()
        if comments and comments[0].body != body:
            comments[0].edit(body)

    api.attempt(settle)
