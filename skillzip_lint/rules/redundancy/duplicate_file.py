from collections.abc import Iterator

from skillzip_lint.basics.grouping import grouped
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Place, Stage, Witness
from skillzip_lint.edits.remove.identical_files import twins
from skillzip_lint.rules.rule import rule


@rule("duplicate-file", "redundancy", "warning", fix=(Stage.MERGE_FILES,), needs_inbound=True)
def check(bundle: Bundle) -> Iterator[Finding]:
    """References of one bundle are identical.

    Two files are identical if they have the same bytes, and the files that they link or name are
    identical too. `--fix` keeps one, deletes the others and redirects the links to them, if their
    paths show that they are one document: the same within their skills, but for a folder such as
    `references/` or `docs/`. Files with different names stay, as `voice.md` and `voice-copy.md` do.

    Any prose on the way to the files may say why there are two, so they are merged only if short
    routes without a condition lead to them, from files that hold nothing but rules and routes.
    This is not asked of a folder that was copied from one nested skill to another, which shows in
    three or more identical files. Nested skills that have scripts or data keep their copies,
    since each copy may speak of the files around it.

    A copy also stays, as information, when it is locked or an entry, when something other than a
    link names its path, or when it belongs to a nested skill that must work alone. If such a
    skill is only ever used through its parent, say so:

    ```toml
    [bundle."skills/dispatch"]
    private = ["*/SKILL.md"]
    ```
    """
    if not bundle.derive(twins):
        return
    from skillzip_lint.edits.remove.merge_files import Merge

    merge = Merge(bundle)
    for group in merge.groups:
        going = grouped(filter(merge.survivor.__contains__, group), merge.survivor.__getitem__)
        for survivor, copies in going.items():
            yield Finding(
                Place(copies[0]),
                _message(bundle, copies, survivor),
                "keep one, and link to that",
                _related(copies, survivor, "this copy stays"),
                merge.edit,
                done=f"deleted {', '.join(map(bundle.local, copies))}, and redirected the links",
                witness=Witness("literal", survivor, 1),
            )
        if staying := [path for path in group if path in merge.kept]:
            other = next(
                path for path in group if path not in merge.kept and path not in merge.survivor
            )
            message, related = (
                _message(bundle, staying, other),
                _related(staying, other, "the other copy"),
            )
            yield merge.kept[staying[0]].finding(Place(staying[0]), message, related)


def _message(bundle: Bundle, copies: list[str], other: str) -> str:
    more = f", like {len(copies) - 1} more," if len(copies) > 1 else ""
    return f"this file{more} is identical to {bundle.local(other)}"


def _related(copies: list[str], other: str, note: str) -> tuple[Place, ...]:
    return (Place(other, note=note), *(Place(path, note="also identical") for path in copies[1:]))
