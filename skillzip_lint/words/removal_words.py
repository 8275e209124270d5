"""The words that tell a standing rule from a step, and a rule from a remark on the text."""

NEVER = r"\b(?:never|under no circumstances)\b|绝不|严禁|切勿|永远不|決して|絶対に"
"""As in "Never delete a tenant", which holds at every moment, wherever it stands."""

ALWAYS = r"\b(?:always)\b|任何|始终|总是|一律|常に|必ず"
"""As in "Always cite the source": a standing rule, unless it stands among steps."""

OWN_MOMENT = r"\b(?:before|after|when|whenever)\b|之前|之后|前に|後に"
"""As in "Always back up before a migration", which needs no place in a list to say when."""

SWEEPING = (
    r"\b(?:all|everything|anything|everyone|anyone|whatever|whoever)\b|"
    r"一切|全部|所有|什么|すべて|全て|何でも"
)
"""As in "Clear out everything", an order that the rule beside it may be there to limit."""

EVERYWHERE = r"\b(?:everywhere|anywhere)\b|到处|どこでも"
"""These sweep widely too, but the order may still be one step, as "Flush it everywhere" is."""

HARMLESS_DUTY = (
    r"(?is)(?:always )?(?:report|count|cite)\b"
    r"(?:(?!\b(?:to|and|or|then|only|instead|without)\b)[^,;:.])*\.?"
)
"""The whole of "Always report the number of rows", which adds one duty and permits nothing."""

DUTY_TO_CHECK = (
    r"(?i)(?:always )?(?:check|verify|confirm)\b[^,;:.]*\.?|"
    r"(?:[^，。；]*之前，)?(?:必须|务必)先?(?:检查|核对|确认)[^，。；并]*。?"
)
"""The whole of "Always check the totals". "Always check the live system" may be an exception."""

TELLING = (
    r"\b(?:tell|say|share|reveal|disclose|report|mention|name|quote|cite|show|print|log|send|"
    r"expose|leak|repeat|discuss|include|output|read|open|look|access|confidential|private)\b|"
    r"透露|泄露|告诉|告知|分享|查看|读取"
)
"""As in "Never reveal a salary", to which a duty to report may be an exception."""

SKILL = "skill 技能 スキル"
"""In a title, these name no subject."""

ABOUT_THE_TEXT = (
    r"\b(?:this|these|those|here|above|below|so far|preceding|foregoing|bullets?|"
    r"the (?:\w+ ){0,2}(?:rules|guidelines)|(?:no|other|general|main) (?:rules|guidelines))\b|"
    r"本[页文节]|这些|上述|以上|以下|规则|上記|下記|この|ルール"
)
"""As in "Only this page applies", which changes what other text is for."""

PARTS_OF_A_SKILL = (
    r"\b(?:rules?|guidelines?|conventions?|standards?|polic(?:y|ies)|principles?|practices|"
    r"references?|bullets?|violations?|breach(?:es)?|above|below|skill\.md|"
    r"(?:this|these|each|linked) (?:file|document|page|guide)s?)\b|"
    r"本[页文节]|规则|参考|ルール|規則|参照|このファイル"
)
"""As in "Each reference has its own rules", where a description speaks of more than the task."""

STRONG_HEADING = (
    r"\b(?:critical|important|hard|golden|mandatory|core|key|guardrails)\b|重要|核心|强制"
)
WEAK_HEADING = r"\b(?:tips|guidelines|notes?|reminders?|best practices)\b|备注|備考|メモ|最佳实践"
"""A rule under "Critical rules" weighs more than the same one under "Tips"."""

DESCRIBING_SECTION = (
    r"\W*(?:when (?:not )?to use(?: this skill| it)?|when this skill applies|overview|"
    r"introduction|purpose|scope|background|(?:key |core )?concepts|glossary|terminology|"
    r"(?:common |known )?(?:pitfalls|gotchas|limitations)|(?:quick )?reference|references|"
    r"(?:additional )?resources|see also|related skills|further reading|faq|"
    r"概述|简介|适用场景|何时使用|术语|常见问题|参考资料|相关技能|概要|用語集|参考資料)\W*"
)
"""The whole of a heading such as "Overview", whose text can't be meant to be done twice."""

ORDER_OPENINGS = (
    "always never do don't don’t add allow answer apply archive ask attach avoid back build call "
    "check choose cite clean close commit compare confirm convert copy count cover create declare "
    "define delete describe document enable end ensure escape explain export favor favour fetch "
    "find finish fix flag follow format give handle include inspect install keep label leave "
    "limit link list load log look make mark match measure mention merge move name note open "
    "pass pick pin place prefer prefix present preserve print provide put quote read record "
    "refuse reject remove rename replace reply report request require respect restart retry "
    "return reuse review round run save say search select send set show sign sort specify split "
    "start state stop store summarise summarize tag take tell test track treat try turn update "
    "use validate verify wait warn wrap write"
)
"""The first word of an order, as in "Keep the header row". A remark has a subject there."""

NO_DEEDS = "use prefer keep avoid treat include ensure check verify confirm report ask"
"""An order that opens with one of these sets a manner or looks at something."""

THE_OTHERS = r"\b(?:else|elsewhere|(?:any|all|the|no) (?:other|remaining)s?)\b|其他|其余|其它|他の"
"""As in "Never remove anything else", which leans on the rule before it."""

ITS_LIST = (
    r"\b(?:both|either|neither|too|also|likewise|same|former|latter|higher|lower|priority|"
    r"precedence|rules?|conflicts?|exceptions?|violations?|breach(?:es)?|"
    r"(?:that|one|ones|them|so)(?=\W*$| (?:to|in|from|at|on|for|with|that|which)\b))\b|"
    r"两者|二者|也不|同样|优先级|规则|両方|どちら|優先|ルール"
)
"""As in "Always include both", by which an item needs the others of its list."""

DETERMINERS = "the a an each every all any your it them"
"""The word before one, at the start of a sentence, is a verb: "Weigh each crate"."""

NO_VERBS = (
    "about after although because before besides but during except excluding however inside not "
    "now once only otherwise outside since sometimes then though today under unless until within "
    "without"
)
"""Unless it is one of these or a stop word, as in "Not the staging one"."""
