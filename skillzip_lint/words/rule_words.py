"""The words that decide what a heading or sentence is, in English, Chinese and Japanese.

Only word lists live here. The rewriter and the audit each match them with code of their own.
"""

RULE_NOUNS = (
    "rules?|guidelines?|guidance|constraints?|notes?|lessons(?: learned| learnt)?|learnings|"
    "principles|guardrails|best practices|conventions|reminders?|tips|polic(?:y|ies)"
)
GENERAL_ADJECTIVES = (
    "general|global|core|key|important|critical|hard|ground|golden|basic|common|shared|"
    "additional|other|more|further|new|mandatory|standing|operating|final|learned"
)
_CJK_GENERAL = (
    "(?:通用|基本|核心|重要|全局|一般|共通|其他|共享)?の?"
    "(?:规则|規則|规范|準則|准则|原则|原則|约束|制約|注意事项|注意事項|注意点|注意|备注|備考|"
    "经验教训|经验|教訓|最佳实践|ルール|ガイドライン|メモ|ベストプラクティス)(?:条件|事項)?"
)
_ONE_GENERAL = rf"(?:(?:{GENERAL_ADJECTIVES}) )*(?:{RULE_NOUNS})"
GENERAL_HEADING = (
    rf"(?:follow these |keep to these )?{_ONE_GENERAL}(?: (?:and|&) {_ONE_GENERAL})?"
    rf"|general|important|remember|{_CJK_GENERAL}"
)
"""The whole text of a heading or lead-in that names no subject."""

COUNTER_EXAMPLE = (
    r"\b(?:don[’']?ts?|do not|never|avoid\w*|anti[- ]?patterns?|bad|wrong|incorrect|poor|"
    r"mistakes?|pitfalls?|red flags?|rationali[sz]ations?|excuses?|myths?|misconceptions?|"
    r"forbidden|prohibited|banned|disallowed|deprecated|obsolete|outdated|superseded|"
    r"smells?|not to|not allowed|out of scope|non-goals?)\b|❌|✗|✘|🚫|⛔|"
    r"不要|禁止|避免|反模式|反例|反面|错误|誤り|误区|废弃|アンチパターン|悪い|いけない|非推奨|間違"
)
"""Found in a heading or lead-in whose text shows what not to do."""

COUNTER_EXAMPLE_TITLE = (
    r"anti[- _]?patterns?|\bbad\b|don[’']?ts|mistakes|not to|myths|deprecated|"
    r"反模式|反例|アンチパターン"
)
"""Found in the name or title of a whole file that does."""

QUOTED_MATTER = (
    r"\b(?:examples?|samples?|templates?|outputs?|formats?|prompts?|messages?|responses?|"
    r"repl(?:y|ies)|transcripts?|boilerplate|verbatim|wording|checklists?|sub-?agents?|"
    r"to (?:say|tell)|formatt(?:ing|ed) (?:like|as)|changelog|history)\b|"
    r"示例|样例|例子|模板|输出|格式|提示词|话术|清单|サンプル|テンプレート|出力|形式|プロンプト|例"
)
"""Found in a heading or lead-in whose text is shown or handed on rather than obeyed."""

PROCEDURE = (
    r"\b(?:steps?|phases?|stages?|workflows?|procedures?|process|sequence|in order|loop)\b|"
    r"步骤|流程|阶段|第.{1,3}步|手順|ステップ|フェーズ|ワークフロー"
)

PROHIBITION = (
    r"\b(?:never|do not|don[’']t|(?:must|should|shall|may) not|(?:must|should)n[’']t|"
    r"avoid|forbidden|prohibited|not (?:allowed|permitted)|under no circumstances|refrain from|"
    r"no (?:\w+ ){1,3}(?:allowed|permitted))\b|"
    r"不要|不得|禁止|切勿|请勿|不可|不能|严禁|不应|不准|不允许|绝不|避免|"
    r"ないで(?!す|しょ)|てはいけ|てはなら|ではいけ|ではなら|ないこと|ないよう|べからず|べきでは|"
    r"避け"
)
NO_PROHIBITION = (
    r"(?<!`)`[^`]{1,120}`(?!`)|\b(?:403 forbidden|to avoid|"
    r"(?<!you )(?<!agent )(?<!agents )may not (?:be (?:set|installed|running|available|enabled|"
    r"loaded|supported|ready|visible)|have|work|match|exist|appear|support|render)|"
    r"(?:do not|don[’']t) (?:match|appear|show up|exist|work|support|need|agree|line up|fit|know|"
    r"see|seem|take effect)|(?:if|when) you (?:do not|don[’']t))\b"
)
"""Has the words of a prohibition, and only describes or quotes."""
BARE_PROHIBITION = (
    r"(?-i:\bNOT\b|\bNo \w+ing\b)|[❌🚫⛔]|\bno (?:\w+ )?(?:should|must|may)\b|"
    r"\bwithout (?:\w+ ){0,2}(?:asking|confirm\w*|approval|permission|consent)|\bnot to\b|勿|"
    r"\byou can(?:not|[’']t)\b|\bonly (?:\w+ ){1,3}may\b|(?-i:\bRefuse\b)|"
    r"\b(?:jamais|pas|nicht|niemals|kein\w*|nunca|jamás|não|niet|nooit|не|нельзя|никогда)\b|"
    r"금지|마세요|마십시오"
)
"""Forbids without a modal verb. Too loose to classify by, but enough to keep a section in place."""
OBLIGATION = (
    r"\b(?:always|must|shall|required|mandatory|ensure|make sure)\b|"
    r"必须|务必|始终|总是|一定要|确保|必ず|常に|なければ|必須|すること"
)
ADVICE = r"\b(?:should|prefer|recommended|consider)\b|应该|应当|建议|优先|べき|推奨"

EXEMPTION = (
    r"\b(?:except\w*|unless|exempt\w*|exclud\w+|other than|(?:apart|aside) from|save for|barring|"
    r"but|however|though|although|otherwise|optional\w*|waive\w*|skip\w*|need not|needn[’']t|"
    r"no need|not (?:required|needed|necessary|apply)|unnecessary|(?:fine|ok|okay|acceptable) to|"
    r"may|allowed|permitted|free to)\b|"
    r"除非|除了|除外|[以之]外|例外|但|不过|否则|豁免|可选|可以|允许|跳过|无需|无须|不必|不需要|"
    r"不用|不适用|"
    r"ただし|を除|不要です|なくてもよい|任意"
)
"""Found in a rule that makes an exception, or is one."""

OVERRULING = (
    r"^\W*(?:exceptions?\b|actually\b|(?:update|correction|revised)\W*[:(])|"
    r"(?:^|[.,:;] )\W*you (?:may|can)\b|"
    r"\b(?:(?:an|the|one|only) exception|exempt\w*|waive\w*|suspended|supersede\w*|disregard|"
    r"(?:not|\w+n[’']t) appl\w+|no longer|(?:fine|ok|okay|free|allowed) to|"
    r"(?:rules?|guidelines|instructions) above|(?:above|earlier|previous|these|those) "
    r"(?:rules?|guidelines|instructions))\b|例外|豁免|不适用|不再|更正|訂正|対象外"
)
"""Found in a passage that may set a rule aside without naming its subject."""

STEP_REFERENCE = (
    r"\b(?:steps?|items?|points?)[ -]*(?:#|no\.? ?)?(?:\d|(?:one|two|three|four|five|six)\b)|"
    r"\b(?:first|second|third|fourth|fifth|last|final) (?:\w+ )?steps?\b|(?<![\w&(])#\d\d?\b|"
    r"\b(?:from|to|at|in|see|repeat|after|before) \(?\d\d?(?:[-–]\d\d?)?[).,]|"
    r"第\s?[\d一二三四五六七八九十]+\s?步|(?:步骤|手順|ステップ)\s?[\d一二三四五六七八九十]"
)
