from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Stage
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.bundle.resolver import split_link, split_variable
from skillzip_lint.bundle.same_file import is_same_file
from skillzip_lint.edits.link_text import path_splice
from skillzip_lint.files.config.settings import Severity
from skillzip_lint.rules.helpers import edge_place, edges_that, repair, similar_file
from skillzip_lint.rules.routing.doubtful_links import is_in_doubt
from skillzip_lint.rules.routing.renames import RenamedFiles
from skillzip_lint.rules.routing.sample_links import is_meant_link
from skillzip_lint.rules.rule import rule


@rule("broken-link", "routing", "error", fix=(Stage.REPAIR,))
def check(bundle: Bundle) -> Iterator[Finding]:
    """A link or image has no target.

    An agent that is sent to a missing file goes on without it. A link is looked up from its own
    file, then from its skill's root. URLs are never fetched. Placeholders such as `(url)` or
    `(path/to/file.md)`, links in templates, samples and quotes, citations of a source line, and
    targets that .gitignore covers are not reported.

    When no file fits the path, the finding is only information in these cases:

    - The link stands in quotes, or after a code fence that another fence has closed too early.
    - The link stands in a document in which no link works, and that document is a form, an example,
      a guide to writing skills or another project's README.
    - The link stands in a reference in which no link works, and leads into a missing folder.
    - The sentence says that the file is optional or yet to be written.
    - The page was copied from a site: see `broken-anchor`.
    - The link leads into a project's `src/` or `docs/`, or to a file in a folder tree that the text
      draws.

    Two kinds of link are errors even then: a link from SKILL.md into one of the skill's folders,
    and a link whose target has just been deleted. A skill that is not meant to be listed gets only
    information: see `front-matter`.

    With `--base`, `--staged` and the hooks, a file that the change has renamed within its bundle
    is one finding, and `--fix` writes the new name in every link and path that led to it.

    Otherwise `--fix` repairs a link when exactly one file fits its path and there is evidence that
    it is the same file, not another subject's file of that name:

    - The path names a folder of its own, as `../../pdf/forms.md` names `pdf`, and no such folder
      lies where the link leads. The number of `../` is wrong, or that skill now stands beside this
      one. A folder is dropped from the path only if links to several files name it.
    - The path names no such folder, and the repair crosses only folders such as `references/` and
      `docs/`. Each word of the file's title must then stand in its path or on the link's line.
      Unless the path opens with `../`, the file must also hold most words of that line.

    Unless it is a SKILL.md, the file must hold most words of the link's text.

    The link must also send the agent to the file: it stands in an order to read it or in an index,
    and not under a lead-in or in a sample. A path that any project may have, such as `setup.md` or
    `docs/setup.md`, is repaired only in a section that holds nothing but routes, and only if
    nothing else in the skill names the file correctly, and the document speaks of no project, of
    no files beside it and of no links. Nor may the skill's prose speak of the file's subject, or
    the file open with a negation or "only".

    A link that leaves the bundle is not led back into it, since it may mean a file that is
    installed beside it. Nor is a link repaired if a script or command names its file, and so may
    write it. A name without a folder is not led to a file that only other references use, or that
    never names the subject of the link's heading.

    The rule only suggests any other matching file, or one with a similar name. A name that any
    project has, such as `README.md` or `docs/`, never counts as a match. No link is repaired where
    Markdown pairs the fences wrongly, which happens when a fence stands right under an HTML tag.
    """
    renamed = bundle.derive(RenamedFiles)
    yield from renamed.findings(with_links=True)
    for document, edge in edges_that(bundle, "missing", "escapes"):
        resolution = edge.resolution
        if (edge.source, edge.reference.start) in renamed.covered:
            continue
        if not edge.is_link or (resolution.how == "escapes" and not edge.targets):
            continue
        if bundle.is_hidden(resolution.path) or not is_meant_link(bundle, document, edge):
            continue
        written, folder = split_link(edge.reference.text)[0], paths.parent(edge.source)
        place, message = edge_place(document, edge), f"`{written}` does not exist"
        severity: Severity = "info" if is_in_doubt(bundle, document, edge) else "error"
        edit, done = None, ""
        if edge.targets and not split_variable(written)[0]:
            fixed = paths.relative(edge.targets[0], folder) + ("/" if written.endswith("/") else "")
            hint = f"did you mean `{fixed}`?"
            at = edge.reference.used_at
            # The edit of a signed file is dropped with that reason, so it needs no evidence.
            if severity == "error" and (
                bundle.derive(ProtectedFiles).signed(edge.source)
                or is_same_file(bundle, document, at, written, edge.targets[0])
            ):
                edit = repair(path_splice(document, edge, fixed))
                done = f"{message}; it is now `{fixed}`"
        else:
            hint = similar_file(bundle, resolution.path, folder)
        yield Finding(place, message, hint, edit=edit, severity=severity, done=done)
