from collections.abc import Iterator
from typing import TYPE_CHECKING

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Place, place_in
from skillzip_lint.rules.rule import Repository, repository_rule

if TYPE_CHECKING:
    from skillzip_lint.rules.redundancy.similar_skills import Spot


@repository_rule("repeated-across-skills", "redundancy", "warning", default=False)
def check(repository: Repository) -> Iterator[Finding]:
    """Skills copy each other, a host's mirror has drifted, or two descriptions read the same.

    Each group of skills gets one finding:

    - **Copies.** The same file, or the same section, of 40 words or more stands in several skills.
    - **Drifted mirrors.** A skill under a host's folder, such as `.claude/skills/pdf`, differs from
      `skills/pdf` or another host's copy. Skills with the same name and description count as
      mirrors too, wherever they are. Mirrors that agree are not reported. Of the front matter,
      only the description is compared.
    - **Descriptions that an agent can't choose between.** All words of one are in the other, and
      they make up at least 85% of its words.
    - **A copy left behind.** With `--base`, `--staged`, the hooks and the Action: the change edits
      one copy and not the others. The pull-request report lists it as a new finding.

    Line ends, spacing in Markdown, the depth of `../` and a host's folder in a path make no
    difference. A check compares the skills under its paths, and a change is compared with all of
    them. Neither is cached.

    It is off by default and has no fix: skills install one by one, so most copies are meant, and a
    link from one skill to another would break. Turn it on with
    `extend-select = ["repeated-across-skills"]`.
    """
    from skillzip_lint.rules.redundancy.similar_skills import groups_of, groups_of_change
    from skillzip_lint.rules.redundancy.skill_fingerprints import fingerprints_of

    if repository.before and not repository.changed:
        return
    skills = [skill for own in repository.map(fingerprints_of) for skill in own]
    homes = {skill.folder: skill.bundle for skill in skills}
    groups = groups_of(skills)
    if repository.before:
        before = [skill for own in repository.before.map(fingerprints_of) for skill in own]
        groups = groups_of_change(before, skills, repository.changed, repository.former)
    for group in groups:
        bundle = repository.bundle(homes[group.spots[0].skill])
        first, *others = group.spots
        related = tuple(_place(bundle, spot, group.note) for spot in others)
        finding = Finding(_place(bundle, first), group.message, group.hint, related)
        yield finding._replace(status="existing") if group.is_known else finding


def _place(bundle: Bundle, spot: "Spot", note: str = "") -> Place:
    document = bundle.target(spot.path) if paths.is_markdown(spot.path) else None
    if not document:
        return Place(spot.path, note=note)
    start, _ = document.line_span(spot.start, len(document.data))
    return place_in(document, start, document.line_end(start), note)
