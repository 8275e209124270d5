"""Whether the file that a dead link fits is the one it meant, and not one of the same name."""

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.plain_reading import only_sends_to_read
from skillzip_lint.files.tree import Kind
from skillzip_lint.markdown.plain_text import CJK, own_text
from skillzip_lint.markdown.scopes import title_of

# These folders say what kind of file they hold. Any other may name a subject, as `aws` does.
_LAYOUT_FOLDERS = frozenset(
    "skills references reference docs doc scripts assets resources templates examples tools".split()
)
_WORD = regex(rf"[{CJK}](?<=\w)|[^\W_{CJK}]+")
_PATH = regex(r"[\w.-]*(?:/[\w.-]*)+")


def is_same_file(bundle: Bundle, source: str, written: str, found: str, line: str) -> bool:
    """`written` is the link's path, and `line` the line of `source` that it stands on."""
    parts = [part for part in written.replace("\\", "/").split("/") if part not in ("", ".")]
    ups, here = parts.count(".."), source.split("/")[:-1]
    if ups and paths.name(source) == paths.SKILL_FILE and _is_linked(bundle, source, found):
        return False  # the author knows the way to the skill's own file, and means one outside
    is_folder = bundle.tree.kind(found) is Kind.FOLDER
    named = parts[ups:] if is_folder else parts[ups:-1]
    dead = [*here[: max(len(here) - ups, 0)], *named]
    fit = found.split("/") if is_folder else found.split("/")[:-1]
    if not ups and (not named or _beyond(fit, here) != named) and not only_sends_to_read(line):
        return False  # it may be a file of the working directory, which the agent is to write
    if not _subjects(named):
        own = paths.name(bundle.owner(source)) if ups else ""
        # Only one `../` too many explains a step into the skill's own folder.
        crossed = _subjects(_beyond(dead, fit)) | _subjects(_beyond(fit, dead)) - {own}
        return not crossed and _has_fitting_title(bundle, found, line)
    if ups <= len(here) and bundle.tree.kind("/".join(dead)):
        return False  # the folder is there, and it is the file that is missing
    if _subjects(_beyond(fit, here)) - set(named):
        return False
    dropped = _subjects(named) - set(fit)
    if not dropped:
        return True
    # `../../aws/deploy` is no way of writing `../deploy` in `gcp`, or in a sentence about AWS.
    entered = _subjects(_beyond(fit, dead)) - set(named)
    said = _words(_PATH.sub("", line))
    return not entered and not any(_words(folder) <= said for folder in dropped)


def _is_linked(bundle: Bundle, source: str, found: str) -> bool:
    edges = bundle.derive(Graph).edges(source) if paths.within(found, paths.parent(source)) else []
    return any(each.resolution.is_direct and each.resolution.path == found for each in edges)


def _subjects(folders: list[str]) -> set[str]:
    return {folder for folder in folders if folder.lower() not in _LAYOUT_FOLDERS}


def _beyond(path: list[str], other: list[str]) -> list[str]:
    """The folders of `path` below the last one that it shares with `other`."""
    shared = (n for n in range(len(path), -1, -1) if path[:n] == other[:n])
    return path[next(shared) :]


def _has_fitting_title(bundle: Bundle, found: str, line: str) -> bool:
    """A bare name shows little, so the title must name nothing that the link's line doesn't."""
    document = bundle.target(found) if paths.is_markdown(found) else None
    title = document and title_of(document)
    if not document or not title:
        return True
    return _words(own_text(document, title)) <= _words(f"{line} {found}")


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
