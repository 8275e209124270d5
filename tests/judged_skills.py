"""Skills on which a judge is asked for verdicts."""

from helpers import filler

KEPT = "- Always run the tests before you commit.\n"
COPY = "- You must execute the tests before committing.\n"
OTHER = "- Never leave the working tree dirty at the end.\n"
ROOT = f"# A\n\n## Rules\n\n{KEPT}\n## Branches\n\nFor releases, read [the guide](guide.md).\n"
GUIDE = f"# Guide\n\n{OTHER}{COPY}"
FILES = {"a/SKILL.md": ROOT, "a/guide.md": GUIDE}
REMOVED = {"a/guide.md": f"# Guide\n\n{OTHER}"}
SCANS = filler(1, 30)
HEAVY = {
    "skillzip.toml": "[budget]\nactivation = 400\n",
    "a/SKILL.md": f"# A\n\nRead the file.\n\n## Scans\n\n{SCANS}",
}
