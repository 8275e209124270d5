"""What a section is for, as far as its heading tells."""

from typing import Literal

from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.scopes import is_general

Role = Literal[
    "intent",
    "trigger",
    "input",
    "precondition",
    "operation",
    "resource",
    "failure",
    "verifier",
    "output",
]

_STEP = regex(r"\W*(?:(?:step|phase|stage|步骤|ステップ|手順) ?\d[\w.]*|第.{1,3}步)\W*")
_NUMBER = regex(r"\W*\d+[a-z]?[.):、]\W*")
_PROCEDURE = regex(r"\b(?:steps|workflow|procedure|process|instructions)\b|步骤|流程|手順")
_DECORATION = regex(r"^[\W_]+")
_VERIFIER = (
    r"(?:final |post-\w+ )?(?:verif(?:y|ying|ication)|validat(?:e|ion))\b|"
    r"(?:success|acceptance|exit) criteria|definition of done|(?:\w+ )?checklist$|"
    r"quality (?:bar|gates?)|验证|校验|验收|検証|動作確認"
)
_HEADINGS: dict[Role, str] = {
    "failure": (
        r".*troubleshoot|(?:common |known )(?:issues|errors|problems|pitfalls|mistakes|failures)|"
        r"(?:error (?:handling|patterns)|errors|failure modes|pitfalls|gotchas|recovery|faq)$|"
        r".*(?:故障|排错|常见问题|トラブル)"
    ),
    "precondition": (
        r".*\b(?:pre-?requisites?|preconditions?|pre-?flight|guardrails)\b|before you\b|"
        r"(?:\w+ )?requirements$|dependencies$|(?:(?:external )?content )?safety\b|"
        r"(?:do'?s|don[’']?ts)$|.*(?:前提|先决条件|前置条件|事前準備)"
    ),
    "verifier": _VERIFIER,
    "trigger": (
        r"when (?:not )?to (?:use|load|invoke|apply)|(?:do not )?use (?:this skill )?when|"
        r"triggers?$|example questions|audience$|何时使用|适用场景|触发|使用場面"
    ),
    "input": r"(?:required |optional )?(?:inputs?|arguments|parameters)$|输入|参数|入力|引数",
    "output": r"(?:expected )?outputs?\b|final (?:response|report)|deliverables?$|输出|出力",
    "resource": (
        r"(?:\w+ )?(?:references|resources|links|examples|templates)$|related\b|see also|"
        r"reference (?:files|directory)|further reading|available scripts|参考|示例"
    ),
    "intent": r"(?:purpose|overview|introduction|summary|goals?|scope|about)$|概述|目的|简介|概要",
}
_PATTERNS = {role: regex(source) for role, source in _HEADINGS.items()}


def role_of(label: str) -> Role:
    """Rules count as preconditions: like them, they hold for every step around them."""
    if step := _STEP.match(label):
        return "verifier" if _PATTERNS["verifier"].match(label, step.end()) else "operation"
    number = _NUMBER.match(label)
    text = _DECORATION.sub("", label[number.end() :] if number else label)
    found = next((role for role, pattern in _PATTERNS.items() if pattern.match(text)), None)
    return found or ("precondition" if is_general(text) else "operation")


def is_step(label: str, above: str) -> bool:
    """A numbered heading is a step of a procedure, or else just one of several topics."""
    return bool(_STEP.match(label) or (_NUMBER.match(label) and _PROCEDURE.search(above)))
