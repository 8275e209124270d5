"""The words by which a text speaks of its own place, and so would read differently elsewhere."""

ABOVE = r"(?i)\b(?:above|previous|preceding|earlier)\b|上述|上面|上記"

BELOW = r"(?i)\b(?:below|next section)\b|下面|下文|下記"

THIS_FILE = r"\b(?:this (?:file|document|page|folder|directory))\b|本文件|本目录|このファイル"

THIS_FOLDER = (
    r"\b(?:(?:this|the same) (?:folder|directory)|(?:beside|next to|alongside) this)\b|"
    r"本目录|同目录|このディレクトリ|このフォルダ"
)

THIS_SUBJECT = r"(?i)\W*(?:this|these|it|they)\b|此|该|本|この"
"""At the start of a section, as in "This needs a key"."""

NOT_FOR_ALL = (
    r"\b(?:stop reading|(?:skip|ignore) (?:this|the rest)|only (?:for|applies)|applies only|"
    r"(?:not|n't) apply)\b|仅适用|不适用|のみ適用"
)
"""As in "Skip this if you use Windows"."""

WHAT_FOLLOWS = (
    r"\b(?:following|follows|below|these|next \w+|the rest|from here|this section|"
    r"(?:appl(?:y|ies)|valid|relevant) (?:only|when|if|to)|only appl(?:y|ies))\b|"
    r"以下|如下|下列|下面|本节|仅适用|次の|下記"
)
"""As in "These apply only to drafts", which governs the text below it."""

ABOUT_OTHER_STEPS = (
    r"(?i)\b(?:above|below|previous|following|next|remaining|the rest|here|stop|skip|repeat|"
    r"go back|start over|done|finish)\b|"
    r"上述|以上|以下|下面|下一|上一|停止|跳过|重复|结束|上記|下記|終了|繰り返"
)
"""As in "If it fails, skip the rest"."""
