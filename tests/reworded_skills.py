"""Skills before and after `--reword`."""

SHARED = [
    "Open the ledger with the audit flag set, and copy its closing balance to the scratch sheet.",
    "Compare the closing balance with the bank statement for the same calendar month.",
    "Write each difference into the exceptions sheet, with its date and its account name.",
    "Ask the owner of each account to confirm the differences in writing.",
]


def numbered(*steps):
    return "".join(f"{number}. {step}\n" for number, step in enumerate(steps, 1))


def books(*shared, title="# Books\n\n", procedure=""):
    monthly = numbered("Load the month's entries.", *shared, "Close the month.")
    yearly = numbered(*shared, "File the annual accounts.")
    return f"{title}{procedure}## Monthly\n\n{monthly}\n## Yearly\n\n{yearly}"


PROCEDURE = f"## Procedure A\n\nFollow this only where a step calls it:\n\n{numbered(*SHARED)}\n"
CALL = "Follow [Procedure A](#procedure-a)."
UNFOLDED, FOLDED = books(*SHARED), books(CALL, procedure=PROCEDURE)
RULE = "Never overwrite the source file of an import, even after a backup."


def formats(above="", csv=RULE, xml=RULE, more=""):
    def section(title, own, rule):
        return f"### {title}\n\n- {own}\n" + f"- {rule}\n" * bool(rule)

    sections = [
        section("CSV", "Read the header row before any record.", csv),
        section("XML", "Resolve the namespaces before any element.", xml),
    ]
    return f"# Import\n\n## Sources\n\n{above}" + "\n".join(sections) + more


UNLIFTED, LIFTED = formats(), formats(above=f"{RULE}\n\n", csv="", xml="")
ACTION = "move the upload to the quarantine folder and tell the sender by mail."
UNMERGED = (
    f"## Rules\n\n- If the checksum is wrong, {ACTION}\n- When the archive is encrypted, {ACTION}\n"
)
MERGED = f"## Rules\n\n- If the checksum is wrong, or when the archive is encrypted, {ACTION}\n"
HAN_ACTION = "把上传的文件移到隔离目录并发邮件通知发送者。"
HAN_STEPS = [
    "打开账本并把期末余额复制到草稿表的第一列里面去。",
    "把期末余额与同一个月的银行对账单逐项进行比较。",
    "把每一处差异连同日期和账户名称写入异常记录表。",
    "请每个账户的负责人以书面形式确认全部差异。",
]


def han_books(*shared, procedure=""):
    monthly, yearly = numbered("载入本月分录。", *shared), numbered(*shared, "提交年度报表。")
    return f"# 账务\n\n{procedure}## 月度\n\n{monthly}\n## 年度\n\n{yearly}"


EDITS = {
    "fold": (UNFOLDED, FOLDED),
    "fold in Chinese": (
        han_books(*HAN_STEPS),
        han_books(
            "执行[子流程 A](#子流程-a)。",
            procedure=f"## 子流程 A\n\n仅在某个步骤调用时执行：\n\n{numbered(*HAN_STEPS)}\n",
        ),
    ),
    "fold with code in a step": tuple(
        text.replace("scratch sheet.\n", "scratch sheet.\n   ```sh\n   open --audit\n   ```\n")
        for text in (UNFOLDED, FOLDED)
    ),
    "lift": (UNLIFTED, LIFTED),
    "merge": (UNMERGED, MERGED),
    "merge three": (
        f"{UNMERGED}- If the sender is unknown, {ACTION}\n",
        MERGED.replace("encrypted,", "encrypted, or if the sender is unknown,"),
    ),
    "merge in Chinese": (
        f"## 规则\n\n- 如果校验和不一致，{HAN_ACTION}\n- 如果压缩包已加密，{HAN_ACTION}\n",
        f"## 规则\n\n- 如果校验和不一致，或者如果压缩包已加密，{HAN_ACTION}\n",
    ),
}
