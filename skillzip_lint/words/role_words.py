"""The words that tell what a section or a block is for, in English, Chinese and Japanese."""

INTERFACE = r"\b(?:inputs?|arguments?|parameters?|when to use|triggers?)\b|输入|参数|入力|引数"

OUTPUT = r"\b(?:outputs?|formats?|templates?|responses?)\b|输出|格式|模板|出力|形式"

COMMAND = r"(?i)(?:run|call|invoke|execute)\b|运行|调用|执行"
"""At the start of a block, as in "Run the tests"."""

NUMBERED_STEP = r"\W*(?:(?:step|phase|stage|步骤|ステップ|手順) ?\d[\w.]*|第.{1,3}步)\W*"

ABOVE_STEPS = r"\b(?:steps|workflow|procedure|process|instructions)\b|步骤|流程|手順"
"""In a heading whose numbered subheadings are steps."""

HEADINGS = {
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
    "verifier": (
        r"(?:final |post-\w+ )?(?:verif(?:y|ying|ication)|validat(?:e|ion))\b|"
        r"(?:success|acceptance|exit) criteria|definition of done|(?:\w+ )?checklist$|"
        r"quality (?:bar|gates?)|验证|校验|验收|検証|動作確認"
    ),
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
"""The start of a heading, for each role in a library. The first that fits counts."""
