"""The words that `--split` reads and writes. The audit matches them with code of its own."""

# What a heading says about its section. Each list is searched in the heading, in lower case.

CHANGELOG = (
    r"(?:(?:version|revision|change|update) )?history|change ?log|更新日志|版本(?:历史|记录)"
)
"""The whole heading of a section whose prohibitions are no longer in force."""

HISTORY = (
    r"\b(?:change ?log|(?:version|revision|change|update) history|^history|release notes|"
    r"session (?:log|notes|history)|what's new|historial|история)\b|"
    r"更新日志|更新记录|变更记录|版本历史|版本记录|修订记录|迭代记录|更新履歴"
)
DATE = (
    r"(?<!\d)20\d\d[-/.年][01]?\d(?:[-/.月][0-3]?\d)?(?!\d)|"
    r"(?i:\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* (?:\d\d?,? )?20\d\d)"
)

PROBLEMS = (
    r"\b(?:troubleshoot\w*|pitfalls?|gotchas?|faq|known (?:issues|bugs|limitations)|quirks|"
    r"lessons|learnings|common (?:\w+ )?(?:errors|issues|problems|mistakes|failures)|"
    r"failure modes|error (?:codes|messages)|edge cases|problemas|errores|lecciones|"
    r"проблем\w+|ошибки|подводные)\b|"
    r"陷阱|坑|故障|排查|排错|常见问题|常見問題|常见错误|已知问题|教训|トラブル|よくある"
)
"""Read when something goes wrong, as under "Pitfalls"."""

LOOKUP = (
    r"\b(?:examples?|samples?|appendix|glossary|cheat ?sheet|templates?|recipes|case stud\w+|"
    r"(?:api|cli|commands?|flags|full|complete) reference|ejemplos?|plantillas?|примеры?)\b|"
    r"示例|样例|案例|附录|模板|速查|术语|付録|サンプル"
)
"""Looked up when it is needed, as under "Examples"."""

STEPS = (
    r"\b(?:steps?|phases?|stages?|workflow|procedure|process|pipeline|instructions|protocol|"
    r"prerequisites|preconditions|setup|before you|quick ?start|getting started|overview|"
    r"checklist|verification|output (?:format|contract)|pasos?|fases?|flujo|requisitos|"
    r"шаг\w*|этап\w*|алгоритм)\b|"
    r"步骤|步驟|流程|阶段|第.{1,3}步|前置|前提|概述|快速开始|输出格式|检查清单|手順|ステップ|概要"
)
"""Needed by every task, as under "Step 2"."""

NOTES = (
    r"\b(?:notes?|best practices|conventions|guidelines|standards|philosophy|anti-?patterns|"
    r"limitations|notas|convenciones)\b|注意|规范|規範|最佳实践|约定|限制"
)
"""Advice that bears on any task, as under "Best practices"."""

WHEN_TO_USE = (
    r"\b(?:when (?:not )?to (?:use|load|apply|invoke|activate)|use (?:this skill )?when|"
    r"^triggers?$|trigger (?:conditions|phrases|words)|^scope$|^purpose$|cu[aá]ndo (?:no )?usar|"
    r"quando usar|когда (?:не )?(?:использовать|применять))\b|"
    r"触发(?:条件|词|场景|方式)|觸發|适用场景|使用场景|适用范围|何时使用|使用时机|使う場面"
)
RULES = (
    r"\b(?:rules?|constraints|guardrails|safety|principles|boundaries|restrictions|"
    r"non-negotiables?|red (?:lines|flags)|iron laws?|invariants|preferences|prohibitions|"
    r"prohibited|forbidden|don'?ts|not to do|^security|security (?:\w+ )?(?:notes|considerations)$|"
    r"reglas?|principios?|restricciones|seguridad|regras|правил[ао]|запрет\w*|безопасность)\b|"
    r"规则|規則|铁律|鐵律|原则|原則|准则|约束|红线|禁止|禁忌|安全|偏好|纪律|ルール|制約"
)
"""Standing rules, as under "Ground rules", if the heading is short or ends with the word."""

ALARM = (
    r"\b(?:critical|important|mandatory|warning|must|never|always|do not|don't|"
    r"obligatorio|cr[ií]tico|importante|nunca|siempre|важно|критично|обязательно)\b|"
    r"必须|必須|必读|重要|强制|严禁|不要|警告|⚠|🚨|⛔"
)

# What is quoted in the root when its section moves.

EMPHATIC_PROHIBITION = (
    r"\b(?:NEVER|MUST NOT|DO NOT|[Dd]o NOT|must NOT|DON[’']T|NUNCA|JAM[AÁ]S|JAMAIS|NIEMALS|"
    r"PROHIBIDO|НИКОГДА|НЕЛЬЗЯ|ЗАПРЕЩЕНО)\b|严禁|嚴禁|绝对不|絕對不|绝不|絶対に"
)
"""Anywhere in a sentence, in this letter case."""

OPENING_PROHIBITION = (
    r"(?:never|do not|don[’']t|you must not|nunca|jam[aá]s|jamais|niemals|никогда|нельзя|"
    r"запрещено)\b|不要|不得|禁止|切勿|请勿|永远不|千万不"
)
"""At the start of a sentence, in any letter case."""

EMPHATIC_OBLIGATION = r"\b(?:ALWAYS|MUST|SIEMPRE|ВСЕГДА)\b|^\W*(?:Always\b|Siempre\b|务必|必须)"

SIGNS_OF_PROHIBITION = (
    r"\b(?:never|must not|do not|don[’']t|nunca|jam[aá]s|jamais|niemals|prohibido|никогда|нельзя|"
    r"запрещено)\b|严禁|嚴禁|不|禁止|勿|絶対に"
)
SIGNS_OF_OBLIGATION = r"\b(?:always|must|siempre|всегда)\b|务必|必须"
"""In lower case, every match of the lists above has one of these, which are quicker to find."""

NEEDS_THE_SENTENCE_BEFORE = (
    r"\b(?:it|this|that|these|those|them|they|here|there|so|instead|again|either)\b|"
    r"这|此|它|该|それ|この"
)
CONDITION = r"\b(?:if|when|unless|only|while|for|si|cuando|если|когда)\b|如果|若|当|时[，,]|場合"

COMMON_ENGLISH = frozenset(
    "the and of to for is are with if when not it this that from be or by you use".split()
)

# What a host replaces in a SKILL.md, and in no other file.

ALWAYS_EXPANDED = r"\$ARGUMENTS|\$\{(?:CLAUDE|HERMES)_|\{baseDir\}|!`(?<!\S!`)(?=[^`\s])|```!"
ARGUMENT = r"\$\d(?![\d.,]?\d)"
"""`$1`, in a skill that takes arguments."""
TAKES_ARGUMENTS = r"\$ARGUMENTS|\n(?:argument-hint|arguments)[ \t]*:"
IMPORT = r"@(?<![\w`@/]@)([\w./-]*\w)"
"""`@notes.md`, if there is such a file."""

# The line that stands in for moved text. `{}` is the link. The last language has no words.

POINTERS = {
    "en": {
        "plain": "Read {}.",
        "list": "Read {}, which includes:",
        "problems": "Read {} if any of these could apply:",
        "step": "Read {} before this step.",
        "step list": "Read {} before this step. It includes:",
        "first": "Read {} before you start.",
        "first list": "Read {} before you start. It includes:",
    },
    "zh": {
        "plain": "阅读{}。",
        "list": "阅读{}，其中包括：",
        "problems": "可能涉及以下任一项时，阅读{}：",
        "step": "执行此步骤前，阅读{}。",
        "step list": "执行此步骤前，阅读{}，其中包括：",
        "first": "开始前，阅读{}。",
        "first list": "开始前，阅读{}，其中包括：",
    },
    "": {
        "plain": "→ {}",
        "list": "→ {}:",
        "problems": "→ {}:",
        "step": "→ {}",
        "step list": "→ {}:",
        "first": "→ {}",
        "first list": "→ {}:",
    },
}
