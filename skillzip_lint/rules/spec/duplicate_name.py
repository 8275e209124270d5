from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.basics.grouping import grouped
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Place
from skillzip_lint.files.config.hosts import limits_of
from skillzip_lint.rules.helpers import MAX_RELATED, key_place, valid_front_matter
from skillzip_lint.rules.rule import Repository, repository_rule


@repository_rule("duplicate-name", "spec", "warning")
def check(repository: Repository) -> Iterator[Finding]:
    """Two skills that one host would load have the same name.

    A host then offers only one of them, or refuses to choose. Rename one, or delete the older copy.

    Skills are loaded together if they lie under the same `skills` folder, at any depth, or else
    side by side. With `hermes` in `hosts`, skills in neighbouring category folders are loaded
    together too. One name in two hosts' folders, such as `.claude/skills` and `.agents/skills`, or
    in two plugins, is no clash. Symlinked mirrors, skills under a hidden folder of `skills`, nested
    skills, and those that are not meant to be listed (see `front-matter`) are left out.

    A check compares the skills under its paths. A change that adds or renames a skill is compared
    with all of them.
    """
    fresh = {root for root in repository.changed if _has_new_name(repository, root)}
    names = dict(repository.map(_named)) if fresh else repository.names
    for roots in grouped(sorted(names), names.__getitem__).values():
        if len(roots) > 1:
            for group in grouped(roots, lambda root: _loaded_from(repository, root)).values():
                if len(group) > 1:
                    yield from _clash(repository, sorted(group, key=fresh.__contains__), fresh)


def _named(bundle: Bundle) -> tuple[str, str]:
    return bundle.root, bundle.name


def _has_new_name(repository: Repository, root: str) -> bool:
    former = repository.former.get(root)
    if repository.before is None or former != root:
        return True
    return repository.before.bundle(root).name != repository.bundle(root).name


def _loaded_from(repository: Repository, root: str) -> str:
    """The folder whose skills a host loads along with this one."""
    for folder in paths.ancestors(root):
        name = paths.name(folder)
        if name == "skills" or name.startswith("."):
            return folder
    settings = repository.settings.get(root) or repository.bundle(root).settings
    has_categories = any(host.has_categories for host in limits_of(settings.hosts))
    return paths.parent(paths.parent(root)) if has_categories else paths.parent(root)


def _clash(repository: Repository, roots: list[str], fresh: set[str]) -> Iterator[Finding]:
    """One finding, at the skill that the change brought if there is one."""
    listed = [(root, place) for root in roots if (place := _name_place(repository.bundle(root)))]
    if len(listed) < 2:
        return
    *others, (root, place) = listed
    name, other = repository.bundle(root).name, paths.relative(others[0][0], root)
    related = tuple(each._replace(note="the same name") for _, each in others[:MAX_RELATED])
    message = f"the skill in `{other}` is also called `{name[:80]}`"
    finding = Finding(place, message, "rename one of them, or delete the older copy", related)
    is_known = repository.before is not None and root not in fresh
    yield finding._replace(status="existing") if is_known else finding


def _name_place(bundle: Bundle) -> Place | None:
    for document, matter in valid_front_matter(bundle):
        if document.path == bundle.entry == bundle.files[document.path]:
            return key_place(document, matter, "name")
    return None
