"""Groups of skills that mirror, copy or can be mistaken for each other."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.grouping import grouped
from skillzip_lint.basics.patterns import regex
from skillzip_lint.basics.terminal import counted
from skillzip_lint.rules.redundancy.skill_fingerprints import (
    HOST_FOLDER,
    Fingerprint,
    SkillFingerprints,
)
from skillzip_lint.words.stop_words import IN_DESCRIPTIONS

ALIKE_SHARE = 0.85
"""Of a description's words, that one with no word of its own must hold to be taken for it."""
_WORD = regex(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")


class Spot(NamedTuple):
    skill: str
    path: str
    start: int


class Group(NamedTuple):
    spots: list[Spot]
    """One in each skill. The finding stands at the first."""
    message: str
    hint: str
    note: str
    is_known: bool = False
    """Whether it stood before the change."""


def _spot(each: Fingerprint) -> Spot:
    return Spot(each.skill, each.path, each.start)


def _what(each: Fingerprint) -> str:
    if each.title is None:
        return f"`{each.local}`"
    return f"the section `{each.title}`" if each.title else f"the opening of `{each.local}`"


def families(skills: Sequence[SkillFingerprints]) -> list[list[SkillFingerprints]]:
    """Each skill with its mirrors in hosts' and plugins' folders, the likeliest source first."""
    ordered = sorted(skills, key=lambda skill: (_is_hosted(skill), len(skill.folder), skill.folder))
    found: list[list[SkillFingerprints]] = []
    homes: dict[Hashable, list[SkillFingerprints]] = {}
    for skill in ordered:
        place, card = HOST_FOLDER.sub("", skill.folder), (skill.name, skill.description)
        family = homes.get(place) or homes.get(card)
        if family is None:
            found.append(family := [])
        family.append(skill)
        homes.setdefault(place, family)
        homes.setdefault(card, family)
    return found


def _is_hosted(skill: SkillFingerprints) -> bool:
    return bool(HOST_FOLDER.search(skill.folder))


def groups_of(skills: Sequence[SkillFingerprints]) -> Iterator[Group]:
    """Mirrors are meant to be the same, so each family counts as one skill for the rest."""
    found = families(skills)
    for family in found:
        yield from _drift(family)
    distinct = [family[0] for family in found]
    yield from _copies(distinct)
    yield from _alike(distinct)


def _drift(family: list[SkillFingerprints]) -> Iterator[Group]:
    first, *mirrors = family
    drifted = [(each, found) for each in mirrors if (found := _differences(each, first))]
    if drifted:
        names = list(dict.fromkeys(name for _, found in drifted for name, _ in found))
        more = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
        theirs = next(iter(_differences(first, drifted[0][0])))[1]
        yield Group(
            [*(found[0][1] for _, found in drifted), theirs],
            f"the mirror `{drifted[0][0].folder}` and `{first.folder}` differ in {names[0]}{more}",
            "bring them in line, or make the mirror a symlink",
            "another version",
        )


def _differences(ours: SkillFingerprints, theirs: SkillFingerprints) -> list[tuple[str, Spot]]:
    """Each with the place in `ours` where it starts."""
    entry = Spot(ours.folder, paths.child(ours.folder, paths.SKILL_FILE), 0)
    found = []
    if ours.description != theirs.description:
        found.append(("the description", entry._replace(start=ours.description_at)))
    own, other = ({each.local: each for each in skill.files} for skill in (ours, theirs))
    known = {(each.local, each.digest) for each in theirs.sections}
    changed = {s.path: s for s in reversed(ours.sections) if (s.local, s.digest) not in known}
    for name in sorted(own.keys() | other.keys()):
        if name not in own:
            found.append((f"`{name}`", entry))
        elif name not in other or own[name].digest != other[name].digest:
            found.append((f"`{name}`", _spot(changed.get(own[name].path, own[name]))))
    return found


def _shared(prints: Iterable[Fingerprint]) -> list[list[Fingerprint]]:
    """Each text that several skills hold, with its first place in each."""
    same = grouped((each for each in prints if each.is_long), lambda each: each.digest).values()
    firsts = (
        [own[0] for own in grouped(group, lambda each: each.skill).values()] for group in same
    )
    return [group for group in firsts if len(group) > 1]


def _copies(skills: list[SkillFingerprints]) -> Iterator[Group]:
    """One for each set of skills, however much they share."""
    files = _shared(each for skill in skills for each in skill.files)
    holders = {each.path: {copy.skill for copy in group} for group in files for each in group}
    sections = [
        group
        for group in _shared(each for skill in skills for each in skill.sections)
        if not holders.get(group[0].path, set()).issuperset(each.skill for each in group)
    ]
    for first, *rest in grouped(
        [*files, *sections], lambda g: tuple(each.skill for each in g)
    ).values():
        kinds = Counter("file" if group[0].title is None else "section" for group in rest)
        more = " and ".join(counted(n, f"more {kind}") for kind, n in kinds.items())
        yield Group(
            list(map(_spot, first)),
            f"{_what(first[0])} is also in {counted(len(first) - 1, 'other skill')}"
            + (f", with {more}" if more else ""),
            "skills install one by one, so this may be meant: keep the copies in step",
            "a copy",
        )


def _alike(skills: list[SkillFingerprints]) -> Iterator[Group]:
    """Descriptions from one template are fine while each has a word that the other lacks."""

    def words(skill: SkillFingerprints) -> frozenset[str]:
        """A word that is said twice counts twice."""
        counts = Counter(_WORD.findall(skill.description.casefold()))
        return frozenset(
            f"{w} {n}" for w in counts.keys() - IN_DESCRIPTIONS for n in range(counts[w])
        )

    same = {words(group[0]): group for group in grouped(skills, words).values() if words(group[0])}
    holders: dict[str, list[frozenset[str]]] = {}
    for each in same:
        for word in each:
            holders.setdefault(word, []).append(each)
    for each in sorted(same, key=len):
        rarest = min(map(holders.__getitem__, each), key=len)
        wider = (o for o in rarest if ALIKE_SHARE * len(o) <= len(each) and each < o)
        if other := next(wider, None):
            same[other] = same.pop(each) + same[other]
    for group in (group for group in same.values() if len(group) > 1):
        yield Group(
            [
                Spot(s.folder, paths.child(s.folder, paths.SKILL_FILE), s.description_at)
                for s in group
            ],
            "an agent can't tell this description from that of "
            + counted(len(group) - 1, "other skill"),
            "say in each what only that skill is for",
            "much the same",
        )


def groups_of_change(
    before: Sequence[SkillFingerprints],
    skills: Sequence[SkillFingerprints],
    changed_bundles: Collection[str],
    former: Mapping[str, str],
) -> Iterator[Group]:
    """The groups that a changed skill is in, each placed there. `before` has the touched skills."""
    yield from _left_behind(before, skills)
    changed = {skill.folder for skill in skills if skill.bundle in changed_bundles}
    moved = {old: root for root, old in former.items()}
    now_at = {
        s.folder: paths.join(moved[s.bundle], paths.relative(s.folder, s.bundle))
        for s in before
        if s.bundle in moved
    }
    earlier = groups_of([*before, *(skill for skill in skills if skill.folder not in changed)])
    known = [(g.note, {now_at.get(spot.skill, spot.skill) for spot in g.spots}) for g in earlier]
    for group in groups_of(skills):
        members = {spot.skill for spot in group.spots}
        if members & changed:
            yield group._replace(
                spots=sorted(group.spots, key=lambda spot: spot.skill not in changed),
                is_known=any(note == group.note and members <= old for note, old in known),
            )


def _left_behind(
    before: Sequence[SkillFingerprints], after: Sequence[SkillFingerprints]
) -> Iterator[Group]:
    """Copies that a change edited while others stayed. `before` holds the skills it touched."""

    def everything(skills: Sequence[SkillFingerprints]) -> Iterator[Fingerprint]:
        return (each for skill in skills for each in (*skill.files, *skill.sections))

    touched = {skill.folder for skill in before}
    had = {(each.path, each.digest) for each in everything(before)}
    has = {(each.path, each.digest) for each in everything(after)}
    edited = {
        (each.path, each.title): each
        for each in everything(after)
        if each.skill in touched and (each.path, each.digest) not in had
    }
    kept: dict[bytes, dict[str, Fingerprint]] = {}
    for each in everything(after):
        if each.is_long and (each.skill not in touched or (each.path, each.digest) in had):
            kept.setdefault(each.digest, {}).setdefault(each.skill, each)
    family = {skill.folder: own[0].folder for own in families(after) for skill in own}
    said: set[tuple[str, ...]] = set()
    # Sections come first, since they say more closely where the edit is.
    for old in sorted(everything(before), key=lambda each: each.title is None):
        now = edited.get((old.path, old.title))
        if now and (old.path, old.digest) not in has:
            copies = kept.get(old.digest, {}).values()
            stale = [each for each in copies if family[each.skill] != family[now.skill]]
            if stale and (key := tuple(each.skill for each in stale)) not in said:
                said.add(key)
                yield Group(
                    list(map(_spot, (now, *stale))),
                    f"this change edits {_what(now)}, but not its copy in "
                    + counted(len(stale), "other skill"),
                    "make the same edit there, unless they are meant to differ",
                    "not edited",
                )
