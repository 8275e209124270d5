"""The words with which a text refers to steps, sections and other skills, in lower case."""

STEP = (
    r"step|phase|stage|"  # English: "Step 2"
    r"paso|fase|passo|etapa|étape|schritt|"  # Spanish, Portuguese, French, German: "Paso 2"
    r"шаг|этап|"  # Russian: "Шаг 2"
    r"步骤|步驟|阶段|ステップ"  # Chinese, Japanese: "步骤 2"
)

CHINESE_DIGITS = "一二三四五六七八九"
CHINESE_TEN = "十"

SECTION = r"section|§"

ELSEWHERE = r"skill|\.md\b|\b(?:doc|guide|protocol|playbook|spec|paper|rfc|pipeline)s?\b|技能"
"""In a sentence with one of these, a step may be another text's: "step 5 of the deploy skill"."""

EVERYDAY = ("section", "phase", "stage")
"""These number all kinds of things, so they refer to a heading only after a word of `SEE`."""

SEE = r"\b(?:see|in|to|per|under|from|after|before|during|until|skip|run|repeat)|\(|见"
"""As in "see section 4", unlike "RFC 9110 section 4"."""

OF = r"of|in|de|del|from"
"""Joins a step to the text that it is in: "Step 5 of SKILL.md"."""

FORMER = (
    r"\b(?:former(?:ly)?|previously|old|was|were|replace[sd]|supersede[sd]|renamed|removed|"
    r"deleted|retired|deprecated|archived|ex|absorb(?:s|ed)|merged|folded|consolidated|no longer|"
    r"future|planned|not yet|does not exist|doesn't exist)\b|"
    r"原|旧|合并|废弃|删除|归档|待建"
)
"""The sentence knows that what it names isn't there: "this replaces the old step 4"."""

HOST_PREFIXES = frozenset("hermes claude codex gemini copilot cursor github openai skill".split())
"""Hosts ship skills whose names start so, as `hermes-agent` does."""
