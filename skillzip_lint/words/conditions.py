"""The words that make a guard: the "when ..." that limits a rule, a section or a route."""

IF = "if|when|whenever|unless"
_CJK_IF = "如果|若|当|对于|對於"
ENDING = "(?:时|時|場合|とき)[はに]?"
"""Chinese and Japanese may put the word last."""

GUARD = rf"(?i:(?:{IF}|for) \S.*|(?:{_CJK_IF}).+|.+{ENDING})"
"""The whole of a text that names a case, as "When the scan is blurred" does."""
OPENING = (
    rf"(?:{IF}|for|in case|only|while|during|on|in|with|without|after|before)\b|{_CJK_IF}|仅|もし"
)
"""The start of a text that may hold only in some case, as "On Windows" does."""
ANYWHERE = rf"(?i:\b(?:{IF}|for|only|while|si|cuando|если|когда)\b|{_CJK_IF}|时[，,]|場合)"

GUARDED_RULE = (
    r"(?s)(?:((?:If|When|Whenever) [^,;:\n]+), |((?:如果|若|当)[^，；：。\n]+)，|"
    r"([^、。\n]+場合)は?、)(\S.*)"
)
"""A guard in English, Chinese or Japanese, and then the rule."""

JOINS = (", or ", "，或者", "、または")
"""What a fix writes between two guards in each of those."""

GUARD_GOES_ON = (
    r"(?i)(?:and|or|but|if|when|which|such as|like|e\.g|for example)\b|[^,.]*, (?:and|or) |"
    r"并且|且|或"
)
"""After a comma, as in "If it is large, or old, ..."."""

OTHERWISE = r"(?i)\b(?:otherwise|else|instead|first match\w*)\b|否则|それ以外"
