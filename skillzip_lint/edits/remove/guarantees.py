"""What the environment contract already tells the agent."""

from collections import Counter
from collections.abc import Container, Iterator

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.basics.patterns import WordList, matches, regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.edits.remove.files_of_rules import other_text
from skillzip_lint.edits.remove.habits import is_habit
from skillzip_lint.edits.remove.meant_repeats import limits_a_rule_of
from skillzip_lint.edits.remove.prose import body_text, first_sentence, place_of, with_upstream
from skillzip_lint.edits.remove.rule_lists import list_of
from skillzip_lint.edits.remove.unit_index import UnitIndex
from skillzip_lint.edits.remove.used_alone import binds_others, handed_on, used_alone
from skillzip_lint.edits.remove.witnesses import Kept
from skillzip_lint.files.config.config_file import parse_environment
from skillzip_lint.files.config.settings import Environment, Guarantee
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import wording
from skillzip_lint.markdown.units import Unit, units
from skillzip_lint.words import removal_words

BY_ENVIRONMENT = "covered-by-environment"

_EVERY_FILE = frozenset(("*", "**", "**/*", "*.md", "**/*.md"))
_NAME_ITS_FILE = "if it only binds the agent, name its file in the guarantee's `resources`"
_PARTS_OF_A_SKILL = WordList(removal_words.PARTS_OF_A_SKILL)
_AROUND_A_CASE = regex(r"^(?:only )?(?:if|when|whenever) |[\s,:：，.。]+$")


def contracts_in_force(bundle: Bundle) -> list[Environment]:
    """The one that was given, or else those that the lock names: a hook may lack the flag."""
    if bundle.settings.environment:
        return [bundle.settings.environment]
    found = []
    for path in sorted({r.witness.path for r in bundle.removals if r.kind == "environment"}):
        try:
            text = bundle.tree.read(paths.join("", path)).decode("utf-8-sig")
            found.append(parse_environment(text.replace("\r\n", "\n"), path))
        except (UnreadableError, ValueError):
            continue  # its removals are then reported as having no witness
    return found


def guaranteed_units(bundle: Bundle) -> Iterator[tuple[Unit, list[Guarantee]]]:
    """The paragraphs and items that have the wording of some guarantee for their file."""
    environment, found = bundle.settings.environment, dict[Unit, list[Guarantee]]()
    for guarantee in environment.guarantees if environment else ():
        content = wording(guarantee.content)
        for unit in bundle.derive(UnitIndex).like(guarantee.content):
            if (
                not unit.is_whole
                and unit.wording == content
                and applies_to(bundle, guarantee, unit.path)
            ):
                found.setdefault(unit, []).append(guarantee)
    return iter(sorted(found.items(), key=lambda item: (item[0].path, item[0].block.start)))


def applies_to(bundle: Bundle, guarantee: Guarantee, path: str) -> bool:
    """`resources` are paths within the bundle."""
    return matches(bundle.local(path), guarantee.resources)


def guard_agrees(guarantee: Guarantee, own_guard: str, labels: tuple[str, ...]) -> bool:
    cases = (_AROUND_A_CASE.sub("", text.casefold()) for text in (own_guard, *labels))
    return not guarantee.guard or _AROUND_A_CASE.sub("", guarantee.guard.casefold()) in cases


def disagreement(guarantee: Guarantee, unit: Unit) -> Kept | None:
    """Why a guarantee with the unit's wording still doesn't cover it."""
    name = f"the guarantee `{guarantee.id}`"
    if not guard_agrees(guarantee, unit.guard, unit.scope.labels):
        return Kept("narrower scope", f'{name} holds only "{guarantee.guard}"')
    if not guarantee.allow_workflow and (guarantee.type == "workflow" or _is_a_step(unit)):
        return Kept(
            "tied to its place", "it is part of a procedure", f"set `allow_workflow` on {name}"
        )
    return None


def needed_by_others(
    bundle: Bundle, guarantee: Guarantee, unit: Unit, harmless: Container[Unit]
) -> Kept | None:
    """A guarantee binds the agent. A skill may also state a rule to check, teach or pass on."""
    if is_habit(bundle, unit):
        return None
    is_root = paths.name(unit.path) == paths.SKILL_FILE
    if kept := (handed_on if is_root else used_alone)(bundle, unit.document):
        return kept
    if (at := unit.document.derive(_first_talk_of_rules)) is not None:
        place = place_of(bundle, unit.document, at)
        return Kept("tied to its place", f"{place} may speak of the rules that its file states")
    if not _EVERY_FILE.issuperset(guarantee.resources):
        return None  # whoever names the file has looked at it
    if all(each in harmless for each in list_of(unit).units):
        reason = "its list holds only the host's rules, and may be there to be shown"
        return Kept("another reader", reason, _NAME_ITS_FILE)
    for document in with_upstream(bundle, unit.document):
        kept = other_text(bundle, document) or binds_others(document)
        if kept := kept or limits_a_rule_of(bundle, document, unit, harmless):
            return kept._replace(remedy=_NAME_ITS_FILE)
    return None


def _first_talk_of_rules(document: Document) -> int | None:
    """The host's rule is no longer "a rule of this skill" once its copy has gone."""
    return first_sentence(document.derive(body_text), _PARTS_OF_A_SKILL.found_in)


def _is_a_step(unit: Unit) -> bool:
    """It stands in a procedure, or is said twice in a section that is not one of rules."""
    return unit.scope.procedure or (
        not unit.scope.rules and unit.document.derive(_sayings)[_saying(unit)] > 1
    )


def _saying(unit: Unit) -> tuple[Block | None, str]:
    return unit.document.heading_above(unit.block.start), unit.wording


def _sayings(document: Document) -> Counter[tuple[Block | None, str]]:
    return Counter(_saying(unit) for unit in units(document) if not unit.is_whole)
