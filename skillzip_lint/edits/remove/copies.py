"""Paragraphs and list items that are already said: which can go, and why the others stay."""

from functools import cache, cached_property

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.tokens import count_tokens
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.findings import Edit, Finding, Place, Splice, Stage, Witness, place_in
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.bundle.read_order import ReadOrder
from skillzip_lint.edits.lock.recording import Recorder
from skillzip_lint.edits.lock.witness_status import removal_statuses
from skillzip_lint.edits.remove.emptied_sections import Remains
from skillzip_lint.edits.remove.files_of_rules import other_text
from skillzip_lint.edits.remove.guarantees import (
    BY_ENVIRONMENT,
    applies_to,
    disagreement,
    guaranteed_units,
    needed_by_others,
)
from skillzip_lint.edits.remove.habits import is_habit
from skillzip_lint.edits.remove.meant_repeats import follows_an_exception, repeated_on_purpose
from skillzip_lint.edits.remove.removal_rules import (
    immovable,
    may_give_way,
    set_aside_earlier,
    why_needed,
)
from skillzip_lint.edits.remove.repeated_sections import IN_FILE, UPSTREAM, RepeatedSections
from skillzip_lint.edits.remove.unit_index import UnitIndex
from skillzip_lint.edits.remove.witnesses import Kept, objection
from skillzip_lint.files.config.settings import Guarantee
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.plain_text import word_count
from skillzip_lint.markdown.units import Unit

MIN_RULE_WORDS, MIN_WORDS, MIN_NOTED_WORDS = 3, 6, 9
MAX_TRIES = 8


class Copy:
    def __init__(self, unit: Unit, other: Unit, kept: Kept | None) -> None:
        self.unit, self.kept = unit, kept
        self.other = other
        """The witness, or for a copy that stays, the nearest thing to one."""
        self.heading: Block | None = None
        """A heading that goes with it, having nothing else under it."""
        self.rule = IN_FILE if other.path == unit.path else UPSTREAM


class Guaranteed:
    """A copy of what the host says."""

    def __init__(self, unit: Unit, guarantee: Guarantee, kept: Kept | None) -> None:
        self.unit, self.guarantee, self.kept = unit, guarantee, kept
        self.heading: Block | None = None


class Siblings:
    """The units that say one thing, by file and then by scope."""

    def __init__(self, units: list[Unit]) -> None:
        self.by_path: dict[str, list[Unit]] = {}
        self._by_scope: dict[str, dict[tuple[str, ...], list[Unit]]] = {}
        for unit in units:
            self.by_path.setdefault(unit.path, []).append(unit)

    def around(self, path: str, labels: tuple[str, ...]) -> list[Unit]:
        """A few units of `path` at this scope or a wider one, the widest first."""
        if path not in self._by_scope:
            scopes = self._by_scope[path] = {}
            for unit in self.by_path[path]:
                scopes.setdefault(unit.scope.labels, []).append(unit)
        return [
            unit
            for depth in range(len(labels) + 1)
            for unit in self._by_scope[path].get(labels[:depth], [])[:MAX_TRIES]
        ]

    def offers(self, bundle: Bundle, copy: Unit) -> list[Unit]:
        """The units that might be a witness for `copy`, the most upstream first."""
        found: list[Unit] = []
        if len(self.by_path) > 1:
            read_order = bundle.derive(ReadOrder)
            for path in read_order.loaded_among(self.by_path, copy.path):
                found += self.around(path, copy.scope.labels)
                if any(unit.scope.labels for unit in self.by_path[path][:MAX_TRIES]):
                    found += self.around(path, read_order.route_scope(path, copy.path))
                    found.append(self.by_path[path][0])
        first = self.by_path[copy.path][0]
        if first is not copy:
            own = [*self.around(copy.path, copy.scope.labels), first]
            found += [unit for unit in own if unit.block.start < copy.block.start]
        if not found and bundle.entry in self.by_path and copy.path != bundle.entry:
            found.append(self.by_path[bundle.entry][0])
        return list(dict.fromkeys(found))


def sayings(bundle: Bundle) -> list[list[Unit]]:
    """Groups of paragraphs and items with the same wording."""
    groups: list[list[Unit]] = []
    for candidates in bundle.derive(UnitIndex).candidates:
        units = [unit for unit in candidates if not unit.is_whole and _says_enough(unit)]
        by_wording: dict[str, list[Unit]] = {}
        are_equal = len({unit.source for unit in units}) == 1  # which spares parsing them
        for unit in units:
            by_wording.setdefault("" if are_equal else unit.wording, []).append(unit)
        groups += [group for group in by_wording.values() if len(group) > 1]
    return groups


def _says_enough(unit: Unit) -> bool:
    words = word_count(unit.document.source(unit.block)) - (unit.block.kind == "item")
    return words >= MIN_WORDS or (words >= MIN_RULE_WORDS and unit.modality != "info")


def _is_slight(unit: Unit) -> bool:
    return word_count(unit.source) < MIN_NOTED_WORDS or unit.source.endswith((":", "：", ":**"))


def goes_with_its_section(bundle: Bundle, unit: Unit) -> bool:
    finding = bundle.derive(RepeatedSections).over(unit.path, unit.block)
    return bool(finding and finding.edit)


def _may_matter(bundle: Bundle, unit: Unit) -> bool:
    """A copy that is sure to stay, and too slight to report, needs no search for a witness."""
    if goes_with_its_section(bundle, unit):
        return False
    stays = unit.source.endswith((":", "：")) or bundle.derive(ProtectedFiles).signed(unit.path)
    return not (stays and _is_slight(unit))


class Copies:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._remains: dict[str, Remains] = {}
        self._pinned: set[Block] = set()
        self._noted: set[Block] = set()
        self._decided: dict[Block, Copy] = {}
        self._guarantees = dict(guaranteed_units(bundle))
        self.guaranteed = [
            self._weigh(unit, guarantees)
            for unit, guarantees in self._guarantees.items()
            if bundle.settings.reports(BY_ENVIRONMENT, unit.path)
        ]
        offered = [
            (unit, offers)
            for group in bundle.derive(sayings)
            for siblings in [Siblings(group)]
            for unit in group
            if _may_matter(bundle, unit) and (offers := siblings.offers(bundle, unit))
        ]
        # Upstream files are settled first, so a copy is never weighed against one that may go.
        across = any(other.path != unit.path for unit, offers in offered for other in offers)
        depth = cache(self._depth) if across else lambda path: 0
        offered.sort(key=lambda each: (depth(each[0].path), each[0].path, each[0].block.start))
        for unit, offers in offered:
            is_decided = not self._noted.isdisjoint((unit.block, *unit.block.ancestors()))
            if not is_decided and unit.block not in self._pinned:
                self._decide(unit, offers)
        self.all = list(self._decided.values())

    def _weigh(self, unit: Unit, guarantees: list[Guarantee]) -> Guaranteed:
        guarantee = min(guarantees, key=lambda each: disagreement(each, unit) is not None)
        found = Guaranteed(unit, guarantee, disagreement(guarantee, unit))
        found.kept = (
            found.kept
            or immovable(self._bundle, unit)
            or _completes_lead_in(unit)
            or set_aside_earlier(self._bundle, unit)
            or follows_an_exception(self._bundle, unit, self._guarantees)
            or self._relied_on_beyond(unit, guarantee)
            or needed_by_others(self._bundle, guarantee, unit, self._guarantees)
        )
        if not found.kept:
            found.kept, found.heading = self._take(unit)
        if not found.kept:
            self._noted.add(unit.block)
        return found

    def _relied_on_beyond(self, unit: Unit, guarantee: Guarantee) -> Kept | None:
        for each in self._bundle.derive(removal_statuses):
            path = each.document.path if each.document and each.witness is unit else None
            if path and not applies_to(self._bundle, guarantee, path):
                reason = f"{self._bundle.local(path)} relies on it, and has no such guarantee"
                return Kept("narrower scope", reason, "widen the guarantee's `resources`")
        return None

    def _take(self, unit: Unit) -> tuple[Kept | None, Block | None]:
        reason, heading = self.remains(unit).take(unit.block)
        return Kept("tied to its place", reason) if reason else None, heading

    def _depth(self, path: str) -> int:
        if path in self._bundle.derive(Contracts).entries:
            return 0
        return len(self._bundle.derive(ReadOrder).upstream(path))

    def remains(self, unit: Unit) -> Remains:
        if unit.path not in self._remains:
            self._remains[unit.path] = Remains(self._bundle, unit.document)
        return self._remains[unit.path]

    def stays(self, path: str, block: Block) -> bool:
        return path not in self._remains or self._remains[path].holds(block)

    def _decide(self, unit: Unit, offers: list[Unit]) -> None:
        reports = self._bundle.settings.reports
        copies = [
            Copy(unit, other, None)
            for other in offers
            if self.stays(other.path, other.block)
            and not goes_with_its_section(self._bundle, other)
        ]
        copies = [copy for copy in copies if reports(copy.rule, unit.path)]
        if not copies:
            return
        for copy in copies:
            copy.kept = objection(self._bundle, copy.other, unit.path, unit.scope)
            copy.kept = copy.kept or why_needed(self._bundle, unit, copy.other)
            if not copy.kept:
                break
        else:
            copy = copies[0]
        copy.kept = (
            copy.kept
            or immovable(self._bundle, unit)
            or other_text(self._bundle, unit.document, copy.other.document)
            or repeated_on_purpose(self._bundle, unit, copy.other)
        )
        if copy.kept:
            copy = self._earlier_instead(copies) or copy
        if not copy.kept:
            copy.kept, copy.heading = self._take(copy.unit)
        if not copy.kept:
            self._pinned.update((copy.other.block, *copy.other.block.ancestors()))
        if not copy.kept or self._worth_noting(copy):
            self._noted.add(copy.unit.block)
            self._decided[copy.unit.block] = copy

    def _earlier_instead(self, copies: list[Copy]) -> Copy | None:
        bundle, later = self._bundle, copies[0].unit
        if all(copy.rule == IN_FILE for copy in copies) and is_habit(bundle, later):
            return None  # only its first copy may be free to move to a shared module
        for earlier in (copy.other for copy in copies):
            if (
                earlier.block not in self._pinned
                and may_give_way(bundle, earlier, later)
                and not objection(bundle, later, earlier.path, earlier.scope)
                and not other_text(bundle, later.document)
            ):
                return Copy(earlier, later, None)
        return None

    def _worth_noting(self, copy: Copy) -> bool:
        """Repeated labels and sample text are no news, even as information."""
        unit = copy.unit
        return (
            not _is_slight(unit)
            and not unit.scope.quoted
            and unit.path not in self._bundle.derive(ProtectedFiles).handed_on
        )

    @cached_property
    def recorder(self) -> Recorder:
        return Recorder(self._bundle, self.stays)

    def finding(self, copy: Copy) -> Finding:
        unit, other = copy.unit, copy.other
        place = unit.derive(_place)
        note = "the other copy" if copy.kept else "this copy stays"
        related = (other.derive(_place)._replace(note=note),)
        message = f"{self._bundle.local(other.path)} already says this"
        if copy.rule == IN_FILE:
            message = f"this repeats line {related[0].line}"
        if copy.kept:
            return copy.kept.finding(place, message, related)
        kind = "literal" if unit.source == other.source else "coverage"
        witness = Witness(kind, other.path, related[0].line, other.block.start)
        record = self.recorder.removal(unit, copy.rule, kind, self.recorder.spot(other))
        edit = removal_edit(self._bundle, unit, copy.heading, witness, record)
        return Finding(place, message, "remove this copy", related, edit)


def _place(unit: Unit) -> Place:
    return place_in(unit.document, unit.block.start, unit.block.end)


def removal_splices(unit: Unit, heading: Block | None) -> tuple[Splice, ...]:
    spans = [unit.document.line_span(heading.start, heading.end)] if heading else []
    return tuple(Splice(unit.path, *span, whole_lines=True) for span in (*spans, unit.span))


def removal_edit(
    bundle: Bundle, unit: Unit, heading: Block | None, witness: Witness, record: Removal
) -> Edit:
    splices = removal_splices(unit, heading)
    removed = b"".join(unit.document.data[splice.start : splice.end] for splice in splices)
    return Edit(
        Stage.REMOVE,
        splices,
        tokens=count_tokens(removed, bundle.settings.tokenizer),
        witness=witness,
        records=(record,),
    )


def _completes_lead_in(unit: Unit) -> Kept | None:
    lead_in, block = unit.scope.lead_in, unit.block
    top = block.parent if block.kind == "item" and block.parent else block
    if lead_in and (unit.modality == "info" or lead_in in (top.sibling(-1), top.parent)):
        return Kept("tied to its place", "it completes its lead-in")
    return None
