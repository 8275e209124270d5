"""The words that tell how often a section is needed, and what in it must stay in sight."""

# What a heading says about its section. Each list is searched in the heading, in lower case.

CHANGELOG = (
    r"(?:(?:version|revision|change|update) )?history|change ?log|更新日志|版本(?:历史|记录)"
)
"""The whole heading of a section whose prohibitions are no longer in force."""

HISTORY = (
    r"\b(?:change ?log|(?:version|revision|change|update) history|^history|release notes|"
    r"session (?:log|notes|history)|what's new|about the authors?|further reading|attribution|"
    r"credits|historial|история)\b|"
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
    r"питфол\w+|грабли|проблем\w+|ошибки|подводные)\b|"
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
    r"core|usage|how to use|uso|использова\w+|запуск|формат вывода|prerequisites|preconditions|"
    r"setup|"
    r"before you|quick ?start|getting started|overview|"
    r"checklist|verification|output (?:format|contract)|pasos?|fases?|flujo|requisitos|"
    r"шаг\w*|этап\w*|алгоритм)\b|"
    r"用法|使用方法|核心|步骤|步驟|流程|阶段|第.{1,3}步|前置|前提|概述|快速开始|输出格式|"
    r"检查清单|手順|ステップ|概要"
)
"""Needed by every task, as under "Step 2"."""

REQUIRED_READING = (
    r"\b(?:critical|mandatory|required|non-negotiable|must[- ]read|read (?:this )?first|"
    r"obligatorio|обязательн\w+)\b|必读|必讀|必做|强制|強制"
)
"""Its section is never put behind a condition."""

OPTIONAL = r"\b(?:optional|advanced|fallback|alternative|opcional|legacy)\b|可选|备选|备用|进阶"

NOTES = (
    r"\b(?:notes?|best practices|conventions|guidelines|standards|philosophy|anti-?patterns|"
    r"limitations|notas|convenciones)\b|注意|规范|規範|最佳实践|约定|限制"
)
"""Advice that bears on any task, as under "Best practices"."""

WHEN_TO_USE = (
    r"\b(?:when (?:not )?to (?:use|load|apply|invoke|activate)|use (?:this skill )?when|"
    r"^triggers?$|trigger (?:conditions|phrases|words)|^scope(?: (?:&|and) \w+)?$|^purpose$|"
    r"cu[aá]ndo (?:no )?usar|"
    r"quando usar|когда (?:не )?(?:использовать|применять))\b|"
    r"触发(?:条件|词|场景|方式)|觸發|适用场景|使用场景|适用范围|何时使用|使用时机|使う場面"
)
RULES = (
    r"\b(?:rules?|constraints|guardrails|safety|principles?|boundaries|restrictions|"
    r"non-negotiables?|red (?:lines|flags)|iron laws?|(?:quality|hard) gates?|invariants|"
    r"preferences|prohibitions|"
    r"prohibited|forbidden|don'?ts|not to do|^security|security (?:\w+ )?(?:notes|considerations)$|"
    r"reglas?|principios?|restricciones|seguridad|regras|правил[ао]|запрет\w*|предпочтения|"
    r"preferencias|безопасность)\b|"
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
    r"запрещено|не \w+(?:ть|ти)|no (?!\w*(?:ular|ilar)\b)\w{3,}ar)\b|不要|不得|禁止|切勿|请勿|"
    r"永远不|千万不"
)
"""At the start of a sentence, in any letter case."""

WARNING = (
    r"(?i:^\W*(?:warning|caution|danger|cuidado|advertencia|внимание|осторожно)\W*[:!])|^\W*警告|"
    r"(?i:\b(?:irreversibl[ey]|cannot be undone|can't be undone|data loss|необратим\w*)\b)|"
    r"(?i:\b(?:is deprecated|iron rule)\b)|铁律|鐵律|不可逆|不可恢复|无法恢复|無法復原|已废弃"
)
"""Tells of a loss that can't be made good, or of something that is no longer to be used."""

ASKS_FOR_CONSENT = (
    r"(?i)\b(?:confirm with|(?:ask|asking) the user (?:first|before)|"
    r"(?:explicit|user(?:'s)?|written) (?:approval|confirmation|consent|permission))\b|"
    r"(?:用户|用戶|使用者|人工|二次)确认|(?:用户|用戶|使用者)確認|先确认|先確認|征得|"
    r"确认后[才再]|(?:用户|"
    r"用戶)同意|"
    r"подтверждени\w+ пользователя|confirmación del usuario"
)

SKIPS_STEPS = (
    r"(?i)\b(?:skip|go (?:straight|directly) to) (?:steps?|phases?) \d|"
    r"(?:跳过|跳過|无需执行|無需執行).{0,12}步"
)
"""An exemption that the agent needs before it reaches the text that grants it."""

EMPHATIC_OBLIGATION = (
    r"\b(?:ALWAYS|MUST|SIEMPRE|ВСЕГДА|ОБЯЗАТЕЛЬНО)\b|^\W*(?:Always|Siempre|Всегда)\b|"
    r"^\W{0,2}[⚠🚨]|^\W*(?:务必|必须|必須)|前必须|前必須|必须先|必須先"
)

SIGNS_OF_QUOTES = (
    r"\b(?:never|must|do not|don[’']t|always|warning|caution|danger|irreversibl[ey]|be undone|"
    r"confirm\w*|ask\w*|approval|consent|permission|подтвержд\w+|data loss|skip|straight|"
    r"directly|no \w+ar|deprecated|iron rule|"
    r"nunca|"
    r"jam[aá]s|prohibido|siempre|cuidado|advertencia|jamais|niemals|"
    r"никогда|нельзя|"
    r"запрещено|не \w+(?:ть|ти)|всегда|обязательно|внимание|осторожно|необратим\w*)\b|"
    r"[不禁勿必警废确確征意律跳需⚠🚨]|"
    r"[无無]法|"
    r"絶対に"
)
"""In lower case, every match of the lists above has one of these, which are quick to find."""
