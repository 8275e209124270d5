"""All the checks on a rewrite, but for its cost."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping

import yaml

from skillzip_lint import vocabulary
from skillzip_lint.audit.coverage import Coverage
from skillzip_lint.audit.routes import Version, is_markdown
from skillzip_lint.audit.terms import Fault, Terms

_BOM = b"\xef\xbb\xbf"
_EXPANSION = re.compile(vocabulary.HOST_EXPANSION.encode())


def find_faults(old: Mapping[str, bytes], new: Mapping[str, bytes], terms: Terms) -> list[Fault]:
    """What is wrong with `new` as a rewrite of `old`. Both are by path within the bundle."""
    before, after = Version(old, terms), Version(new, terms)
    coverage = Coverage(before, after)
    touched = sorted(path for path in {*old, *new} if old.get(path) != new.get(path))
    faults = [fault for path in touched for fault in _locked(before, path)]
    documents = list(filter(is_markdown, touched))
    twins = {path: _twin(before, after, path) for path in documents if path not in new}
    for path, twin in twins.items():
        if path in terms.entries or not twin:
            faults.append(
                Fault("entry" if path in terms.entries else "coverage", path, 1, "is gone")
            )
    for path in documents:
        if path in old and path in new:
            faults += _bytes(path, old[path], new[path])
            faults += _front_matter(before, after, path)
            faults += coverage.changed_file(path)
            faults += _routes(before, after, path, twins)
    for path in documents:
        if path not in old:
            faults += coverage.new_file(path)
    faults += _dead_links(before, after, touched)
    stranded = (before.reached() & new.keys()) - after.reached() if touched else ()
    faults += [Fault("route", path, 1, "can no longer be reached") for path in sorted(stranded)]
    return faults


def _locked(before: Version, path: str) -> Iterator[Fault]:
    folders = [
        posixpath.dirname(p) for p in before.files if posixpath.basename(p) == "skill.oms.sig"
    ]
    if not is_markdown(path):
        yield Fault("locked", path, 1, "changed, and is not Markdown")
    elif any(not folder or path.startswith(folder + "/") for folder in folders):
        yield Fault("locked", path, 1, "changed, and the bundle is signed")
    elif path in before.files and (reason := before.terms.locked(path)):
        yield Fault("locked", path, 1, f"changed, and {reason}")


def _twin(before: Version, after: Version, path: str) -> str | None:
    """A file that is still there and said exactly what a deleted one did."""
    kept = (other for other in before.files if other in after.files and is_markdown(other))
    return next((other for other in kept if before.files[other] == before.files[path]), None)


def _bytes(path: str, old: bytes, new: bytes) -> Iterator[Fault]:
    def line_ends(data: bytes) -> set[bytes]:
        return set(re.findall(rb"\r?\n", data))

    if old.startswith(_BOM) != new.startswith(_BOM):
        yield Fault("bytes", path, 1, "its byte order mark changed")
    if line_ends(old) and not line_ends(new) <= line_ends(old):
        yield Fault("bytes", path, 1, "its line ends changed")
    if old.endswith(b"\n") != new.endswith(b"\n"):
        yield Fault("bytes", path, 1, "its final newline changed")
    if posixpath.basename(path) == "SKILL.md":
        had, has = (Counter(map(bytes.lower, _EXPANSION.findall(data))) for data in (old, new))
        for text in had - has:
            yield Fault("entry", path, 1, f"lost `{text.decode()}`, which a host expands only here")


def _front_matter(before: Version, after: Version, path: str) -> Iterator[Fault]:
    old, new = before.page(path).front, after.page(path).front
    only_quoted = re.sub("['\"]", "", old) == re.sub("['\"]", "", new)
    if old != new and not (only_quoted and _is_yaml(new) and not _is_yaml(old)):
        yield Fault("entry", path, 1, "its front matter changed")


def _is_yaml(front: str) -> bool:
    try:
        list(yaml.parse(front, Loader=yaml.CSafeLoader))
    except yaml.YAMLError:
        return False
    return True


def _routes(
    before: Version, after: Version, path: str, twins: Mapping[str, str | None]
) -> Iterator[Fault]:
    """Each file that this one led to, it still leads to, at most through a new file."""
    now = _destinations(after, path)
    through = [target for target in now if target in after.files and target not in before.files]
    for source in through:
        found = _destinations(after, source) - now if is_markdown(source) else set()
        now |= found
        through += [
            target for target in found if target in after.files and target not in before.files
        ]
    had = _destinations(before, path)
    contents = {before.files[target] for target in now if target in before.files}
    for target in sorted(had - now - {path}):
        if not (twins.get(target) and before.files[target] in contents):
            yield Fault("route", path, 1, f"no longer leads to {target}")
    home = _home(before, path)
    was_dead = any(
        not before.exists(t) for p in before.page(path).pieces for t in before.targets(path, p)
    )
    for target in sorted(now - had):
        if home and not target.startswith(home + "/") and not was_dead:
            yield Fault(
                "entry", path, 1, f"must work with {home}/ alone, and now leads to {target}"
            )


def _destinations(version: Version, path: str) -> set[str]:
    linked = {t for piece in version.page(path).pieces for t in version.targets(path, piece)}
    named = {t for piece in version.page(path).pieces for t in version.named(path, piece.words)}
    return set(filter(version.exists, linked | named))


def _home(version: Version, path: str) -> str:
    """The folder of the nested public skill that a file belongs to, or ""."""
    folder = version.skill_of(path)
    while folder and f"{folder}/SKILL.md" not in version.terms.entries:
        folder = version.skill_of(folder)
    return folder


def _dead_links(before: Version, after: Version, touched: list[str]) -> Iterator[Fault]:
    """Links that worked, or are new, and lead nowhere."""
    signs = {
        posixpath.basename(p).encode(errors="replace") + b"#" * (p in after.files) for p in touched
    }
    signs |= {b"%"}  # a name may be percent-encoded
    sources = [
        path
        for path, data in after.files.items()
        if is_markdown(path)
        and (path in touched or (b"](" in data and any(s in data for s in signs)))
    ]
    dead_before = {key for path in sources if path in before.files for key in _dead(before, path)}
    # A link whose path was mended may show a fragment that was wrong all along.
    excused = {fragment for target, fragment in dead_before if not before.exists(target)}
    for path in sources:
        for (target, fragment), line in _dead(after, path).items():
            if (target, fragment) in dead_before:
                continue
            if not after.exists(target):
                yield Fault("route", path, line, f"links to {target}, which does not exist")
            elif fragment not in excused:
                yield Fault(
                    "anchor", path, line, f"links to {target}#{fragment}, which does not exist"
                )


def _dead(version: Version, path: str) -> dict[tuple[str, str], int]:
    found = {}
    for piece in version.page(path).pieces:
        for target, fragment in (version.target(path, link) for link in piece.links):
            has_anchors = fragment and target in version.files and is_markdown(target)
            if not version.exists(target) or (
                has_anchors and fragment not in version.page(target).anchors
            ):
                found[target, fragment] = piece.line
    return found
