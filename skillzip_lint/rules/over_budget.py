from collections.abc import Iterator

from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.cost.layers import Meter
from skillzip_lint.cost.sections import main_sections
from skillzip_lint.cost.tokens import exceeds
from skillzip_lint.documents.document import Document
from skillzip_lint.findings import Finding, Place, place_in
from skillzip_lint.rules.rule import rule
from skillzip_lint.rules.shared import skill_documents, start_of

ADVISED_ACTIVATION = 5000
HEAVIEST = 3


@rule("over-budget", "cost", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A cost layer is over its token budget.

    With no config, a SKILL.md body over the 5,000 tokens that the Agent Skills specification
    advises is a warning: it is paid on every use, and a host that compacts the conversation may
    keep only that much. The finding lists the heaviest sections.

    A budget that you set is an error:

    ```toml
    [budget]
    catalog = 150        # name and description
    activation = 3000    # the body of each SKILL.md
    path = 12000         # the dearest route to a document
    deployment = 80000   # every text file
    ```
    """
    budget, meter = bundle.settings.budget, bundle.derive(Meter)
    for document in skill_documents(bundle):
        limit = budget.get("activation", ADVISED_ACTIVATION)
        if exceeds(document.data[document.body_start :], limit, bundle.settings.tokenizer):
            yield _activation(bundle, document, meter.loaded(document.path), limit)
    root = bundle.document(bundle.entry)
    if not root:
        return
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


def _over(root: Document, layer: str, tokens: int, limit: int, hint: str) -> Finding:
    message = f"the {layer} cost is {tokens:,} tokens; the budget is {limit:,}"
    return Finding(start_of(root), message, hint, severity="error")


def _activation(bundle: Bundle, document: Document, tokens: int, limit: int) -> Finding:
    sections = main_sections(document, bundle.settings.tokenizer)
    heaviest = sorted(sections, key=lambda section: -section.tokens)[:HEAVIEST]
    related: list[Place] = [
        place_in(document, section.start, section.start, f"{section.tokens:,} tokens")
        for section in heaviest
    ]
    is_set = "activation" in bundle.settings.budget
    name = "budget" if is_set else "advised limit"
    return Finding(
        start_of(document),
        f"the body is {tokens:,} tokens; the {name} is {limit:,}",
        "move what only some tasks need into references",
        tuple(related),
        severity="error" if is_set else "warning",
    )
