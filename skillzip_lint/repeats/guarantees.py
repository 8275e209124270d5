"""What the environment contract already tells the agent."""

from collections.abc import Iterator

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.config.loading import parse_environment
from skillzip_lint.config.settings import Environment, Guarantee
from skillzip_lint.documents.units import Unit
from skillzip_lint.documents.wording import wording
from skillzip_lint.errors import UnreadableError
from skillzip_lint.patterns import matches, regex
from skillzip_lint.repeats.index import UnitIndex
from skillzip_lint.repeats.witnesses import Kept

BY_ENVIRONMENT = "covered-by-environment"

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
    # A bare imperative among rules is as binding as one with "must".
    modalities = {None, unit.modality, "must" if unit.modality == "info" else None}
    if guarantee.type != unit.type or guarantee.modality not in modalities:
        remedy = f"if they are the same, give it type `{unit.type}` and modality `{unit.modality}`"
        return Kept("another type", f"{name} has another type or modality", remedy)
    if unit.type == "workflow" and not guarantee.allow_workflow:
        return Kept(
            "tied to its place", "it is part of a procedure", f"set `allow_workflow` on {name}"
        )
    return None
