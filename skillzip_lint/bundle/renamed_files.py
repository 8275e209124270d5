"""The files that a change has given another name or folder within their bundle."""

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle


def renamed_files(bundle: Bundle) -> dict[str, str]:
    """The new path for each old one: as git has it, or else that of the one new identical file."""
    if not bundle.past:
        return {}
    before, now_at = bundle.past
    along = {path: paths.child(bundle.root, before.local(path)) for path in before.files}
    gone = [path for path in before.files if along[path] not in bundle.files]
    come = bundle.files.keys() - along.values()
    holders: dict[bytes | None, list[str]] = {}
    for path in come if gone else ():
        holders.setdefault(bundle.read(path), []).append(path)
    found = {}
    for path in gone if come else ():
        data = before.read(path)
        same = holders.get(data, [])
        # Among files with the same contents, git pairs old and new names by chance.
        if len(same) > 1:
            same = [each for each in same if paths.name(each) == paths.name(path)]
        elif not same and now_at(path) in come:
            same = [now_at(path)]
        if data and len(same) == 1 and paths.SKILL_FILE not in map(paths.name, (path, *same)):
            found[path] = same[0]
    return found
