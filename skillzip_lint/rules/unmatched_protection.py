from collections.abc import Iterator

from skillzip_lint.bundle.findings import Finding, place_of_text
from skillzip_lint.rules.rule import Repository, repository_rule

_MESSAGES = {
    "bundle": 'the table `[bundle."{}"]` names no skill folder',
    "locked": "`{}` under `locked` names no file",
}


@repository_rule("unmatched-protection", "entry", "warning")
def check(repository: Repository) -> Iterator[Finding]:
    """A config protects a skill or a file that isn't there.

    It reports a `[bundle."..."]` table with `public`, `conditional` or `required` that names no
    skill folder, and a glob under `locked` that names no file. Most often the skill was renamed
    and has lost its protection. Nothing tells which skill was meant, so `--fix` and `update`
    rewrite none of the config's bundles until you correct or delete the line, even if this rule is
    off.

    A `locked` glob for a kind of file, such as `*.gen.md` or `**/legal/**`, may match nothing. A
    path that git ignores, or that lies in a submodule which is not checked out, may also be
    missing.
    """
    earlier = repository.before.settings.values() if repository.before else ()
    known = {each for settings in earlier for each in settings.unmatched}
    texts = {
        each: settings.texts[each.source]
        for settings in repository.settings.values()
        for each in settings.unmatched
    }
    for each, text in texts.items():
        finding = Finding(
            place_of_text(each.source, text, each.glob),
            _MESSAGES[each.key].format(each.glob),
            "correct or delete it: until then, --fix leaves this config's bundles as they are",
        )
        yield finding._replace(status="existing") if each in known else finding
