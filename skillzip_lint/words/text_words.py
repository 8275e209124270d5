"""The words by which a skill speaks of its own text as a thing: to hand on, count or do twice."""

KINDS_OF_TEXT = (
    r"\b(?:(?:page|card|guide|handout|leaflet|flyer|slide|booklet|brochure|manual|handbook|"
    r"runbook|playbook|checklist|brief|briefing|memo|document|doc|reference|section|chapter|"
    r"heading|paragraph|bullet|prompt|link|hyperlink|text|wording|instruction|attachment|"
    r"appendix|content)s?|markdown|skill\.md|(?:each|every) (?:\w+ )?file|"
    r"(?:this|these|that|its|their|whole|entire|linked|matching|separate|own) (?:\w+ )?"
    r"(?:(?:file|folder|sheet|pack|poster|letter|notice|note|list)s?|director(?:y|ies)))\b|"
    r"页|文档|本文|该文|[本此该个]文件|本目录|节|章|标题|卡片|手册|指南|讲义|链接|提示词|内容|"
    r"ページ|文書|資料|のファイル|見出し|セクション|カード|手順書|リンク|プロンプト"
)
"""As in "the loading card"."""

THIS_TEXT = (
    r"\b(?:below|following|follows|the rest|everything|this (?:file|page|document|text))\b|"
    r"以下|如下|下面|本[页文]|全部|下記|このページ"
)
"""As in "Read out everything below"."""

HANDING_ON = (
    r"\b(?:verbatim|word[- ]for[- ]word|unchanged|unedited|unaltered|as (?:written|is|it stands)|"
    r"in full|aloud|sent|hung|shown to|(?:recit|past|print|laminat|attach|forward|publish|upload|"
    r"translat|e-?mail|fax|embed|concatenat|hand|hang|giv|get|receiv|pass|send|shar|post|"
    r"cop[yi])(?:e|es|s|ed|en|ded|ing|outs?)?)\b|"
    r"原样|逐字|原文|朗读|粘贴|打印|转发|发给|发送|交给|张贴|"
    r"そのまま|一字一句|読み上げ|貼り付け|印刷|転送|渡|配布|掲示"
)
"""As in "Paste the page unchanged"."""

UNNAMED_TEXT = (
    r"\b(?:this|these|me|everything|what|whatever|below|sheet|(?:file|note|rule)s?)\b|"
    r"它|这|此|以下|下面|文件|规则|これ|それ|ファイル|ルール"
)
"""What is handed on may be a file without being called one, as in "Print this"."""

HEADING_OF_ROUTES = (
    r"(?:more |other |further )?(?:guides?|references?|reading|documents|docs|links)|指南|参考文档"
)
"""The whole of a heading such as "Guides", which says no more than the routes under it."""

READING_ALONE = (
    r"\b(?:(?:sub-?agent|agent|worker|bot|assistant|model|reader|kiosk)s?|on paper|system message|"
    r"context|off-?line|alone|stand-?alone|self-contained|on (?:its|their) own|by itself|"
    r"read(?:s|ing)?|ignor\w+|forget|disregard|skip|only (?:for|applies)|applies only|"
    r"(?:not|n't) apply|obsolete|outdated|retired|frozen|on purpose|deliberate\w*|intention\w*)\b|"
    r"代理|智能体|离线|纸|单独|独立|忽略|跳过|适用|故意|有意|"
    r"エージェント|オフライン|紙|単独|単体|無視|適用|意図"
)
"""As in "The worker has no other context": who reads a file, and what else holds for them."""

STILL_HOLDS = r"the same (?:\w+ ){1,2}(?:holds?|appl(?:y|ies))\b[^,;:]*"
"""The whole of "The same rules hold for every truck", which stays true of a link."""

JUDGING = (
    r"\b(?:(?:audit|review|check|lint|verif|validat|inspect|grad[ei]|scor|assess|evaluat|"
    r"enforc|teach|explain|answer|advis|onboard|train|tutor|coach|quiz|scaffold|generat|writ|"
    r"build|creat|draft|design|author|compos|produc[ei])\w*)\b|生成|编写|撰写|作成|"
    r"审[查核计]|检查|评[审估分]|讲解|培训|レビュー|監査|検査|評価|説明|研修"
)
"""As in "Audits code" or "Writes prompts", whose rules may be for others than the agent."""

OWN_SECTIONS = (
    r"\b(?:(?:each|every|per|count\w*|number of|how many|both|two|three|identical|repeated|"
    r"duplicated?|doubled?|empty|blank) (?:[^\s.,;:]+ ){0,2}(?:section|heading|header line)s?|"
    r"(?:section|heading)s? (?:[^\s.,;:]+ ){0,4}(?:in order|in turn|in sequence|twice|counts?|"
    r"stands? for|is one))\b|"
    r"每一?个?(?:小节|章节|标题|节)|(?:小节|章节|标题)的?(?:数|顺序)|"
    r"各(?:節|見出し|セクション)|(?:節|見出し|セクション)(?:ごと|の数|の順)"
)
"""As in "Make one slide for each heading"."""

HEADINGS = r"\b(?:headings?|headlines?|header lines?|h[1-6])\b|标题|見出し"
"""As in "An empty heading is a divider slide"."""

ON_PURPOSE = (
    r"\b(?:on purpose|deliberate\w*|intentional\w*|by design|planted|seeded)\b|"
    r"故意|有意|わざと|意図的"
)
FAULTS = (
    r"\b(?:wrong|broken|dead|invalid|misspel\w+|typos?|duplicat\w+|doubled|repe(?:at|tit)\w*|"
    r"twice|mistakes?|faults?|flaws?)\b|失效|重复|写错|リンク切れ|重複|誤り"
)
"""With the above, as in "One link is wrong on purpose"."""

TWICE = (
    r"\b(?:twice|thrice|once more|(?:two|three|\d) times|second time|back[- ]to[- ]back|"
    r"in a row)\b|两[次遍轮]|再做|[二2２]回"
)
"""As in "Rinse twice"."""

AGAIN = (
    r"\b(?:again|repe(?:at|tit)\w*|duplicat\w+|doubl\w+|identical|on purpose|deliberate\w*|"
    r"intention\w*|by design|not a (?:mistake|typo|slip)|top to bottom|"
    r"in (?:this )?(?:order|turn|sequence)(?! to)|"
    r"order (?:given|shown|written|listed)|as (?:written|listed))\b|"
    r"再次|重复|故意|有意|依次|按顺序|再度|繰り返|順に|意図"
)
"""As in "Rinse again", or "Work from top to bottom", which makes each section a step."""

STAGES = r"\b(?:stages|phases|steps|rounds)\b|阶段|步骤|段階|手順"
"""An opening that speaks of them may make each section one."""

SEVERAL = (
    r"\b(?:two|three|four|both|pairs?|twins?|dual|second|third|first|each|every|per|another|"
    r"other)\b|两|第二|每|各|[二2２]つ|それぞれ"
)
"""As in "The board has two banks", beside a section "Flash the bank"."""

TWO_OF_SOMETHING = (
    r"\b(?:two|both|pairs?|twins?|dual|second|other|then)\b|"
    r"两|第二|然后|[二2２]つ|両方"
)
"""As in "Do the old press, then the new", above a section that stands twice."""

ONE_OF_TWO = r"\b(?:first|second|upper|lower|former|latter|earlier|later)\b|前者|后者|後者|第[一二]"
"""As in "Only the upper list is verified"."""

PARTS_OF_A_MANUAL = (
    r"(?:(?:the|core|basic|common|key|main|typical|standard|general) )*"
    r"(?:prerequisites|requirements|dependencies|set-?up|installation|install|usage|"
    r"how to use|how it works|quick ?start|getting started|workflows?|process|procedure|steps|"
    r"instructions|configuration|commands|architecture|features|capabilities|options|"
    r"parameters|inputs?|outputs?|output format|verification(?: checklist)?|checklist|summary)|"
    r"前置条件|前提条件|依赖|安装|用法|使用方法|快速开始|(?:核心|工作|执行|操作)?(?:流程|步骤)|工作流|"
    r"配置|架构|功能|参数|输出格式|验证|インストール|使い方|手順|設定"
)
"""The whole of a heading such as "Installation", of which a manual has one."""
