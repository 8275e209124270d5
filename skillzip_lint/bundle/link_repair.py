"""What a dead link was meant to lead to."""

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle

# Any project or folder may have one of these, so finding one shows nothing.
_COMMON = regex(
    r"(?i)(?:readme|index|changelog|agents|claude|contributing|licen[cs]e|security|package|"
    r"pyproject|config|docs?|src|lib|tests?|examples?|scripts|assets|references?|templates|tools)"
    r"(?:\.\w+)?"
)


def intended_target(bundle: Bundle, source: str, text: str) -> str | None:
    """The one file that a dead link fits, if there is exactly one."""
    parts = [part for part in text.replace("\\", "/").split("/") if part not in ("", ".")]
    ups = parts.count("..")
    tail = "/".join(parts[ups:])
    if not tail or text.startswith("/") or ".." in parts[ups:]:
        return None
    leaves = not bundle.holds(paths.join(paths.parent(source), text))
    if tail == paths.SKILL_FILE and (leaves or not ups):
        return None  # it is some other skill's
    fits = _fits(bundle, source, tail) or _in_moved_skill(bundle, parts[ups:], leaves)
    if len(fits) != 1 or fits[0] == source:
        return None
    found = fits[0]
    if _is_namesake(bundle, source, found, tail):
        return None
    if _COMMON.fullmatch(tail) and (leaves or not bundle.holds(found) or paths.suffix(tail)):
        return None
    # `references/x.md` of this skill is not the repository's `references/x.md`.
    if not ups and not bundle.holds(found) and parts[0] in bundle.tree.listing(bundle.root):
        return None
    return found


def _fits(bundle: Bundle, source: str, tail: str) -> list[str]:
    """What lies at this path from a folder above the source, or from one of the bundle's."""
    fits = {
        bundle.tree.resolve(path) or path: path
        for path in reversed([paths.child(folder, tail) for folder in paths.ancestors(source)])
        if bundle.tree.kind(path)
    }
    if tail != paths.SKILL_FILE:
        named = bundle.by_name.get(paths.fold(paths.name(tail)), [])
        fits |= {bundle.files[path]: path for path in named if f"/{path}".endswith("/" + tail)}
    return list(fits.values())


def _is_namesake(bundle: Bundle, source: str, found: str, tail: str) -> bool:
    """`gcp/setup.md` is not the `setup.md` that `aws/` lost, nor is a test's or subskill's."""
    base = found.removesuffix(tail).rstrip("/")
    if not bundle.holds(found) or paths.within(source, base):
        return False
    return (
        not paths.within(base, paths.parent(source))
        or bundle.owner(paths.child(base, paths.SKILL_FILE)) != bundle.owner(source)
        or file_roles.is_in_material_folder(paths.inside(base, paths.parent(source)) + "/")
    )


def _in_moved_skill(bundle: Bundle, parts: list[str], leaves: bool) -> list[str]:
    """`../../libs/pdf/forms.md`, where `pdf` is now a skill beside this one."""
    beside = paths.parent(bundle.root)
    return [
        path
        for start in range(1, len(parts) if leaves and bundle.root else 0)
        if paths.SKILL_FILE in bundle.tree.listing(paths.child(beside, parts[start]))
        and bundle.tree.kind(path := paths.child(beside, "/".join(parts[start:])))
    ]
