"""What the words around a path say about it, in English, Chinese and Japanese."""

from functools import cached_property

from skillzip_lint.bundles.roles import is_script
from skillzip_lint.documents.context import sentence_around
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.fences import is_leaked
from skillzip_lint.documents.references import Reference
from skillzip_lint.patterns import regex

_ONE_LINE = str.maketrans("\n\u00a0", "  ", "\r")
_MARKS = r"[\s`*\"'“「\[]*"
_ILLUSTRATES = regex(
    r"(?i)(?:\be\.g\b|\bfor (?:example|instance)\b|\bsuch as\b|例如|比如|例えば|例[:：]|"
    r"^\W{0,6}examples?\W{0,3}:)"
    r"(?![^(（]*[)）])(?!.*\bsee\b)|"
    r"(?:\b(?:like|say|named|called)|\b(?:good|bad|avoid|wrong|correct|allowed)\W*:.*|"
    r"(?:错误|正确|反例)\W*[:：].*|如)"
    rf"{_MARKS}$|[❌✓✗]"
)
_INTRODUCES_SAMPLES = regex(
    r"(?i)(?:\be\.g\.|\bfor (?:example|instance)|\bsuch as|例如|比如|例えば)[:：]$"
)
_SENTENCE = regex(rb"`+[A-Z][a-z]+,?(?: [a-z]+,?){1,12} ")
_PLANS = regex(
    r"(?i)\b(?:future|planned|upcoming) (?:addition|work|file|reference|script)|"
    r"^\W*(?:future|planned)\W*$|计划添加"
)
_HISTORY = regex(
    r"change ?log\W*$|(?:version|revision|change) history|roadmap\W*$|更新日志|变更记录|変更履歴"
)
_WARNS = regex(r"(?i)\b(?:incorrect|wrong|bad)\b|[❌✗]|错误(?:示|写|用)|反例|悪い例")
_WRITES = (
    r"preserve|write|writes|written|cache|document|saves?|saved|stores?|outputs?|appends?|exports?|put|keep|records?|logs?|"
    r"move|copy|rename|extract|split|add|creates?|generates?|downloads?"
)
_PRODUCES = regex(
    rf"(?i)(?:(?<![\w-])(?<!the )(?:{_WRITES})\b(?!-)"
    r"(?:(?!\b(?:see|read|per|using|with|follow\w*|from|run|via|use|"
    r"described|documented|according|refer|template|defined|listed)\b)[^;|()—:]){0,60}"
    r"\b(?:to|as|into|in|at|under)|"
    r"(?<![\w-])(?:writ(?:e|es|ing)|creat(?:e|es|ing)|generat(?:e|es|ing)|produces?|emits?|adds?|touch|tee|"
    r"outputs?\W*:|delete|remove)(?: (?:a|an|the|new|file|script|template))*:?|"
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
    r"(?:does not|doesn't|no longer) (?:exist|ship)s?|"
    r"(?:was|were|been) (?:removed|deleted|retired)|renamed|"
    r"not (?:yet|shipped|bundled|included)|formerly|to be written|coming soon|(?-i:TODO|TBD)|"
    r"to be (?:created|added)|(?:not |fully )?(?:migrated|consolidated) (?:from|inline|into)|"
    r"git-?ignored|once (?:it|the file) exists|if created|if you(?:'ve| have) (?:\w+ )?one|"
    r"is added|will (?:add|create|extract))\b|"
    r"\((?:planned|future)|\| *(?:removed|deleted|dropped|renamed|merged)\b|"
    r"已(?:迁移|删除|移除|嵌入|废弃)|待.{0,8}(?:实现|补充|添加)|"
    r"如果存在|若存在|如存在|如有|があれば|存在する場合|存在すれば"
)
_OTHER_FILE = regex(r"\w\.(?:md|py|sh|json|ya?ml)\b(?!`?,? (?:and |or )?`)")
_FALLS_BACK_ON = regex(rf"(?i)\b(?:from|see|using|use|run){_MARKS}$")
_ASKS_IF = regex(
    rf"(?i)(?:\b(?:if|whether|no(?: separate| longer)?|not|"
    rf"old|original|former|legacy|retired|existing|pending)|如果|若|原){_MARKS}$"
)
_FORBIDS = regex(r"(?i)\b(?:not|never|n't)\W* (?:use|run|modif\w+|edit|touch)\b[^.;]{0,40}$")
_OWNER_BEFORE = regex(
    r"(?i)(?:(?<!the )(?<![\w-])[\w`*-]+(?:[’']s|[`*s][’'])(?: own)?\s|"
    r"\b(?:its|their|the target[’']s)(?: own)?\s|(?:skill|技能|`) ?[的の])"
    rf"(?: ?`[^`]+`(?:,| and| or))*{_MARKS}$"
)
_OWNER_AFTER = regex(
    r"(?i)[`*]* (?:in|of|from) (?:the )?"
    r"(?:(?!this|the )[\w`*:-]+ (?:skill|plugin)\b|`[a-z0-9]+(?:-[a-z0-9]+)+`)"
)
_OPENS_WITH_A_SKILL = regex(r"[-*+] +\**`[a-z0-9]+(?:-[a-z0-9]+)+`")
_AFTER_A_SKILL = regex(
    r"(?:-skill`|/SKILL\.md\))[^|(]{0,60}\(`$|"
    r"(?:(?:`|\*\*)/?[a-z0-9]+(?:[-:][a-z0-9]+)+(?:`(?: →)?|\*\*(?=\s*[(（]))(?: skill)?|"
    r"[a-z0-9]-[a-z0-9]+ skill|\bthe (?:installed )?(?:[A-Z]\w+ )+[A-Z]\w+)\s+[(（]?`?$"
)
_SKILL_NAME = regex(r"[`*]/?[a-z0-9]+(?:[-:][a-z0-9]+)+[`*]")
_RUNS_ELSEWHERE = regex(r"\b(?:docker|kubectl|ssh|cd) ")
_PLACED = regex(r"[`*]* (?:in|of|from|at|under) (?!this )")
_ELSEWHERE = regex(
    r"(?i)\b(?:repo(?:sitory)?(?!-)|node_modules|upstream|checkout|clone\w*|codebase|"
    r"container|source tree|"
    r"(?:the|target|user's|your) project|project(?:'s| root| scripts))\b|"
    r"项目|仓库|源码|プロジェクト|リポジトリ"
)
_BUNDLED_BEFORE = regex(
    r"(?i)(?:\bthe (?:bundled|packaged)(?: \w+)?|"
    r"\bthis skill(?:[’']s(?: own)?| (?:bundles|ships|includes|provides))|"
    rf"[本当此]前? ?(?:skill|技能) ?(?:[目路][录径]下)?的|このスキルの|同梱の){_MARKS}$"
)
_BUNDLED_AFTER = regex(
    r"(?i)[`*]* \(?(?:in|from|with|relative to) "
    r"(?:this (?:skill|directory)|the skill\S* (?:dir|root))"
)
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
_SENT_TO = regex(r"[`*」\s]*を(?:参照|読)")
_RUNS = regex(
    r"(?:^[\s$>]*|(?:&&|\$\(|\$PY\w*)\s*|"
    r"(?<![\w.-])(?:python[\d.]*|bash|sh|node|bun|tsx|ruby|pwsh|source|run)"
    r"(?: -\S+)*\s+)[\"']?$"
)
_TITLES_A_LISTING = regex(r"(?i)\s*(?:#|//|--|<!--|/\*)\s*(?:file(?:name)?:\s*)?")
_SHELLS = (None, "", "bash", "sh", "shell", "zsh", "console", "powershell", "text")
_SAMPLE_LANGUAGES = ("markdown", "md", "mdx", "diff", "gitignore", "dockerfile", "html")
NEAR_BYTES = 250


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
    def heading(self) -> str:
        """The one above it, in lower case."""
        found = self.document.heading_above(self.reference.start)
        return (
            self.document.text(found.start, min(found.end, found.start + 120)).lower()
            if found
            else ""
        )

    @cached_property
    def lead_in(self) -> str:
        """The end of the paragraph that introduces its list, table or code with a colon."""
        above = self.block.outermost.sibling(-1) if self.block.parent else None
        if not above or above.kind != "paragraph" or self.block.outermost.kind == "paragraph":
            return ""
        text = self.document.text(max(above.start, above.end - 150), above.end)
        text = text.translate(_ONE_LINE).rstrip(" *")
        return text.rpartition(". ")[2] if text.endswith((":", "：")) else ""

    @property
    def paragraph(self) -> str:
        """The text around it, from before its block but not past the block's end."""
        start, end = self.reference.start - NEAR_BYTES, self.reference.end + NEAR_BYTES
        return self.document.text(max(start, 0), min(self.block.end, end))

    @property
    def is_near_a_name(self) -> bool:
        """A word such as `pdf-forms` stands close by, which may be another skill."""
        return bool(_SKILL_NAME.search(f"{self.before[-80:]} {self.after[:50]}"))

    @property
    def is_history(self) -> bool:
        """It is listed as something that was, or is yet to be."""
        return bool(_HISTORY.search(self.heading) or _PLANS.search(self.lead_in))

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
        return bool(_ASKS_IF.search(self.before[-20:])) or self.is_called_absent

    @property
    def is_called_absent(self) -> bool:
        # What is said beyond another file's name is said of that file.
        before, after = _OTHER_FILE.split(self.before)[-1], _OTHER_FILE.split(self.after)[0][:80]
        is_remedy = _FALLS_BACK_ON.search(before[-30:])
        return bool(_ABSENT.search(after if is_remedy else f"{before} {after}"))

    @cached_property
    def is_sample(self) -> bool:
        return (
            self.block.language in _SAMPLE_LANGUAGES
            or self.document.data.startswith(b"<!--", self.block.start)
            or self.before.endswith(("<", '"see ', '"See '))
            or is_leaked(self.document, self.reference.start)
            or self.after.startswith(("`, not `", "](", ")`"))
            or self._is_in_a_sample_sentence
            or bool(_ILLUSTRATES.search(self.before) and not self._is_shipped_example)
            or (self.block.kind == "item" and bool(_INTRODUCES_SAMPLES.search(self.lead_in)))
            or (self.block.kind == "code" and self._follows_a_warning)
        )

    @property
    def _is_in_a_sample_sentence(self) -> bool:
        """Its code span holds prose, which is a line to write rather than a command."""
        start = self.reference.start
        span = self.document.code_span_at(start)
        return bool(span and _SENTENCE.fullmatch(self.document.data, span[0], start))

    @property
    def _is_shipped_example(self) -> bool:
        """As in "Examples: `examples/basic.py`"."""
        return self.reference.text.startswith("examples/") and "example" in self.before[:15].lower()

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

    @cached_property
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

    @cached_property
    def sends_to(self) -> bool:
        return bool(_SENDS_TO.search(self.before[-30:]) or _SENT_TO.match(self.after))

    @cached_property
    def is_to_read(self) -> bool:
        return self.sends_to or bool(_READS.search(self.before[-30:]))

    @property
    def is_read_for(self) -> bool:
        """As in "read it for the details", which nobody says of an input."""
        return bool(_CONSULTS.search(self.before[-20:]) and _FOR.match(self.after))

    @cached_property
    def directs(self) -> bool:
        """The agent is told to use it, or it is listed, rather than spoken of in passing."""
        if self.block.kind == "code":
            return self.sends_to or self.is_run
        return self.sends_to or self.is_run or bool(_DIRECTS.search(self.before))

    @property
    def is_quoted(self) -> bool:
        """It is part of what a user might say, or of a line to write."""
        marks = self.before.count('"') + self.before.count("“") - self.before.count("”")
        return self.block.kind != "code" and (marks % 2 == 1 or "「" in self.before[:4])

    @property
    def follows_a_preposition(self) -> bool:
        return bool(_PREPOSITION.search(self.before[-20:]))

    @property
    def is_argument(self) -> bool:
        """It stands in code, and is not the program that is run."""
        span = self.document.code_span_at(self.reference.start)
        in_code = self.block.kind == "code" or (span and span[0] < self.reference.start - 2)
        return bool(in_code or self.after.startswith("(")) and not (self.is_run or self.sends_to)

    @cached_property
    def is_run(self) -> bool:
        """It is the program of a command line, not an argument or a line of output."""
        if self.after[:1] == ":":  # a line number, as a tool prints it
            return False
        is_program = is_script(self.reference.text) or self.block.kind != "code"
        return (
            is_program and self.block.language in _SHELLS and bool(_RUNS.search(self.before[-60:]))
        )
