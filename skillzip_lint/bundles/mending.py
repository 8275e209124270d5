"""What a dead link was meant to lead to."""

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle

_COMMON_NAMES = frozenset({"skill.md", "readme.md", "index.md", "changelog.md", "agents.md"})


def intended_target(bundle: Bundle, source: str, text: str) -> str | None:
    """The one file that a dead link fits, if there is exactly one."""
    parts = text.replace("\\", "/").split("/")
    tail = "/".join(part for part in parts if part not in ("", ".", ".."))
    if not tail or text.startswith("/") or ".." in parts[parts.count("..") :]:
        return None
    fits = {
        bundle.tree.resolve(path) or path: path
        for path in reversed([paths.child(folder, tail) for folder in paths.ancestors(source)])
        if bundle.tree.kind(path)
    }
    if "/" in tail or tail.lower() not in _COMMON_NAMES:
        named = bundle.by_name.get(paths.fold(paths.name(tail)), [])
        fits |= {bundle.files[path]: path for path in named if f"/{path}".endswith("/" + tail)}
    elif tail != paths.SKILL_FILE:
        return None  # any folder may have one, so a fit shows nothing
    found = [path for path in fits.values() if path != source]
    if len(fits) != 1 or not found:
        return None
    # `references/x.md` of this skill is not the repository's `references/x.md`.
    if (
        ".." not in parts
        and not bundle.holds(found[0])
        and parts[0] in bundle.tree.listing(bundle.root)
    ):
        return None
    return found[0]
