"""The fingerprints of a skill: small enough to hold for a whole repository at once."""

import hashlib
from itertools import pairwise
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text, word_count

MIN_WORDS = 40
"""A shorter text is alike by chance, or not worth a finding."""
HOSTS = "agents|claude|codex|cursor|gemini|github|hermes|kiro|openclaw|opencode|windsurf"
HOST_FOLDER = regex(rf"(?<![\w.])\.(?:{HOSTS})/")
_PLACED = regex(rf"\.(?:\./|(?:{HOSTS})/)".encode())


class Fingerprint(NamedTuple):
    skill: str
    path: str
    start: int
    title: str | None
    """A section's heading; None for a whole file."""
    digest: bytes
    is_long: bool

    @property
    def local(self) -> str:
        return paths.inside(self.path, self.skill)


class SkillFingerprints(NamedTuple):
    bundle: str
    folder: str
    name: str
    description: str
    description_at: int
    files: list[Fingerprint]
    """Of SKILL.md, only the body: hosts differ in the front matter that they take."""
    sections: list[Fingerprint]


def fingerprints_of(bundle: Bundle) -> list[SkillFingerprints]:
    found: dict[str, SkillFingerprints] = {}
    for folder in bundle.skills:
        entry = bundle.document(bundle.skill_file(folder))
        matter = entry and entry.front_matter
        field = matter and matter.fields.get("description")
        name = (matter and matter.text("name")) or bundle.folder_name(folder)
        description = " ".join(matter.text("description").split()) if matter else ""
        at = field.start if field else 0
        found[folder] = SkillFingerprints(bundle.root, folder, name, description, at, [], [])
    for path in bundle.for_agent:
        # What a symlink leads to can't drift: it is no copy.
        is_own, skill = bundle.files[path] == path, found[bundle.owner(path)]
        document = bundle.document(path) if paths.is_markdown(path) else None
        data = None if bundle.settings.excludes(path) else bundle.read(path)
        if data is None:
            continue
        start = document.body_start if document and paths.name(path) == paths.SKILL_FILE else 0
        whole = _fingerprint(skill.folder, path, start, None, data[start:])
        skill.files.append(whole._replace(is_long=whole.is_long and is_own))
        if document and is_own:
            skill.sections.extend(_sections(skill.folder, document))
    return list(found.values())


def _sections(skill: str, document: Document) -> list[Fingerprint]:
    titles = {document.body_start: ""}
    titles |= {document.line_start(h.start): own_text(document, h) for h in document.headings}
    return [
        _fingerprint(skill, document.path, start, titles[start], document.data[start:end])
        for start, end in pairwise([*titles, len(document.data)])
    ]


def _fingerprint(skill: str, path: str, start: int, title: str | None, data: bytes) -> Fingerprint:
    """Line ends, spacing, the depth of `../` and a host's folder in a path are no difference."""
    text = _PLACED.sub(b"", data).decode("utf-8-sig", "surrogateescape")
    # Outside Markdown, indentation may be meaning.
    is_prose = paths.is_markdown(path)
    text = " ".join(text.split()) if is_prose else text.replace("\r\n", "\n").rstrip()
    digest = hashlib.blake2b(text.encode(errors="surrogateescape"), digest_size=12).digest()
    return Fingerprint(skill, path, start, title, digest, word_count(text[:2000]) >= MIN_WORDS)
