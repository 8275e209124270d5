from collections.abc import Iterator

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.cost_change import costs_since
from skillzip_lint.bundle.costs.meter import ADVISED_ACTIVATION, Meter
from skillzip_lint.bundle.costs.section_sizes import main_sections
from skillzip_lint.bundle.costs.tokens import exceeds
from skillzip_lint.bundle.findings import Finding, Place, Stage, place_in
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.bundle.vendored import is_vendored
from skillzip_lint.markdown.document import Document
from skillzip_lint.rules.helpers import skill_documents, start_of
from skillzip_lint.rules.rule import rule

HEAVIEST = 3
NEARLY_ADVISED = ADVISED_ACTIVATION * 105 // 100
"""Tokenizers differ by this much, and a host's own is often not public."""


@rule("over-budget", "cost", "warning", fix=(Stage.SPLIT,))
def check(bundle: Bundle) -> Iterator[Finding]:
    """A cost layer is over its token budget.

    With no config, a SKILL.md body over the 5,000 tokens that the Agent Skills specification
    advises is a warning: it is paid on every use, and a host that compacts the conversation may
    keep only that much. Up to 5% over is information, since the host may count differently. The
    finding is also only information for a vendored skill, which is one under `vendor/`, or
    installed and listed in `skills-lock.json`.

    `--fix --split` brings such a file under its budget by moving whole sections to `references/`:
    see [Splitting](../split.md). The finding says what that would do. If the file can't be made to
    fit, the finding says which text can't move, and how to let it move.

    A budget that you set is an error:

    ```toml
    [budget]
    catalog = 150        # name and description
    activation = 3000    # the body of each SKILL.md
    path = 12000         # the costliest route to a document
    deployment = 80000   # every text file
    growth = "10%"       # of any of these, in one change

    [budget.files]       # single text files, by glob; the last glob that names a file holds
    "**/references/*.md" = 4000
    "skills/triage/SKILL.md" = 800

    [bundle."skills/pdf".budget]    # in place of the first four above
    activation = 6000
    ```

    A glob that names a SKILL.md limits its body. If `activation` is set too, the lower limit
    holds, and `--split` aims at that one. For a limit on all descriptions together, see
    [`descriptions-over-budget`](descriptions-over-budget.md).

    `growth` needs something to compare with: `--base`, `--staged` or the hooks. A change that
    lowers the bundle's cost as a whole, as a fix does, may raise one layer.
    """
    budget, meter = bundle.settings.budget_of(bundle.root), bundle.derive(Meter)
    for document, limit in _oversized(bundle):
        yield _activation(bundle, document, meter.loaded(document.path), limit)
    if bundle.settings.file_budgets:
        yield from _large_files(bundle)
    root = bundle.document(bundle.entry)
    if not root:
        return
    if bundle.past and bundle.settings.growth is not None:
        yield from _growth(bundle, bundle.settings.growth)
    if "catalog" in budget and meter.catalog > budget["catalog"]:
        yield _over(root, "catalog", meter.catalog, budget["catalog"], "shorten the description")
    if "path" in budget:
        worst = max(meter.destinations, key=meter.path)
        if meter.path(worst) > budget["path"]:
            hint = f"the costliest route ends at {bundle.local(worst)}"
            yield _over(root, "worst path", round(meter.path(worst)), budget["path"], hint)
    if "deployment" in budget and meter.deployment > budget["deployment"]:
        files = sorted(meter.shipped, key=lambda path: -meter.shipped[path][0])[:HEAVIEST]
        listed = ", ".join(f"{bundle.local(p)} ({meter.shipped[p][0]:,})" for p in files)
        hint = f"the heaviest files are {listed}"
        yield _over(root, "deployment", meter.deployment, budget["deployment"], hint)


def is_to_be_split(bundle: Bundle) -> bool:
    """Whether a fix will try to split one of its skills. This is known without any plan."""
    is_on = bundle.settings.split and check.name in bundle.settings.rules
    return is_on and any(not _why_whole(bundle, document) for document, _ in _oversized(bundle))


def _oversized(bundle: Bundle) -> Iterator[tuple[Document, int]]:
    """Each SKILL.md that is over its limit, with that limit."""
    for document in skill_documents(bundle):
        limit = bundle.settings.activation_limit(document.path) or ADVISED_ACTIVATION
        if exceeds(document.data[document.body_start :], limit, bundle.settings.tokenizer):
            yield document, limit


def _why_whole(bundle: Bundle, document: Document) -> str:
    """Why it may not be split, or ""."""
    from skillzip_lint.edits.move.new_files import NewFiles

    reason = bundle.derive(ProtectedFiles).reason_against_split(document.path)
    kept = NewFiles(bundle).objection(document.path)
    return reason or (kept.reason if kept else "")


def _large_files(bundle: Bundle) -> Iterator[Finding]:
    skills = {document.path for document in skill_documents(bundle)}
    for path in bundle.files:
        limit = bundle.settings.file_limit(path)
        if not limit or path in skills or bundle.size(path) <= limit:  # a token is a byte or more
            continue
        tokens, _ = bundle.derive(Meter).size_of(path)
        if tokens > limit:
            message = f"the file is {tokens:,} tokens; the budget is {limit:,}"
            hint = "shorten it, or divide it into files that are read separately"
            yield Finding(Place(path), message, hint, severity="error", measure="file", size=tokens)


def _growth(bundle: Bundle, percent: float) -> Iterator[Finding]:
    before, after = costs_since(bundle)
    if not before or after.objective <= before.objective:
        return
    grown = [
        f"{layer} from {old:,} to {new:,} tokens (+{(new - old) / max(old, 1):.1%})"
        for layer, old, new in [
            ("catalog", before.catalog, after.catalog),
            ("activation", before.activation, after.activation),
            ("worst path", before.path_max, after.path_max),
            ("deployment", before.deployment, after.deployment),
        ]
        if (new - old) * 100 > old * percent
    ]
    if grown:
        message = f"this change raises {', '.join(grown)}; the growth budget is {percent:g}%"
        hint = "make room by cutting something else, or raise `budget.growth`"
        yield Finding(Place(bundle.entry), message, hint, severity="error")


def _over(root: Document, layer: str, tokens: int, limit: int, hint: str) -> Finding:
    message = f"the {layer} cost is {tokens:,} tokens; the budget is {limit:,}"
    return Finding(start_of(root), message, hint, severity="error", measure=layer, size=tokens)


def _activation(bundle: Bundle, document: Document, tokens: int, limit: int) -> Finding:
    is_set = bundle.settings.activation_limit(document.path) is not None
    is_ours_to_cut = tokens > NEARLY_ADVISED and not bundle.derive(is_vendored)
    name = "budget" if is_set else "advised limit"
    finding = Finding(
        start_of(document),
        f"the body is {tokens:,} tokens; the {name} is {limit:,}",
        severity="error" if is_set else "warning" if is_ours_to_cut else "info",
        measure="activation",
        size=tokens,
    )
    reason = _why_whole(bundle, document)
    if not reason:
        return _with_split(bundle, document, finding, tokens, limit)
    hint = f"move what only some tasks need into references (--split leaves it: {reason})"
    if bundle.derive(ProtectedFiles).signed(document.path):
        hint = "the bundle is signed; `skillzip-lint view --split` writes a split copy"
    sections = main_sections(document, bundle.settings.tokenizer)
    related = tuple(
        place_in(document, section.start, section.start, f"{section.tokens:,} tokens")
        for section in sorted(sections, key=lambda section: -section.tokens)[:HEAVIEST]
    )
    return finding._replace(hint=hint, related=related)


def _with_split(
    bundle: Bundle, document: Document, finding: Finding, tokens: int, limit: int
) -> Finding:
    from skillzip_lint.edits.split.split_plan import (
        plan_split,  # a run with nothing over budget is spared it
    )

    split, hints = plan_split(bundle, document, tokens, limit), []
    if split.gain:
        hints.append(f"--fix --split would take it from {split.gain}")
    held = [each for each in split.held[:HEAVIEST] if each.tokens >= limit // 20]
    if held:
        hints.append(f"{'the rest' if split.gain else 'it'} stays, since {held[0].reason}")
        hints.append(held[0].remedy)
    related = tuple(
        place_in(document, each.offset, each.offset, f"{each.tokens:,} tokens stay: {each.reason}")
        for each in held
    )
    edit = split.edit if bundle.settings.split else None
    return finding._replace(
        hint="; ".join(hints),
        related=related,
        edit=edit,
        done=split.done,
        split=split.gain,
    )
