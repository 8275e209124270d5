from collections.abc import Iterator

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.rules.helpers import key_place, valid_front_matter
from skillzip_lint.rules.rule import rule

LIMITS = {"description": 1024, "compatibility": 500}


@rule("skill-description", "spec", "error")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A skill's `description` is missing, or against the Agent Skills specification.

    The description is all that an agent knows of a skill when it chooses one. It must be a
    string of 1 to 1,024 characters. The optional `compatibility` may have up to 500.
    """
    for document, matter in valid_front_matter(bundle):
        field = matter.fields.get("description")
        if field and field.text is None:
            place = key_place(document, matter, "description")
            yield Finding(place, "`description` is not a string", "put the value in quotes")
        elif not matter.text("description"):
            place = key_place(document, matter, "description")
            hint = "say what the skill does and when to use it"
            yield Finding(place, "the front matter has no `description`", hint)
        for key, limit in LIMITS.items():
            if (length := len(matter.text(key))) > limit:
                message = f"`{key}` has {length:,} characters; the limit is {limit:,}"
                yield Finding(key_place(document, matter, key), message)
