import re
from collections.abc import Iterator
from itertools import islice, pairwise

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.findings import Edit, Finding, Splice, Stage, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.files.config.hosts import CLAUDE_CODE_KEYS, SPECIFIED_KEYS
from skillzip_lint.files.config.settings import Severity
from skillzip_lint.files.discovery import has_skill
from skillzip_lint.files.misnamed_skills import skill_file
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.front_matter_parser import MAX_BYTES, FrontMatter, parse_front_matter
from skillzip_lint.rules.helpers import skill_documents, start_of
from skillzip_lint.rules.rule import rule
from skillzip_lint.rules.spec.misspelled_keys import meant_key, misspelled_keys

NEIGHBOURS = 4

_KEY = regex(rb"(?m)^[\w-]+:(?=\s)")
_PLAIN_VALUE = regex(rb"""(?s)[\w-]+:[ \t]+([^\s"'|>&*!{#].*?)\s*""")
_LOOK_ALIKE = regex("(?m)^[\\w-]+(：|:\u00a0|:\u3000)".encode())
_CUT = regex(rb"[ \t]+#([^\r\n]*)")
_LATE_START = regex(rb"\s*+(?:---|(?:<!--(?:[^-]|-(?!->))*+-->\s*+)++---\s++[\w-]+:)")
_SIDECAR = regex(r"SKILL\.(?:md\.)?meta\.(?:json|ya?ml)")
_TITLED_SKILL = regex(r"(?i)\s*# [^\n]*(?:\bskill\b|技能|スキル)")
_PROSE_KEYS = ("description", "when_to_use", "compatibility")
_TEXT_KEYS = (*_PROSE_KEYS, "argument-hint", "title", "summary")
_USUAL_KEYS = ("version", "author", "tags")
_KNOWN_KEYS = (*SPECIFIED_KEYS, *CLAUDE_CODE_KEYS, *_USUAL_KEYS)
_KNOWN_KEY = "|".join(_KNOWN_KEYS).replace("-", "[-_]")
_SETTING = r"\w:\s*(?:(?:true|false|yes|no)\.?|\[[^\]]*\])\Z|\.\s+[a-z_-]+:\s"
_INNER_KEY = regex(rf"\s(?:{_KNOWN_KEY}):\s|{_SETTING}".encode())


@rule("front-matter", "spec", "error", fix=(Stage.REPAIR,))
def check(bundle: Bundle) -> Iterator[Finding]:
    """A SKILL.md has no front matter, or YAML that hosts can't read.

    A host that can't read the front matter doesn't list the skill, and usually doesn't say so.
    The commonest cause is a value with `: ` in it:

    ```yaml
    description: Use when: the user has a PDF
    ```

    `--fix` puts quotes around such a value, if that makes the whole front matter valid and the key
    takes only text, as `description` and `argument-hint` do. It leaves a value that holds another
    key, such as `allowed-tools: `, or that ends as a setting does, in `: true` or a list. It also
    waits until no key is misspelled, so that a skill doesn't load without a limit it should have.

    A warning is given for a description that ` #` cuts short, since YAML reads the rest of the
    line as a comment. Put the value in quotes.

    A warning is also given for a key that hosts ignore because it is misspelled, such as
    `allowed_tools` or `user-invokable`: it differs from a known key in case, in punctuation or by
    one letter. It is only information if the value is the default anyway. Other unknown keys are
    fine, unless `hosts` names a host that refuses them.

    A SKILL.md with no front matter at all is only information if it is used as a page: a nested one
    that its bundle sends the agent to, an index of skills at the top of a repository, or a source
    whose front matter a build takes from `SKILL.md.meta.json`. Missing front matter is also only
    information if the file lies outside any `skills` folder, among several others that have none.
    If its title calls it a skill, the finding is a warning.

    Some skills are not meant to be listed, and their front matter and size are not checked. These
    are skills under `archive/`, in an eval's workspace (`pdf-workspace/iteration-1/`), in a folder
    called `invalid` or in a skeleton's folder such as `_template` or `example-skill`, and skills
    whose name is a `{{placeholder}}`. In such a folder, other rules' warnings are only information.
    """
    for document in skill_documents(bundle):
        matter = document.front_matter
        if not matter:
            yield _missing(bundle, document)
        elif matter.error and (mark := _LOOK_ALIKE.search(document.data, matter.start, matter.end)):
            message = (
                "the front matter is not valid YAML: a wide colon or no-break space follows a key"
            )
            yield Finding(place_in(document, *mark.span(1)), message, "type a plain `: ` instead")
        elif matter.error:
            edit = _quoting(document, matter)
            place = place_in(document, matter.error_at, matter.error_at + 1)
            hint = "put the value in quotes" if edit else ""
            yield Finding(
                place, f"the front matter is not valid YAML: {matter.error}", hint, edit=edit
            )
        else:
            yield from _cut_values(document, matter)
            yield from misspelled_keys(document, matter)


def _missing(bundle: Bundle, document: Document) -> Finding:
    text = document.text(document.body_start, document.body_start + 200)
    if text.startswith("---"):
        return Finding(start_of(document), "the front matter has no closing `---` line")
    if _LATE_START.match(document.data, document.body_start):
        return Finding(start_of(document), "the front matter must start on the first line")
    hint = "start the file with `name` and `description` between two `---` lines"
    severity: Severity = "error"
    if _is_a_page(bundle, document.path):
        severity = "info"
    elif document.path == bundle.entry and _none_beside_it_has_any(bundle):
        severity = "warning" if _TITLED_SKILL.match(text) else "info"
    return Finding(start_of(document), "there is no front matter", hint, severity=severity)


def _none_beside_it_has_any(bundle: Bundle) -> bool:
    """Then they may be for something other than a host, unless their folder says otherwise."""
    folder, tree = paths.parent(bundle.root), bundle.tree
    if not folder or "skills" in folder.split("/"):
        return False
    beside = (paths.child(folder, name) for name in tree.folders_in(folder))
    skills = list(islice((each for each in beside if has_skill(tree, each)), NEIGHBOURS))
    documents = (bundle.target(skill_file(tree, each)) for each in skills)
    return len(skills) == NEIGHBOURS and not any(d and d.front_matter for d in documents)


def _is_a_page(bundle: Bundle, path: str) -> bool:
    if any(_SIDECAR.fullmatch(name) for name in bundle.tree.listing(paths.parent(path))):
        return True
    if path == bundle.entry:
        return not bundle.root and len(bundle.skills) > 1
    return not bundle.derive(Contracts).all[path].declared and any(
        edge.source != path for edge in bundle.derive(Graph).incoming.get(path, ())
    )


def _quoting(document: Document, matter: FrontMatter) -> Edit | None:
    data, splices = document.data, []
    if matter.end - matter.start > MAX_BYTES:
        return None
    starts = [key.start() for key in _KEY.finditer(data, matter.start, matter.end)]
    for start, end in pairwise([*starts, matter.end]):
        value = _PLAIN_VALUE.fullmatch(data, start, end)
        if value and parse_front_matter(data, start, end).error:
            # What may be a comment, or a key that was indented by mistake, is the author's call.
            if re.search(rb"\s#\s|\n\S|\n\s+[\w-]+:\s", value[1]):
                return None
            # Quotes would make one string of a list, a mapping, or two keys on one line.
            if value[0].partition(b":")[0].decode() not in _TEXT_KEYS or _INNER_KEY.search(
                value[1]
            ):
                return None
            if value[1].startswith(b"[") and b"]" not in value[1]:  # a list that was never closed
                return None
            splices.append(Splice(document.path, *value.span(1), _quoted(value[1])))
    fixed = data[: matter.end]
    for splice in reversed(splices):
        fixed = fixed[: splice.start] + splice.text + fixed[splice.end :]
    mended = parse_front_matter(fixed, matter.start, len(fixed))
    # A skill that loads at last must not do so without a limit that its author misspelled.
    if not splices or mended.error or any(map(meant_key, mended.fields.keys() - _KNOWN_KEYS)):
        return None
    return Edit(Stage.REPAIR, tuple(splices))


def _quoted(value: bytes) -> bytes:
    if b'"' in value or b"\\" in value:
        return b"'" + value.replace(b"'", b"''") + b"'"
    return b'"' + value + b'"'


def _cut_values(document: Document, matter: FrontMatter) -> Iterator[Finding]:
    for key in _PROSE_KEYS:
        field = matter.fields.get(key)
        cut = _CUT.match(document.data, field.value_end) if field and field.plain else None
        # After a full sentence, `# note` is a comment that was meant.
        if cut and not (cut[1][:1].isspace() and matter.text(key).endswith((".", "。"))):
            place = place_in(document, cut.start(1) - 1, cut.end())
            message = f"` #` starts a comment, so hosts never see the rest of `{key}`"
            yield Finding(place, message, "put the value in quotes", severity="warning")
