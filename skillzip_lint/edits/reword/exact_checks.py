"""The exact checks that two texts must pass before a verdict on them counts.

Models miss a changed number or a narrower case. These checks err the other way: they stop many
true paraphrases, which costs only a saving.
"""

import re
from itertools import pairwise

from skillzip_lint.basics.patterns import regex
from skillzip_lint.edits.reword.content_words import HAN, terms
from skillzip_lint.markdown.stems import stem
from skillzip_lint.words import rule_words

_PROTECTED = {
    "a prohibition": regex(
        rf"(?i){rule_words.PROHIBITION}|{rule_words.BARE_PROHIBITION}|\b(?:cannot|can't|ban(?:ned)?|"
        r"disallow\w*|forbid\w*|refuse|off[- ]limits)\b|(?:^|[.;:] )(?:no|nothing|none)\b|别|不许"
    ),
    "an exemption": regex(rf"(?i){rule_words.EXEMPTION}"),
    "an output contract": regex(
        r"(?i)\b(?:outputs?|respon(?:d|ses?)|repl(?:y|ies)|answers?|return|print|emit|"
        r"deliverables?)\b|输出|返回|回复|回答|答案|出力|返す|返し|返答"
    ),
}

_CONDITION = regex(
    r"(?i)\b(if|when(?:ever)?|unless|while|during|before|prior to|after|until|once(?= \w)|"
    r"where(?:ver)?|provided|assuming|in case|as long as|only|solely|just)\b(?=([^,.;:]*))"
)
_LEADING_CONDITION = regex(r"(?i)\A(?:if|when\w*|while|during|before|after)\b([^,.;:]*), (.*)")
_SAME_CONDITION = {"when": "if", "whenever": "if", "in case": "if", "prior to": "before"}
_HAN_CONDITION = regex(
    r"(?:如果|假如|若|一旦|对于|针对|(?<![应适])当(?!前)|仅|只|もし)[^，。；、]*|"
    r"(?<![^，。；、])[^，。；、]*"
    r"(?:(?<![小及同超按定实临暂])时(?![间区长])|時|(?<![当目提])前|(?<![然最])后|後|期间|情况下|場合|とき)"
)
_HAN_CONDITION_WORDS = regex(r"之|以(?=[前后])|假如|一旦|针对|的时候|的话")
_PHRASE = regex(
    r"(?i)\b(?:for|on|in|into|inside|outside|within|with|under|over|above|below|at|from|against|"
    r"across|per|than|that|which|whose|who|to(?= (?:the|an?|\w+s)\b))\b(?=([^,.;:]*))|"
    rf"(?=([{HAN}]{{2}})的)|在([^，。；]*?)[上中下里内]"
)

_NUMBER_WORDS = {
    word: str(value)
    for words in (
        "zero one two three four five six seven eight nine ten eleven twelve",
        "零 一 二 三 四 五 六 七 八 九 十",
        "零 once twice",
        "零 single 两",
    )
    for value, word in enumerate(words.split())
}
_NUMBER = regex(
    rf"(?i)(-?\d+(?:[.,:]\d+)*|\b(?:{'|'.join(filter(str.isascii, _NUMBER_WORDS))}|\w+teen|"
    r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundreds?|thousands?|millions?|dozen|half|"
    r"first|second|third|fourth|fifth|last|hourly|daily|nightly|weekly|monthly|yearly|"
    r"double|triple|halve|(?<=\ba )(?:second|minute|day|week|month|year)|(?<=\ban )hour)\b|"
    r"每个?(?:小时|[秒分天日周月季年])|"
    rf"(?:[零二两三四五六七八九十百千万半]|(?<![统唯逐同])一(?![定致起并律旦般切些直]))+)"
    rf" ?(%|[a-z]+|个?[{HAN}])?"
)
_QUANTITY = {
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
_LITERAL = regex(
    r"""`[^`]+`|"[^"]+"|“[^”]+”|「[^」]+」|(?<!\w)'[^']+'(?!\w)|<[^<>\s]+>|"""
    r"(?a:(?<![\w-])--?[A-Za-z][\w-]*|[\w~$@#.-]*\w[_/\\.=:@][\w/.:=?&%@*-]*[\w/]|[.$/@#]\w+|"
    r"\b\w*[a-z\d][A-Z]\w*|\b[A-Z]\w*[A-Z\d+#]\w*|(?<=[^.!?:] )[A-Z]\w*|\b[a-z]+\d\w*|"
    r"\b(?:main|master|trunk|true|false|null|production|staging)\b)"
)
_LATIN_WORD, _HAS_HAN = regex(r"[A-Za-z][\x21-\x7e]*"), regex(f"[{HAN}]")
_NEGATION = regex(
    r"(?i)(?:\b(?:not|no|never|none|nothing|nor|neither|without|cannot|instead of|rather than|"
    r"stop|skip|omit|ignore|non|(?!unless|regardless)\w{3,}less)\b|"
    r"n't|[不没无非未勿别免禁]|忽略|ない|ません|ず)(?=([^,.;:，。；]*))"
)
_NEGATING_PREFIXES = ("un", "dis", "de", "in", "im", "ir", "il", "a", "mis")
_OPPOSITES = (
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
_MODALS = {
    "must": rf"{rule_words.OBLIGATION}|\b(?:needs? to|ha(?:ve|s) to|"
    r"essential|obligatory|compulsory|necessary|critical|vital)\b|需要|须|强制",
    "should": rf"{rule_words.ADVICE}|\b(?:ought|ideally|preferabl[ey]|advis\w+|best|better|try|"
    r"helpful|wise|encouraged|suggested)\b|最好|尽量|推荐|宜|(?<![响对相适])应(?!用)",
    "may": r"\b(?:may|might|can|could|feel free|allowed|permitted)\b|可以|允许|不妨|もよい",
    "sometimes": r"\b(?:usually|normally|generally|typically|often|sometimes|by default)\b|"
    r"通常|一般|有时|默认",
}
_MODAL = regex("(?i)" + "|".join(f"(?P<{name}>{words})" for name, words in _MODALS.items()))
_SUBJECT_FIRST = regex(r"(?i)(?!you |always |make sure ).*?\b(?:must|should|shall|is|are|needs?)\b")
_LIGHT_OPENING = regex(r"(?i)(?:(?:you|must|should|always) )*(?:use|keep|give|put|get)\b")
_LIGHT_VERB = regex(r"(?i)\b(?:use[ds]?|keep|kept|give|put|gets?|ha(?:ve|s))\b")


def protection(text: str) -> str:
    """What the text may be that no verdict can remove, or ""."""
    return next((name for name, pattern in _PROTECTED.items() if pattern.search(text)), "")


def mismatch(kept: str, dropped: str) -> str:
    """The first thing in which two texts differ that no verdict can bridge, or ""."""
    kept, dropped = (text.translate(_NARROW_DIGITS) for text in (kept, dropped))
    if _guards(kept) != _guards(dropped):
        return "guard"
    if _PROTECTED["an exemption"].search(kept) and not _PROTECTED["an exemption"].search(dropped):
        return "exemption"
    for name, read in _READINGS.items():
        if read(kept) != read(dropped):
            return name
    if _are_opposed(kept, dropped) or _are_opposed(dropped, kept):
        return "negation"
    return "guard" if _is_qualified(_main_clause(kept), _main_clause(dropped)) else ""


def _guards(text: str) -> set[tuple[str, tuple[str, ...]]]:
    clauses = [(_SAME_CONDITION.get(w.lower(), w.lower()), c) for w, c in _CONDITION.findall(text)]
    for clause in _HAN_CONDITION.findall(text):
        kind = "".join(re.findall("[前后後仅只]", clause)).replace("只", "仅")
        clauses.append((kind, _HAN_CONDITION_WORDS.sub("", clause)))
    return {(kind, tuple(terms(clause))) for kind, clause in clauses}


def _main_clause(text: str) -> str:
    """With a leading condition put last, so that the verb comes first. Numbers have their gate."""
    text = _LEADING_CONDITION.sub(r"\2 \1", text)
    return _NUMBER.sub(lambda found: found[0].removeprefix(found[1]), text)


def _modals(text: str) -> list[object]:
    """With two kinds of modal in one text, it matters which word has which."""
    found = [(each.lastgroup, terms(text[each.end() :])[:2]) for each in _MODAL.finditer(text)]
    kinds = {kind for kind, _ in found}
    return [*found] if len(kinds) > 1 else [*kinds]


def _numbers(text: str) -> list[object]:
    found = [
        (_NUMBER_WORDS.get(number.lower(), number.lower()), terms(unit) or unit == "%")
        for number, unit in _NUMBER.findall(text)
    ]
    return [*found, *(name for name, words in _QUANTITY.items() if re.search(words, text, re.I))]


def _literals(text: str) -> list[str]:
    latin = _LATIN_WORD.findall(text) if _HAS_HAN.search(text) else []
    shouted = ("ALWAYS", "NEVER", "MUST", "SHOULD", "NOT")
    return [each for each in (*_LITERAL.findall(text), *latin) if each not in shouted]


def _negations(text: str) -> list[list[str]]:
    """What each negating word is followed by."""
    return [terms(rest)[:1] for rest in _NEGATION.findall(text)]


def _are_opposed(one: str, other: str) -> bool:
    def has(text: str, word: str) -> bool:
        pattern = rf"\b(?:{word}s?|{stem(word)}\w?(?:ed|ing))\b"
        return bool(re.search(pattern if word.isascii() else word, text, re.I))

    for pair in _OPPOSITES.split():
        first, second = pair.split("/")
        if has(one, first) and has(other, second) and not (has(one, second) and has(other, first)):
            return True
    own, theirs = set(terms(one)), set(terms(other))
    return any(
        word.startswith(prefix) and word.removeprefix(prefix) in theirs
        for word in own - theirs
        for prefix in _NEGATING_PREFIXES
    )


def _is_qualified(one: str, other: str) -> bool:
    """Whether either has words that the other has nothing in place of. They may narrow it."""
    first, second = terms(one), terms(other)
    shared = {*first} & {*second}
    for text in (one, other):
        if any(not shared.issuperset(terms("".join(each))) for each in _PHRASE.findall(text)):
            return True
    surplus = len({*first} - shared) - len({*second} - shared)
    if _HAS_HAN.search(one + other):
        return surplus != 0
    # An opening verb may stand for a "use" or a "keep", which are no terms.
    longer, shorter = (first, other) if surplus > 0 else (second, one)
    verbs = _opening_verbs(one, other)
    is_verb = abs(surplus) == 1 and longer[0] in verbs - shared
    if surplus and not (is_verb and _LIGHT_VERB.search(shorter)):
        return True
    if not verbs and {*first[:1]} != {*second[:1]}:  # two subjects, which may be names
        return True
    return _modified(first, shared, verbs) != _modified(second, shared, verbs)


def _opening_verbs(*texts: str) -> set[str]:
    """The first terms of the texts that give an order, rather than open with their subject."""
    orders = (t for t in texts if not (_SUBJECT_FIRST.match(t) or _LIGHT_OPENING.match(t)))
    return {word for text in orders for word in terms(text)[:1]}


def _modified(words: list[str], shared: set[str], verbs: set[str]) -> set[str]:
    """The shared words that follow a word of the text's own, other than its opening verb."""
    pairs = pairwise(words[1:] if verbs.intersection(words[:1]) else words)
    return {word for before, word in pairs if word in shared and before not in shared}


_NARROW_DIGITS = str.maketrans("０１２３４５６７８９％", "0123456789%")
_READINGS = {
    "negation": _negations,
    "modal": _modals,
    "number": _numbers,
    "literal": _literals,
}
