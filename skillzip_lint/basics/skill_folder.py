"""Telling cheaply whether a file on disk belongs to a skill."""

import os

USUAL_SPELLINGS = ("SKILL.md", "skill.md", "Skill.md", "SKILL.MD")


def skill_folder(file: str) -> str | None:
    """The nearest folder above this absolute path that has a SKILL.md, within its repository."""
    folder = file
    while folder != (folder := os.path.dirname(folder)):
        if any(os.path.isfile(os.path.join(folder, name)) for name in USUAL_SPELLINGS):
            return folder
        if os.path.lexists(os.path.join(folder, ".git")):
            break
    return None
