from collections.abc import Iterable

from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.findings import Finding
from skillzip_lint.rules.rule import rule


@rule("repeated-across-skills", "redundancy", "warning", default=False)
def check(bundle: Bundle) -> Iterable[Finding]:
    """Skills copy each other, a host's mirror has drifted, or two descriptions read the same.

    Each group of skills gets one finding:

    - **Copies.** The same file, or the same section, of 40 words or more stands in several skills.
    - **Drifted mirrors.** A skill under a host's folder, such as `.claude/skills/pdf`, differs from
      `skills/pdf` or another host's copy. Skills with the same name and description count as
      mirrors too, wherever they are. Mirrors that agree are not reported. Of the front matter,
      only the description is compared.
    - **Descriptions that an agent can't choose between.** One has no word that the other lacks, and
      at least 85% of the other's words.
    - **A copy left behind.** With `--base`, `--staged`, the hooks and the Action: the change edits
      one copy and not the others. The pull-request report lists it as a new finding.

    Line ends, spacing in Markdown, the depth of `../` and a host's folder in a path make no
    difference. A check compares the skills under its paths, and a change is compared with all of
    them. Neither is cached.

    It is off by default and has no fix: skills install one by one, so most copies are meant, and a
    link from one skill to another would break. Turn it on with
    `extend-select = ["repeated-across-skills"]`.
    """
    return ()  # no one bundle can tell: review/siblings.py reports under this name
