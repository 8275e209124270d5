"""Hands two versions of a bundle to the audit, and adds the check on cost."""

from dataclasses import replace

from skillzip_lint.audit.checks import find_faults
from skillzip_lint.audit.terms import Fault, Terms
from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.basics.patterns import matches
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.meter import compare
from skillzip_lint.bundle.costs.tokens import lines_within
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.bundle.renamed_files import renamed_files
from skillzip_lint.edits.remove.witnesses import KEPT_ROOT_TOKENS
from skillzip_lint.files.formats.lock_file import LOCK_FILE
from skillzip_lint.files.tree import Kind


def audit_meaning(
    before: Bundle, after: Bundle, restored: tuple[str, ...] = (), withdrawn: tuple[str, ...] = ()
) -> list[Fault]:
    """Faults, with paths relative to the bundle. `restored` is text that may come back."""
    terms = replace(_terms(before), restored=restored, withdrawn=withdrawn)
    return find_faults(contents(before), contents(after), terms)


def audit_rewording(before: Bundle, after: Bundle) -> list[Fault]:
    """A paraphrase may go only if the verdicts file, and not just the rewriter, says so."""
    from skillzip_lint.audit.rewordings import Claim, find_rewording_faults
    from skillzip_lint.files.formats.verdicts_file import ACCEPTING, read_verdicts

    verdicts = read_verdicts(before.tree)
    claims = [
        Claim(
            removal.witness_text,
            removal.text,
            verdict.question.about[0].text,
            verdict.question.about[-1].text,
            bool(removal.stand_in),
        )
        for removal in sorted(set(after.removals).difference(before.removals))
        if (verdict := verdicts.on(removal.verdict)) and verdict.answer in ACCEPTING
    ]
    return find_rewording_faults(contents(before), contents(after), _terms(before), claims)


def audit_cost(before: Bundle, after: Bundle) -> list[Fault]:
    old, new = compare(before, after)
    if new.objective < old.objective:
        return []
    message = (
        f"the objective J doesn't fall: {old.objective:,.1f} before, {new.objective:,.1f} after"
    )
    return [Fault("cost", paths.SKILL_FILE, 1, message)]


def contents(bundle: Bundle) -> dict[str, bytes]:
    return {
        bundle.local(path): _content(bundle, path)
        for path in bundle.files
        if paths.name(path) != LOCK_FILE
    }


def _content(bundle: Bundle, path: str) -> bytes:
    try:
        return bundle.tree.read(path)
    except UnreadableError as error:
        return f"{error}: {bundle.size(path)} bytes".encode()


def _judged_guards(bundle: Bundle) -> tuple[tuple[str, str], ...]:
    from skillzip_lint.files.formats.verdicts_file import read_verdicts

    given = (each for each in read_verdicts(bundle.tree).all if each.question.kind == "guard")
    return tuple((each.question.about[0].text.rpartition(" (")[0], each.answer) for each in given)


def _terms(bundle: Bundle) -> Terms:
    def full(path: str) -> str:
        return paths.join(bundle.root, path)

    def locked(path: str, only_split: bool) -> str:
        protected = bundle.derive(ProtectedFiles)
        return (
            protected.reason_against_split(full(path))
            if only_split
            else protected.reason(full(path))
        )

    entries = {bundle.local(path): () for path in bundle.inbound} | {
        bundle.local(path): tuple(map(bundle.local, entry.context))
        for path, entry in bundle.derive(Contracts).entries.items()
        if path not in bundle.inbound
    }
    tokenizer, environment = bundle.settings.tokenizer, bundle.settings.environment
    guarantees = environment.guarantees if environment else ()
    return Terms(
        entries,
        locked=locked,
        guaranteed=lambda path: [
            (each.content, each.guard) for each in guarantees if matches(path, each.resources)
        ],
        judged_guards=_judged_guards(bundle) if bundle.settings.reword else (),
        renamed={
            paths.name(old).casefold(): paths.name(new).casefold()
            for old, new in bundle.derive(renamed_files).items()
        },
        outside=lambda path: bundle.tree.kind(full(path)) in (Kind.FILE, Kind.FOLDER),
        within_kept_part=lambda data, line: line <= lines_within(data, KEPT_ROOT_TOKENS, tokenizer),
    )
