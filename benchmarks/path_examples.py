"""The dead paths of a repository, as they stand and as planted, with the signs that each shows."""

import os
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.recall_faults import Skill, deleted_file
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.config.loading import Options
from skillzip_lint.engine.workspace import locate, open_workspace
from skillzip_lint.rules import signs
from skillzip_lint.rules.company import Company, Missing
from skillzip_lint.rules.excuses import is_excused
from skillzip_lint.rules.ownership import candidates

MAX_SKILLS, MAX_FILES = 400, 400
SKILLS_TO_PLANT_IN, FAULTS_IN_A_SKILL = 100, 2


class Example(NamedTuple):
    repository: str
    document: str
    path: str
    is_planted: bool
    glance: signs.Signs
    signs: signs.Signs
    sentence: str


def examples_of(top: Path) -> list[Example]:
    os.chdir(top)
    workspace = open_workspace(locate(["."])[0], Options())
    roots = list({Path(root).name: root for root in workspace.roots}.values())  # no mirrors
    random.Random(top.name).shuffle(roots)
    found, planted = [], 0
    for bundle in map(workspace.bundle, roots[:MAX_SKILLS]):
        if len(bundle.files) <= MAX_FILES:
            faults = list(_planted(bundle)) if planted < SKILLS_TO_PLANT_IN else []
            planted += bool(faults)
            for is_planted, cases in ((False, candidates(bundle)), (True, faults)):
                found += [
                    _example(top.name, company, mentions, is_planted)
                    for company, mentions in cases
                    if not is_excused(company, mentions)
                ]
    return found


def _planted(bundle: Bundle) -> Iterator[tuple[Company, list[Missing]]]:
    """A path that led to a file until that was deleted is surely the skill's own."""
    faults = list(deleted_file(Skill(Path(bundle.root)))) if bundle.document(bundle.entry) else []
    random.Random(bundle.root).shuffle(faults)
    for fault in faults[:FAULTS_IN_A_SKILL]:
        [path] = (each.as_posix() for each in fault.changes)
        emptied = [folder for folder, files in bundle.folders.items() if files == (path,)]
        changed = bundle.changed(dict.fromkeys([path, *emptied]))  # git keeps no empty folder
        company = Company(changed, changed.document(changed.entry))
        if mentions := company.missing.get(bundle.local(path)):
            yield company, mentions


def _example(name: str, company: Company, mentions: list[Missing], is_planted: bool) -> Example:
    first = mentions[0]
    glance = signs.of_path(company, mentions)
    found = glance | signs.of_context(company, mentions)
    sentence = first.cues.before + first.cues.reference.text + first.cues.after
    return Example(name, company.document.path, first.text, is_planted, glance, found, sentence)
