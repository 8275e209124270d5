"""What the words around a path say about it, in English, Chinese and Japanese."""

from functools import cached_property

from skillzip_lint.bundles.roles import is_script
from skillzip_lint.documents.context import sentence_around
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.fences import is_leaked
from skillzip_lint.documents.references import Reference
from skillzip_lint.patterns import regex

_ONE_LINE = str.maketrans("\n", " ", "\r")
_MARKS = r"[\s`*\"'“「\[]*"
_ILLUSTRATES = regex(
    r"(?i)(?:\be\.g\b|\bfor (?:example|instance)\b|\bsuch as\b|例如|比如|例えば|例[:：]|"
    r"^\W{0,6}examples?\W{0,3}:)"
    r"(?![^(（]*[)）])(?!.*\bsee\b)|"
    r"(?:\b(?:like|say|named|called)|\b(?:good|bad|avoid|wrong|correct|allowed)\W*:.*|"
    r"(?:错误|正确|反例)\W*[:：].*|如)"
    rf"{_MARKS}$|[❌✓✗]"
)
_WARNS = regex(r"(?i)\b(?:incorrect|wrong|bad)\b|[❌✗]|错误(?:示|写|用)|反例|悪い例")
_WRITES = (
    r"write|writes|written|saves?|saved|stores?|outputs?|appends?|exports?|put|keep|records?|logs?|"
    r"move|copy|rename|extract|split|add|creates?|generates?|downloads?"
)
_PRODUCES = regex(
    rf"(?i)(?:\b(?<!the )(?:{_WRITES})\b(?!-)"
    r"(?:(?!\b(?:see|read|per|using|with|follow\w*|from|run|via|use|"
    r"described|documented|according|refer|template|defined|listed)\b)[^;|()—:]){0,60}"
    r"\b(?:to|as|into|in|at|under)|"
    r"\b(?:writ(?:e|es|ing)|creat(?:e|es|ing)|generat(?:e|es|ing)|produces?|emits?|adds?|touch|tee|"
    r"outputs?\W*:|delete|remove)(?: (?:a|an|the|new|file|script))*|"
    r"\s-o|--out\S*|(?:写入|寫入|保存|生成|创建|建立|输出|新建)(?:文件|脚本|到|至|为)*[:：]?)"
    rf"=?{_MARKS}$"
)
_REDIRECTS = regex(r"\S\s+>>? ?[\"']?$")
_PRODUCED = regex(
    rf"(?i){_MARKS}」?(?:\(?(?:is|are|will be) (?:\w+ly )?(?:created|generated|written)|"
    r"(?:に|へ|を|として)(?:新規)?(?:保存|書き|出力|作成|生成))"
)
_ABSENT = regex(
    r"(?i)\b(?:(?:if|when) (?:it |one |the file |they )?(?:exists?|present|available|shipped)|"
    r"(?:does not|doesn't|no longer) (?:exist|ship)|"
    r"(?:was|were|been) (?:removed|renamed|deleted|retired)|"
    r"not (?:yet|shipped|bundled|included)|formerly|to be written|coming soon|(?-i:TODO|TBD))\b|"
    r"\((?:planned|future)|\| *(?:removed|deleted|dropped|renamed|merged)\b|"
    r"如果存在|若存在|如存在|如有|があれば|存在する場合|存在すれば"
)
_ASKS_IF = regex(
    rf"(?i)(?:\b(?:if|whether|no(?: separate| longer)?|not|"
    rf"old|former|legacy|existing|pending)|如果|若){_MARKS}$"
)
_FORBIDS = regex(r"(?i)\b(?:not|never|n't)\W* (?:use|run|modif\w+|edit|touch)\b[^.;]{0,40}$")
_OWNER_BEFORE = regex(
    r"(?i)(?:(?<!the )(?<![\w-])[\w`*-]+(?:[’']s|[`*s][’'])(?: own)?\s|"
    r"\b(?:its|their)\s|(?:skill|`) ?[的の])"
    rf"(?: ?`[^`]+`(?:,| and| or))*{_MARKS}$"
)
_OWNER_AFTER = regex(r"(?i)[`*]* (?:in|of|from) (?:the )?(?!this|the )[\w`*:-]+ (?:skill|plugin)\b")
_OPENS_WITH_A_SKILL = regex(r"[-*+] +\**`[a-z0-9]+(?:-[a-z0-9]+)+`")
_AFTER_A_SKILL = regex(r"(?:-skill`|/SKILL\.md\))[^|(]{0,60}\(`$")
_RUNS_ELSEWHERE = regex(r"\b(?:docker|kubectl|ssh|cd) ")
_PLACED = regex(r"[`*]* (?:in|of|from|at|under) (?!this )")
_ELSEWHERE = regex(
    r"(?i)\b(?:repo(?:sitory)?(?!-)|node_modules|upstream|checkout|clone\w*|codebase|"
    r"container|source tree|"
    r"(?:the|target|user's|your) project|project(?:'s| root| scripts))\b|"
    r"项目|仓库|源码|プロジェクト|リポジトリ"
)
_BUNDLED_BEFORE = regex(
    r"(?i)(?:\bthe (?:bundled|packaged)(?: \w+)?|\bthis skill[’']s(?: own)?|"
    rf"[本当此]前? ?(?:skill|技能) ?(?:[目路][录径]下)?的|このスキルの|同梱の){_MARKS}$"
)
_BUNDLED_AFTER = regex(r"(?i)[`*]* \(?(?:in|from|with) this (?:skill|directory)\b")
_SENDS_TO = regex(
    rf"(?i)(?:\b(?:see|consult|refer to)(?: also| the)?|参见|詳見|详见|请见|参阅)[:：]?{_MARKS}$"
)
_DIRECTS = regex(
    r"(?i)(?:\b(?:read:?|load|open|check|follow|per|use|using|(?:re)?run|execute|"
    r"call|invoke|start from|"
    r"(?:defined|described|documented|listed|is|lives?|template|script|helper) (?:in|at)|script)|"
    rf"[见見]|阅读|读取|参考|参照|使用|运行|执行|调用|通过|^\W*|\|\s|"
    rf"^\W*(?:[\w-]+ ){{0,4}}[\w-]+\W*[:：→]){_MARKS}$"
)
_PREPOSITION = regex(rf"(?:\b(?:in|to|from|at|with|via|against|by)|[在于按据从]|：){_MARKS}$")
_READS = regex(rf"(?i)(?:\b(?:read|load|follow(?: the instructions in)?)|阅读){_MARKS}$")
_COPIES = regex(rf"(?i)(?:\b(?:cp|copy(?: from)?)|复制){_MARKS}$")
_CONSULTS = regex(rf"(?i)\b(?:read|load|use){_MARKS}$")
_FOR = regex(r"[`*]* for\b")
_SENT_TO = regex(r"[`*」\s]*を参照")
_RUNS = regex(
    r"(?:^[\s$>]*|(?:&&|\$\(|\$PY\w*)\s*|"
    r"(?<![\w.-])(?:python[\d.]*|bash|sh|node|bun|tsx|ruby|pwsh|source|run)"
    r"(?: -\S+)*\s+)[\"']?$"
)
_TITLES_A_LISTING = regex(r"(?i)\s*(?:#|//|--|<!--|/\*)\s*(?:file(?:name)?:\s*)?")
_SHELLS = (None, "", "bash", "sh", "shell", "zsh", "console", "powershell", "text")
_SAMPLE_LANGUAGES = ("markdown", "md", "mdx", "diff", "gitignore", "dockerfile", "html")


class Cues:
    """The sentence, table row or line of code that a path stands in."""

    def __init__(self, document: Document, reference: Reference) -> None:
        self.document, self.reference = document, reference
        self.block = document.block_at(reference.start)

    @cached_property
    def _sides(self) -> tuple[str, str]:
        before, after = sentence_around(self.document, self.reference.start, self.reference.end)
        return before.translate(_ONE_LINE), after.translate(_ONE_LINE)

    @property
    def before(self) -> str:
        return self._sides[0]

    @property
    def after(self) -> str:
        return self._sides[1]

    @cached_property
    def is_made(self) -> bool:
        """The file is an output, or its contents are shown for the agent to write."""
        if self.block.kind == "heading" and self.before.endswith(("(", "(`")):
            following = self.block.sibling(1)
            return bool(following and following.language not in (None, "bash", "sh"))
        if self.block.kind == "code" and _TITLES_A_LISTING.fullmatch(self.before):
            return self.document.line_of(self.reference.start) <= self._fence_line + 2
        if self.reference.form in ("code", "fence") and _REDIRECTS.search(self.before[-20:]):
            return True
        return bool(_PRODUCES.search(self.before[-120:]) or _PRODUCED.match(self.after))

    @property
    def _fence_line(self) -> int:
        return self.document.line_of(self.block.start)

    @cached_property
    def is_optional(self) -> bool:
        """The author knows that it may not be there."""
        return bool(_ASKS_IF.search(self.before[-20:]) or _ABSENT.search(" ".join(self._sides)))

    @property
    def is_sample(self) -> bool:
        return (
            self.block.language in _SAMPLE_LANGUAGES
            or self.document.data.startswith(b"<!--", self.block.start)
            or self.before.endswith(("<", '"see ', '"See '))
            or is_leaked(self.document, self.reference.start)
            or self.after.startswith(("`, not `", "](", ")`"))
            or bool(_ILLUSTRATES.search(self.before))
            or (self.block.kind == "code" and self._follows_a_warning)
        )

    @property
    def _follows_a_warning(self) -> bool:
        label = self.block.sibling(-1)
        start = label.start if label else self.block.start
        return bool(_WARNS.search(self.document.text(start, min(start + 30, self.block.start))))

    @property
    def is_shown_not_meant(self) -> bool:
        return self.is_sample or self.is_made or self.is_optional

    @cached_property
    def is_anothers(self) -> bool:
        """An owner is named, as in "the build skill's"."""
        owned = (
            _OWNER_BEFORE.search(self.before[-100:])
            or _OWNER_AFTER.match(self.after)
            or _OPENS_WITH_A_SKILL.match(self.before)
            or _AFTER_A_SKILL.search(self.before[-120:])
        )
        return bool(owned) and not self.is_bundled

    @property
    def is_elsewhere(self) -> bool:
        """The sentence is about a repository or project."""
        if self.block.kind == "code":
            return bool(_ELSEWHERE.search(self.before) or _RUNS_ELSEWHERE.search(self.before))
        if self.opens_an_item and not self.is_placed:
            return False  # the rest of the item says what the file does
        return bool(_ELSEWHERE.search(" ".join(self._sides)) or _FORBIDS.search(self.before))

    @property
    def opens_an_item(self) -> bool:
        return self.before.strip(" `*") in ("-", "|")

    @property
    def is_placed(self) -> bool:
        """The next words say where it is."""
        return bool(_PLACED.match(self.after))

    @cached_property
    def is_bundled(self) -> bool:
        return bool(_BUNDLED_BEFORE.search(self.before[-60:]) or _BUNDLED_AFTER.match(self.after))

    @property
    def is_copied(self) -> bool:
        return bool(_COPIES.search(self.before[-20:]))

    @property
    def sends_to(self) -> bool:
        return bool(_SENDS_TO.search(self.before[-30:]) or _SENT_TO.match(self.after))

    @property
    def is_to_read(self) -> bool:
        return self.sends_to or bool(_READS.search(self.before[-30:]))

    @property
    def is_read_for(self) -> bool:
        """As in "read it for the details", which nobody says of an input."""
        return bool(_CONSULTS.search(self.before[-20:]) and _FOR.match(self.after))

    @property
    def directs(self) -> bool:
        """The agent is told to use it, or it is listed, rather than spoken of in passing."""
        if self.block.kind == "code":
            return self.sends_to or self.is_run
        return self.sends_to or self.is_run or bool(_DIRECTS.search(self.before))

    @property
    def is_quoted(self) -> bool:
        """It is part of what a user might say."""
        return self.block.kind != "code" and self.before.lstrip("> *-").startswith(('"', "“", "「"))

    @property
    def follows_a_preposition(self) -> bool:
        return bool(_PREPOSITION.search(self.before[-20:]))

    @property
    def is_argument(self) -> bool:
        """It stands in code, and is not the program that is run."""
        span = self.document.code_span_at(self.reference.start)
        in_code = self.block.kind == "code" or (span and span[0] < self.reference.start - 2)
        return bool(in_code or self.after.startswith("(")) and not (self.is_run or self.sends_to)

    @property
    def is_run(self) -> bool:
        """It is the program of a command line, not an argument or a line of output."""
        is_program = is_script(self.reference.text) or self.block.kind != "code"
        return (
            is_program and self.block.language in _SHELLS and bool(_RUNS.search(self.before[-60:]))
        )
