"""What the sentence around a path says about it, in English, Chinese and Japanese."""

from functools import cached_property

from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.file_roles import is_script
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.fences import is_shown
from skillzip_lint.markdown.list_markers import MARKER
from skillzip_lint.markdown.references import Reference
from skillzip_lint.markdown.surrounding_text import sentence_around

_ONE_LINE = str.maketrans("\n\u00a0", "  ", "\r")
_MARKS = r"[\s`*\"'“「\[]*"
"""What may stand between a word and the path."""
_SKILL_NAME = r"[`*]+/?[a-z0-9]+(?:[-:][a-z0-9]+)+[`*]+"

# "See X", "Read X"
_SEE = r"\b(?:see|consult|refer to)(?: also| the)?|参见|詳見|详见|请见|参阅"
_READ_BEFORE = regex(
    rf"(?i)(?:(?:{_SEE})\**[:：]?|\b(?:read|load|follow)(?: the \w+ in)?|阅读){_MARKS}$"
)
_READ_AFTER = regex(r"[`*」\s]*を(?:参照|読)")
# "Run X", "python X", and X at the start of a command
_PROGRAMS = r"python[\d.]*|bash|sh|node|bun|tsx|ruby|pwsh|source"
_RUN = regex(
    rf"(?i)(?:(?<![\w.-])(?:{_PROGRAMS}|(?:re-?)?run|execute)"
    rf"(?: -\S+)*:?\s|运行|执行|&&|\$\(){_MARKS}$"
)
_INTERPRETER = regex(rf"(?<![\w.-])(?:{_PROGRAMS}|(?:uv|bun|deno) run)(?: -\S+)* [\"']?$")
_SHELLS = (None, "", "bash", "sh", "shell", "zsh", "console", "powershell", "text")
_FORBIDDEN = regex(rf"(?i)(?:\bnot|\bnever|n't)\W* \w+{_MARKS}$")
# "- X: what it holds", "| Task | X |", "Template: X"
_ENTRY_BEFORE = regex(rf"(?:{MARKER}|\|(?:.*\|)?|\W{{0,5}}[^:：]{{1,40}}[:：])[\s`*]*")
_ENTRY_AFTER = regex(r"[`*\s]*(?:$|[:|—–：-])")
# "Save the result to X", "Create X", "-o X", "X is generated"
_WRITE_TO = (
    r"(?<!the )(?:write|written|save|store|cache|output|append|export|put|keep|record|log|move|"
    r"copy|rename|extract|split|add|create|generate|download|document|preserve)s?\b(?!-)"
    r"(?:(?!\b(?:see|read|per|us(?:e|ing)|with|follow\w*|from|run|via|\w+ed|according|template)\b)"
    r"[^;|()—:]){0,60}\b(?:to|as|into|in|at|under)|(?:saved|stored) (?:to|as|in|at)"
)
_CREATE = (
    r"(?:(?:writ|creat|generat|produc)(?:e|es|ing)|emits?|adds?|touch|tee|outputs?\W*:|delete|"
    r"remove)(?: (?:a|an|the|new|file|script|template))*:?"
)
_OUTPUT_BEFORE = regex(
    rf"(?i)(?:(?<![\w-])(?:{_WRITE_TO}|{_CREATE})|\s-o|--out\S*|"
    rf"(?:写入|寫入|保存|生成|创建|建立|输出|新建)(?:文件|脚本|到|至|为)*[:：]?)=?{_MARKS}$"
)
_OUTPUT_AFTER = regex(
    rf"(?i){_MARKS}」?(?:\(?(?:is|are|will be) (?:\w+ly )?(?:created|generated|written)|"
    r"(?:に|へ|を|として)(?:新規)?(?:保存|書き|出力|作成|生成))"
)
_REDIRECT = regex(r"\S\s+>>? ?[\"']?$")
_COMMENT = regex(r"(?i)\s*(?:#|//|--|<!--|/\*)\s*(?:file(?:name)?:\s*)?")
# "X, if it exists", "X (planned)", "X was removed", "the old X"
_ABSENT = regex(
    r"(?i)\b(?:(?:if|when|once) (?:it |one |they |the file )?"
    r"(?:exists?|present|available|shipped|created)|"
    r"(?:does not|doesn't|no longer) (?:exist|ship)s?|not (?:yet|shipped|bundled|included)|"
    r"(?:was|were|been) (?:removed|deleted|retired)|renamed|formerly|git-?ignored|"
    r"to be (?:created|added|written)|coming soon|(?-i:TODO|TBD))\b|"
    r"[(|] *(?:planned|future|removed|deleted|dropped|merged)\b|"
    r"已(?:迁移|删除|移除|废弃)|待.{0,8}(?:实现|补充|添加)|"
    r"如果存在|若存在|如存在|如有|があれば|存在する場合|存在すれば"
)
_ABSENT_BEFORE = regex(
    r"(?i)(?:\b(?:if|whether|no|not|old|original|former|legacy|retired)|\[ -[efx]|如果|若|原)"
    rf"{_MARKS}$"
)
_ANOTHER_FILE = regex(r"\w\.(?:md|py|sh|json|ya?ml)\b(?!`?,? (?:and |or )?`)")
_PAST_OR_FUTURE = regex(
    r"(?i)change ?log\W*$|(?:version|revision|change) history|roadmap\W*$|^\W*(?:future|planned)\b|"
    r"更新日志|变更记录|変更履歴"
)
# "e.g. X", "a name like X", "Bad: X"
_FOR_EXAMPLE = r"\be\.g\b\.?|\bfor (?:example|instance)\b|\bsuch as\b|例如|比如|例えば"
_EXAMPLE_BEFORE = regex(
    rf"(?i)(?:{_FOR_EXAMPLE}|例[:：]|^\W{{0,6}}examples?\W{{0,3}}:)(?![^(（]*[)）])(?!.*\bsee\b)|"
    rf"(?:\b(?:like|say|named|called)|如){_MARKS}$|"
    r"(?:\b(?:good|bad|avoid|wrong|correct)|错误|正确|反例)\W*[:：]|[❌✓✗]"
)
_EXAMPLES_FOLLOW = regex(rf"(?i)(?:{_FOR_EXAMPLE})[:：]$|^\W*(?:incorrect|wrong|bad)\b|[❌✗]|反例")
_EXAMPLE_COLUMN = regex(r"(?i)\W*(?:examples?|示例|例)\W*")
_SAMPLE_LANGUAGES = ("markdown", "md", "mdx", "diff", "gitignore", "dockerfile", "html")
# "the charts skill's X", "their X", "`chart-expert` (X)", "X in the charts skill"
_OWNER_BEFORE = regex(
    r"(?i)(?:(?:(?<![\w-])(?!(?<=the )skill)[\w`*-]+(?:[’']s|s[’'])|\bits|\btheir)(?: own)?\s|"
    r"(?:skill|技能|`) ?[的の])"
    rf"(?: ?`[^`]+`(?:,| and| or))*{_MARKS}$|(?:{_SKILL_NAME}|-\w+ skill)(?: skill| →)? [(（]?`?$"
)
_OWNER_AFTER = regex(
    rf"(?i)[`*]* (?:in|of|from) (?:the )?(?:(?!this|the )\S+ (?:skill|plugin)\b|{_SKILL_NAME})"
)
_A_SKILL = regex(r"(?i)(?<!this )(?<![\w/<{$-])(?:skills?|plugins?)(?![\w/>}-])|技能|スキル")
_IN_A_SKILL = regex(r"(?:\b(?:in|from|under) (?:the )?|在 ?)[`*]*\w+(?:-\w+)+[`*]* ?(?:skill|技能)")
_A_SKILL_NAME = regex(_SKILL_NAME)
_ITEM_ON_A_SKILL = regex(rf" *{MARKER} *{_SKILL_NAME}")
# "in the repository", "kubectl exec web -- X"
_PROJECT = regex(
    r"(?i)\b(?:repo(?:sitory)?(?!-)|upstream|checkout|clone\w*|codebase|container|source tree|"
    r"(?:the|target|user's|your) project|project(?:'s| root)|(?:docker|kubectl|ssh|cd)(?= ))\b|"
    r"项目|仓库|源码|プロジェクト|リポジトリ"
)
# "the bundled X", "X in this skill"
_BUNDLED = regex(rf"(?i)(?:\bthe bundled(?: \w+)?|同梱の){_MARKS}$")
_THIS_SKILL_BEFORE = regex(
    r"(?i)(?:\bthis skill(?:[’']s(?: own)?| (?:bundles|ships|includes))|"
    rf"[本当此]前? ?(?:skill|技能) ?(?:[目路][录径]下)?的|このスキルの){_MARKS}$"
)
_THIS_SKILL_AFTER = regex(r"(?i)[`*]* \(?(?:in|from|relative to) this (?:skill|directory)")


class PathSentence:
    """The sentence, table row or line of code that a path stands in."""

    def __init__(self, document: Document, reference: Reference) -> None:
        self.document, self.reference = document, reference
        self.block = document.block_at(reference.start)
        before, after = sentence_around(document, reference.start, reference.end)
        self.before, self.after = before.translate(_ONE_LINE), after.translate(_ONE_LINE)

    @property
    def is_to_read(self) -> bool:
        is_read = _READ_BEFORE.search(self.before[-30:]) or _READ_AFTER.match(self.after)
        return bool(is_read) and not _FORBIDDEN.search(self.before[-30:])

    @property
    def is_run(self) -> bool:
        """It is the program of a command, not an argument or a `file:line` that a tool prints."""
        if not is_script(self.reference.text) or self.after.startswith(":"):
            return False
        starts_line = self.block.kind == "code" and not self.before.strip(" \t$>\"'")
        is_program = starts_line or _RUN.search(self.before[-60:])
        is_forbidden = _FORBIDDEN.search(self.before[-30:])
        return bool(is_program) and self.block.language in _SHELLS and not is_forbidden

    @property
    def is_command(self) -> bool:
        """An interpreter runs it in a command that is written out, unlike "run `fill.py`"."""
        span = self.document.code_span_at(self.reference.start)
        if not (span or self.reference.form == "fence") or not self.is_run:
            return False
        code = self.document.text(span[0], self.reference.start) if span else self.before
        is_drawing = not code.isascii()
        return bool(_INTERPRETER.search(code[-60:])) and not is_drawing

    @property
    def is_listed(self) -> bool:
        """It stands alone in a list item or table cell, or after a label."""
        is_entry = _ENTRY_BEFORE.fullmatch(self.before) and _ENTRY_AFTER.match(self.after)
        return bool(is_entry) and self.reference.form not in ("fence", "front-matter")

    @cached_property
    def is_instruction(self) -> bool:
        return self.is_to_read or self.is_run or self.is_listed

    @property
    def is_output(self) -> bool:
        """The file is to be written, or a comment names it above the text to put in it."""
        if self.block.kind == "code" and _COMMENT.fullmatch(self.before):
            line_of = self.document.line_of
            return line_of(self.reference.start) <= line_of(self.block.start) + 2
        if self.reference.form in ("code", "fence") and _REDIRECT.search(self.before[-20:]):
            return True
        return bool(_OUTPUT_BEFORE.search(self.before[-120:]) or _OUTPUT_AFTER.match(self.after))

    @property
    def is_optional(self) -> bool:
        """The author knows that it may not be there."""
        return bool(_ABSENT_BEFORE.search(self.before[-20:])) or self.is_called_absent

    @property
    def is_called_absent(self) -> bool:
        # What is said beyond another file's name is said of that file.
        before, after = _ANOTHER_FILE.split(self.before)[-1], _ANOTHER_FILE.split(self.after)[0]
        if self.is_to_read or self.is_run:
            before = ""  # "if there is no plan, read X"
        return bool(_ABSENT.search(f"{before} {after[:80]}"))

    @property
    def is_past_or_future(self) -> bool:
        heading = self.document.heading_above(self.reference.start)
        title = self.document.source(heading)[:120] if heading else ""
        return bool(_PAST_OR_FUTURE.search(title) or _PAST_OR_FUTURE.search(self._introduction))

    @property
    def is_example(self) -> bool:
        return (
            self.block.language in _SAMPLE_LANGUAGES
            or self.document.data.startswith(b"<!--", self.block.start)
            or is_shown(self.document, self.reference.start)
            or self.after.startswith(("](", ")`"))  # a link that is shown in code
            or bool(_EXAMPLE_BEFORE.search(self.before) and "examples/" not in self.reference.text)
            or bool(_EXAMPLES_FOLLOW.search(self._introduction))
            or bool(
                _EXAMPLE_COLUMN.fullmatch(self._column) and "example" not in self.reference.text
            )
        )

    @property
    def _column(self) -> str:
        """The title of its column, if it stands in a table."""
        if self.block.kind != "table":
            return ""
        start = self.block.start
        titles = self.document.text(start, min(self.document.line_end(start), start + 400))
        return "".join(titles.split("|")[self.before.count("|") :][:1])

    @cached_property
    def _introduction(self) -> str:
        """The last sentence above its list, table or code block."""
        outer = self.block.outermost if self.block.parent else self.block
        above = outer.sibling(-1)
        if not above or outer.kind == "paragraph" or above.kind not in ("paragraph", "heading"):
            return ""
        text = self.document.text(max(above.start, above.end - 150), above.end)
        return text.translate(_ONE_LINE).rstrip(" *").rpartition(". ")[2]

    @cached_property
    def need_not_exist(self) -> bool:
        return self.is_example or self.is_output or self.is_optional

    @property
    def is_quoted(self) -> bool:
        """It is part of what a user might say, or of a line to write."""
        marks = self.before.count('"') + self.before.count("“") - self.before.count("”")
        return self.block.kind != "code" and marks % 2 == 1

    @property
    def names_another_owner(self) -> bool:
        owner = _OWNER_BEFORE.search(self.before[-100:]) or _OWNER_AFTER.match(self.after)
        return bool(owner) and not self.calls_it_bundled

    @property
    def mentions_a_skill(self) -> bool:
        """The word stands close by, and not in the description of a listed file."""
        after = "" if self.is_listed else self.after[:40]
        named = _A_SKILL.search(f"{self.before[-80:]} {after}") or _IN_A_SKILL.search(self.after)
        return bool(named) and not self.calls_it_bundled

    @property
    def is_near_a_skill_name(self) -> bool:
        return bool(_A_SKILL_NAME.search(f"{self.before[-80:]} {self.after[:50]}"))

    @property
    def opens_with_a_skill_name(self) -> bool:
        """It stands in a list item that is about that skill."""
        start = self.document.text(self.block.start, min(self.block.start + 80, self.block.end))
        return bool(_ITEM_ON_A_SKILL.match(start))

    @property
    def mentions_a_project(self) -> bool:
        if self.block.kind == "code" or self.is_listed:  # what follows says what the file does
            return bool(_PROJECT.search(self.before))
        return bool(_PROJECT.search(f"{self.before} {self.after}"))

    @property
    def calls_it_bundled(self) -> bool:
        return bool(_BUNDLED.search(self.before[-60:])) or self.names_this_skill

    @property
    def names_this_skill(self) -> bool:
        before = _THIS_SKILL_BEFORE.search(self.before[-60:])
        return bool(before or _THIS_SKILL_AFTER.match(self.after))
