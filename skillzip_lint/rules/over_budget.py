from collections.abc import Iterator

from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.locks import Locks
from skillzip_lint.bundles.origins import is_vendored
from skillzip_lint.cost.history import costs_since
from skillzip_lint.cost.layers import ADVISED_ACTIVATION, Meter
from skillzip_lint.cost.sections import Section, main_sections
from skillzip_lint.cost.tokens import exceeds
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.scopes import title_of
from skillzip_lint.findings import Finding, Place, place_in
from skillzip_lint.rules.rule import rule
from skillzip_lint.rules.shared import skill_documents, start_of
from skillzip_lint.transforms.capsules import MARKER, branches
from skillzip_lint.transforms.moving import body_under, bond_of

HEAVIEST = 3
NEARLY_ADVISED = ADVISED_ACTIVATION * 105 // 100
"""Tokenizers differ by this much, and a host's own is often not public."""


@rule("over-budget", "cost", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A cost layer is over its token budget.

    With no config, a SKILL.md body over the 5,000 tokens that the Agent Skills specification
    advises is a warning: it is paid on every use, and a host that compacts the conversation may
    keep only that much. Up to 5% over is information, since the host may count differently. So is
    a vendored skill: one under `vendor/`, or installed and listed in `skills-lock.json`.
    The finding lists the heaviest sections, each with the marker that would let `--fix` move it:
    see `inline-branch`.

    A budget that you set is an error:

    ```toml
    [budget]
    catalog = 150        # name and description
    activation = 3000    # the body of each SKILL.md
    path = 12000         # the dearest route to a document
    deployment = 80000   # every text file
    growth = "10%"       # of any of these, in one change
    ```

    `growth` needs something to compare with: `--base`, `--staged` or the hooks. A change that
    lowers the bundle's cost as a whole, as a fix does, may raise one layer.
    """
    budget, meter = bundle.settings.budget, bundle.derive(Meter)
    for document in skill_documents(bundle):
        limit = budget.get("activation", ADVISED_ACTIVATION)
        if exceeds(document.data[document.body_start :], limit, bundle.settings.tokenizer):
            yield _activation(bundle, document, meter.loaded(document.path), limit)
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
            hint = f"the dearest route ends at {bundle.local(worst)}"
            yield _over(root, "worst path", round(meter.path(worst)), budget["path"], hint)
    if "deployment" in budget and meter.deployment > budget["deployment"]:
        files = sorted(meter.shipped, key=lambda path: -meter.shipped[path][0])[:HEAVIEST]
        listed = ", ".join(f"{bundle.local(p)} ({meter.shipped[p][0]:,})" for p in files)
        hint = f"the heaviest files are {listed}"
        yield _over(root, "deployment", meter.deployment, budget["deployment"], hint)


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
    return Finding(start_of(root), message, hint, severity="error")


def _activation(bundle: Bundle, document: Document, tokens: int, limit: int) -> Finding:
    sections = main_sections(document, bundle.settings.tokenizer)
    heaviest = sorted(sections, key=lambda section: -section.tokens)[:HEAVIEST]
    related: list[Place] = [
        place_in(
            document,
            section.start,
            section.start,
            f"{section.tokens:,} tokens{_how_to_move(bundle, document, section)}",
        )
        for section in heaviest
    ]
    hint = f"put `{MARKER}` under each heading that only some tasks need, and run --fix"
    if reason := bundle.derive(Locks).reason(document.path):
        hint = f"move what only some tasks need into references (--fix leaves it: {reason})"
    is_set = "activation" in bundle.settings.budget
    is_ours_to_cut = tokens > NEARLY_ADVISED and not bundle.derive(is_vendored)
    name = "budget" if is_set else "advised limit"
    return Finding(
        start_of(document),
        f"the body is {tokens:,} tokens; the {name} is {limit:,}",
        hint,
        tuple(related),
        severity="error" if is_set else "warning" if is_ours_to_cut else "info",
    )


def _how_to_move(bundle: Bundle, document: Document, section: Section) -> str:
    heading = document.heading_above(document.line_end(section.start) - 1)
    body = body_under(document, heading) if heading and heading is not title_of(document) else None
    if not body or bundle.derive(Locks).signed(document.path):
        return ""
    if bond := bond_of(body):
        return f"; it can't move: {bond}"
    if any(branch.edit and branch.body.heading is heading for branch in bundle.derive(branches)):
        return "; --fix moves it"
    return f"; to move it: {MARKER.replace('...', f'the task needs {section.title[:60]}')}"
