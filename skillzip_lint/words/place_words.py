"""The words by which a text speaks of its own place, and so would read differently elsewhere."""

ABOVE = (
    r"(?i)\b(?:above|previous|preceding|earlier|arriba|acima|ci-dessus|oben|выше)\b|上述|上面|上記"
)

BELOW = r"(?i)\b(?:below|next section|abajo|abaixo|ci-dessous|unten|ниже)\b|下面|下文|下記"

THE_SAME = (
    r"\b(?:the same|likewise|similar(?:ly)?|identical|equivalent|as before|as for|as with|"
    r"already \w+ed|aforementioned)\b|同样|相同的|同じ|同様"
)
"""As in "Use the same limits", which may mean those of an earlier section."""

SECTION = r"\b(?:sections?|chapters?)\b|节|章|セクション"

EVERY_CASE = (
    r"\b(?:every|any|always|both|either|general|common|shared)\b|"
    r"通用|任何|共通|常に|いずれ"
)
"""As in "For every cloud"."""

WHATEVER_THE_CASE = (
    r"\b(?:whichever|whatever the|regardless|no matter|in (?:all|every) cases?)\b|"
    r"无论|不论|に関わらず"
)
"""As in "whichever cloud you use"."""

THIS_FILE = r"\b(?:this (?:file|document|page|folder|directory))\b|本文件|本目录|このファイル"

WRITING_HERE = (
    r"\b(?:(?:add|append|record|write|note|log|update|edit|tick|fill|keep)[^.\n]{0,60}"
    r"\b(?:here|below|above|this (?:file|document|page|list|log|table)|at the (?:top|bottom|end))|"
    r"(?:here|below|above|this \w+) (?:is|are|gets?) "
    r"(?:\w+ )?(?:replaced|updated|overwritten|rewritten|filled|recorded|reset|appended))"
    r"\b|(?:这里|此处|下面|下方|末尾|本文件)[^。\n]{0,20}(?:记录|添加|追加|补充|更新)|"
    r"(?:记录|添加|追加|补充|更新)[^。\n]{0,20}(?:这里|此处|下面|下方|末尾|本文件)|追記"
)
"""As in "Add each lesson below"."""

A_SKILL = r"\b(?:skill)\b|技能|スキル"

THIS_FOLDER = (
    r"\b(?:(?:this|the same) (?:folder|directory)|(?:beside|next to|alongside) this|sibling|"
    r"(?:folder|directory|path|relative|parent)[^.\n]{0,40}\b"
    r"(?:this (?:file|document)|these instructions))\b|"
    r"本目录|同目录|このディレクトリ|このフォルダ"
)

ANOTHER_PLACE = (
    r"\b(?:projects?|repo(?:s|sitory|sitories)?|workspace|codebase|working (?:directory|folder)|"
    r"proyecto|projeto|projet|projekt|проект\w*)\b|项目|專案|仓库|工作目录|プロジェクト|リポジトリ"
)
"""As in "at the top of the project", where a file of the same name as the skill's may lie."""

THIS_SUBJECT = r"(?i)\W*(?:this|these|it|they)\b|此|该|本|この"
"""At the start of a section, as in "This needs a key"."""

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

CONNECTIVE = (
    r"(?i)\W*(?:(?:this|that|these|those|it|its|they|their|such|both|either|neither|otherwise|"
    r"however|but|yet|except|exceptions?|unless|instead|then|so|thus|therefore|hence|also|and|or|"
    r"because|why|reason|rationale|likewise|similarly|alternatively|afterwards?|next|finally|"
    r"for (?:example|instance)|e\.g|i\.e|in (?:that|this|such|other)|"
    r"if (?:so|not|it|they|that|this)|"
    r"the (?:same|only|one|sole|exception|reason|rule|latter|former)|doing so|failing|"
    r"(?:after|once|before) (?:that|this|done))\b|"
    r"这|此|该|其|它|否则|但|不过|然而|除非|例外|因此|所以|然后|例如|另外|"
    r"これ|この|それ|その|ただし|但し|しかし|なお|例えば|また|次に)"
)
"""At the start of a block that goes on from the one before, as in "Otherwise, stop"."""

EARLIER_RULE = (
    r"\b(?:above|previous|preceding|aforementioned|(?:th(?:is|at|ese|ose)|last|first|second) "
    r"(?:rules?|points?|items?|bullets?|restrictions?|limits?|requirements?)|not apply)\b|"
    r"上述|以上|上面|上一|前述|上記|前記|不适用"
)
"""As in "The rule above is for drafts"."""

ANY_PLACE = (
    r"\b(?:this|these|those|here|above|below|following|previous|preceding|again|"
    r"(?:next|last) (?:step|section)|at the (?:top|bottom)|in the (?:title|heading)|step \d)\b|"
    r"上述|以上|以下|如下|下面|上面|本节|本文|这些|此处|再次|上記|下記|この|ここ|再度"
)
"""Too loose to classify by, but enough to keep a block where it is."""

MOMENT = (
    r"\b(?:now|continu(?:e|ing)|proceed(?:ing)?|go(?:ing)? on|mov(?:e|ing) on)\b|"
    r"继续|现在|続行|進む前"
)
"""As in "Save before you continue"."""

EARLY_PRONOUN = (
    r"(?i)(?:(?!(?:an?|the|each|every|any|your|all|if) )[a-z']+ ){1,3}(?:its?|they|them|their)\b"
)
"""As in "Send it to the printer"."""

PRONOUN = r"(?i)\b(?:it|this|that|them|so)\b"

SEQUENCE = (
    r"(?i)\W*(?:(?:first|second|third|then|next|finally|lastly|afterwards?|after that|"
    r"step \d+)\b|首先|然后|接着|最后|まず|次に|最後に)"
)
"""At the start of a bullet that is really a step."""
