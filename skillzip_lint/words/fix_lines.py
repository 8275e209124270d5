"""Every line that a fix or a view writes into a skill, by language."""

from typing import NamedTuple


class RepeatLines(NamedTuple):
    """What stands in for a repeat. A later run must be able to read these as orders."""

    module_title: str
    read_first: str
    same: str
    names: dict[str, str]
    """What `same` calls each kind of block."""
    procedure_title: str
    only_when_called: str
    call: str


class Lines(NamedTuple):
    """What sends the reader to another file. `{}` is a link, and `{to}` its destination."""

    plain: str
    history: str
    """For what no task needs, such as a changelog."""
    titles: str
    problems: str
    step: str
    first: str
    includes: str
    """Follows `step` or `first` where titles do."""
    guarded: str
    afterwards: str
    repeats: RepeatLines | None = None


_ENGLISH = RepeatLines(
    "Shared rules",
    "First read [the shared rules]({to}).",
    "Same {name} as under [{title}]({to}).",
    {"list": "steps", "table": "table", "code": "code block", "heading": "content"},
    "Procedure {}",
    "Follow this only where a step calls it:",
    "Follow {}.",
)
_CHINESE = RepeatLines(
    "共享规则",
    "先阅读[共享规则]({to})。",
    "{name}与[{title}]({to})中的相同。",
    {"list": "步骤", "table": "表格", "code": "代码块", "heading": "内容"},
    "子流程 {}",
    "仅在某个步骤调用时执行：",
    "执行{}。",
)
_JAPANESE = RepeatLines(
    "共通ルール",
    "まず[共通ルール]({to})を読んでください。",
    "{name}は[{title}]({to})のものと同じです。",
    {"list": "手順", "table": "表", "code": "コードブロック", "heading": "内容"},
    "共通手順 {}",
    "手順から呼び出されたときだけ実行します：",
    "{}を実行します。",
)
REPEAT_LINES = (_ENGLISH, _CHINESE, _JAPANESE)
MODULE_TITLES = frozenset(each.module_title for each in REPEAT_LINES)

LINES = {
    "en": Lines(
        "Read {}.",
        "See {}.",
        "Read {}, which includes:",
        "Read {} if any of these could apply:",
        "Read {} before this step.",
        "Read {} before you start.",
        " It includes:",
        "{guard}, read [the details]({to}).",
        "Read all of this file, then {}.",
        _ENGLISH,
    ),
    "zh": Lines(
        "阅读{}。",
        "参见{}。",
        "阅读{}，其中包括：",
        "可能涉及以下任一项时，阅读{}：",
        "执行此步骤前，阅读{}。",
        "开始前，阅读{}。",
        "其中包括：",
        "{guard}，阅读[详细说明]({to})。",
        "读完本文件后，阅读{}。",
        _CHINESE,
    ),
    "zh-hant": Lines(
        "閱讀{}。",
        "參見{}。",
        "閱讀{}，其中包括：",
        "可能涉及以下任一項時，閱讀{}：",
        "執行此步驟前，閱讀{}。",
        "開始前，閱讀{}。",
        "其中包括：",
        "{guard}，閱讀[詳細說明]({to})。",
        "讀完本文件後，閱讀{}。",
        _CHINESE,
    ),
    "ja": Lines(
        "{}を読んでください。",
        "{}を参照してください。",
        "{}を読んでください。内容：",
        "次のいずれかに当てはまりそうな場合は、{}を読んでください：",
        "この手順の前に、{}を読んでください。",
        "始める前に、{}を読んでください。",
        "内容：",
        "{guard}、[詳細]({to})を読んでください。",
        "このファイルを読み終えたら、{}を読んでください。",
        _JAPANESE,
    ),
    "es": Lines(
        "Lee {}.",
        "Véase {}.",
        "Lee {}, que incluye:",
        "Lee {} si puede darse alguno de estos casos:",
        "Lee {} antes de este paso.",
        "Lee {} antes de empezar.",
        " Incluye:",
        "{guard}, lee [los detalles]({to}).",
        "Lee todo este archivo y después {}.",
    ),
    "pt": Lines(
        "Leia {}.",
        "Veja {}.",
        "Leia {}, que inclui:",
        "Leia {} se algum destes casos puder se aplicar:",
        "Leia {} antes deste passo.",
        "Leia {} antes de começar.",
        " Inclui:",
        "{guard}, leia [os detalhes]({to}).",
        "Leia todo este arquivo e depois {}.",
    ),
    "ru": Lines(
        "Прочитай {}.",
        "См. {}.",
        "Прочитай {}. Там в том числе:",
        "Прочитай {}, если может понадобиться что-то из этого:",
        "Прочитай {} перед этим шагом.",
        "Прочитай {} перед началом работы.",
        " Там в том числе:",
        "{guard}, прочитай [подробности]({to}).",
        "Прочитай весь этот файл, а затем {}.",
    ),
}
NO_WORDS = Lines(
    "→ {}", "→ {}", "→ {}:", "→ {}:", "→ {}", "→ {}", ":", "{guard}, [→]({to})", "→ {}"
)
"""For any other language."""

POINTER_FORMS = {
    line: form
    for lines in (*LINES.values(), NO_WORDS)
    for form, line in (
        ("first", lines.first + lines.includes),
        ("step", lines.step + lines.includes),
        *((form, getattr(lines, form)) for form in ("first", "step", "problems", "titles")),
        ("history", lines.history),
        ("plain", lines.plain),
    )
}
"""Each line that a split writes, with the name of its form. Of two forms, the later counts."""
