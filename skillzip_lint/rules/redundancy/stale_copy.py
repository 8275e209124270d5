from collections.abc import Iterator

from skillzip_lint.bundle.findings import Finding
from skillzip_lint.rules.rule import Repository, repository_rule


@repository_rule("stale-copy", "redundancy", "warning")
def check(repository: Repository) -> Iterator[Finding]:
    """A change edits one of two identical passages, and leaves the other.

    It runs with `--base`, `--staged` and the hooks. An agent that reads the copy still follows the
    old command or rule. The finding stands at the copy and quotes the edit, so that you can make
    it there too. `--fix` does not make it, since the two may be meant to differ from now on.

    The rule looks for two kinds of copy:

    - A sentence, table row or line of code of at least six words, elsewhere in the same bundle.
      A heading, a table's header and text in a log, a dated note or an example are not counted.
    - A mirror: a skill in a folder of the same name, such as `.agents/skills/pdf` beside
      `.claude/skills/pdf`, whose file was the same as the edited one. Any edit counts there.

    The rule ignores changes of layout, and the deletion of one of two copies.
    """
    if repository.before:
        from skillzip_lint.rules.redundancy.copies_left_behind import left_behind

        yield from left_behind(repository)
