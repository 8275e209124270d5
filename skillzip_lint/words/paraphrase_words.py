"""The words in which two texts must agree to count as paraphrases, in English and Chinese."""

from skillzip_lint.words import rule_words

HAN = "\u3400-\u9fff\u30a1-\u30ff"
"""Chinese characters and katakana. Hiragana is grammar."""

NEVER_REMOVED = {
    "a prohibition": (
        rf"(?i){rule_words.PROHIBITION}|{rule_words.BARE_PROHIBITION}|\b(?:cannot|can't|ban(?:ned)?|"
        r"disallow\w*|forbid\w*|refuse|off[- ]limits)\b|(?:^|[.;:] )(?:no|nothing|none)\b|别|不许"
    ),
    "an exemption": (rf"(?i){rule_words.EXEMPTION}"),
    "an output contract": (
        r"(?i)\b(?:outputs?|respon(?:d|ses?)|repl(?:y|ies)|answers?|return|print|emit|"
        r"deliverables?)\b|输出|返回|回复|回答|答案|出力|返す|返し|返答"
    ),
}

CONDITION = (
    r"(?i)\b(if|when(?:ever)?|unless|while|during|before|prior to|after|until|once(?= \w)|"
    r"where(?:ver)?|provided|assuming|in case|as long as|only|solely|just)\b(?=([^,.;:]*))"
)
"""The word, and the clause after it."""

LEADING_CONDITION = r"(?i)\A(?:if|when\w*|while|during|before|after)\b([^,.;:]*), (.*)"

SAME_CONDITION = {"when": "if", "whenever": "if", "in case": "if", "prior to": "before"}

HAN_CONDITION = (
    r"(?:如果|假如|若|一旦|对于|针对|(?<![应适])当(?!前)|仅|只|もし)[^，。；、]*|"
    r"(?<![^，。；、])[^，。；、]*"
    r"(?:(?<![小及同超按定实临暂])时(?![间区长])|時|(?<![当目提])前|(?<![然最])后|後|期间|情况下|"
    r"場合|とき)"
)

HAN_CONDITION_FILLER = r"之|以(?=[前后])|假如|一旦|针对|的时候|的话"

PHRASE = (
    r"(?i)\b(?:for|on|in|into|inside|outside|within|with|under|over|above|below|at|from|against|"
    r"across|per|than|that|which|whose|who|to(?= (?:the|an?|\w+s)\b))\b(?=([^,.;:]*))|"
    rf"(?=([{HAN}]{{2}})的)|在([^，。；]*?)[上中下里内]"
)
"""As in "on release branches", which may narrow a rule."""

NUMBER_WORDS = {
    word: str(value)
    for words in (
        "zero one two three four five six seven eight nine ten eleven twelve",
        "零 一 二 三 四 五 六 七 八 九 十",
        "零 once twice",
        "零 single 两",
    )
    for value, word in enumerate(words.split())
}

NUMBER = (
    rf"(?i)(-?\d+(?:[.,:]\d+)*|\b(?:{'|'.join(filter(str.isascii, NUMBER_WORDS))}|\w+teen|"
    r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundreds?|thousands?|millions?|dozen|half|"
    r"first|second|third|fourth|fifth|last|hourly|daily|nightly|weekly|monthly|yearly|"
    r"double|triple|halve|(?<=\ba )(?:second|minute|day|week|month|year)|(?<=\ban )hour)\b|"
    r"每个?(?:小时|[秒分天日周月季年])|"
    rf"(?:[零二两三四五六七八九十百千万半]|(?<![统唯逐同])一(?![定致起并律旦般切些直]))+)"
    rf" ?(%|[a-z]+|个?[{HAN}])?"
)
"""With its unit."""

QUANTITIES = {
    "lower limit": r"at least|minimum|or more|no (?:fewer|less) than|[≥]|>=|"
    r"至少|最少|以上|不少于",
    "upper limit": r"at most|maximum|up to \d|or (?:less|fewer)|no more than|[≤]|<=|"
    r"最多|至多|以[下内]|不超过",
    "more": r"(?<!no )(?:more|longer|larger|greater) than|\b(?:over|above|exceed\w*)\b|>(?!=)|"
    r"(?<!不)超过|大于",
    "less": r"(?<!no )(?:less|fewer|shorter|smaller) than|\b(?:under|below)\b|<(?!=)|"
    r"(?<!不)少于|小于|低于",
    "exactly": r"exactly|恰好|正好",
    "some": r"\b(?:some|several|few|(?<!at )most|many|about|around|roughly)\b|"
    r"部分|一些|多数|大约|左右",
    "or": r"\b(?:or|either)\b(?! (?:more|less|fewer))|或|または",
}

NEGATION = (
    r"(?i)(?:\b(?:not|no|never|none|nothing|nor|neither|without|cannot|instead of|rather than|"
    r"stop|skip|omit|ignore|non|(?!unless|regardless)\w{3,}less)\b|"
    r"n't|[不没无非未勿别免禁]|忽略|ない|ません|ず)(?=([^,.;:，。；]*))"
)

NEGATING_PREFIXES = ("un", "dis", "de", "in", "im", "ir", "il", "a", "mis")

OPPOSITES = (
    "enable/disable on/off include/exclude add/remove keep/delete keep/remove keep/drop "
    "keep/discard preserve/discard preserve/remove allow/deny allow/block accept/reject open/close "
    "open/closed show/hide public/private ascending/descending uppercase/lowercase "
    "absolute/relative increase/decrease pass/fail newest/oldest "
    "approve/reject approve/deny allow/prevent "
    "remember/forget grant/revoke start/end with/without "
    "启用/停用 开启/关闭 打开/关闭 包含/排除 保留/删除 保留/丢弃 允许/拒绝 接受/拒绝 显示/隐藏 "
    "公开/私有 升序/降序 大写/小写 绝对/相对 增加/减少 成功/失败 "
    "批准/驳回 批准/拒绝"
)

MODALS = {
    "must": rf"{rule_words.OBLIGATION}|\b(?:needs? to|ha(?:ve|s) to|"
    r"essential|obligatory|compulsory|necessary|critical|vital)\b|需要|须|强制",
    "should": rf"{rule_words.ADVICE}|\b(?:ought|ideally|preferabl[ey]|advis\w+|best|better|try|"
    r"helpful|wise|encouraged|suggested)\b|最好|尽量|推荐|宜|(?<![响对相适])应(?!用)",
    "may": r"\b(?:may|might|can|could|feel free|allowed|permitted)\b|可以|允许|不妨|もよい",
    "sometimes": r"\b(?:usually|normally|generally|typically|often|sometimes|by default)\b|"
    r"通常|一般|有时|默认",
}

SUBJECT_FIRST = r"(?i)(?!you |always |make sure ).*?\b(?:must|should|shall|is|are|needs?)\b"
"""As in "Tags must be signed"."""

LIGHT_OPENING = r"(?i)(?:(?:you|must|should|always) )*(?:use|keep|give|put|get)\b"

LIGHT_VERB = r"(?i)\b(?:use[ds]?|keep|kept|give|put|gets?|ha(?:ve|s))\b"
"""It says little without its object."""
