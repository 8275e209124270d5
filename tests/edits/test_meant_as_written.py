"""Slips that look repairable, where the text around them shows that they may be meant."""

import pytest

from helpers import filler, skill

LONG = filler("section", 3)

SEE = "See [setup](setup.md) for details.\n"


def test_a_link_out_of_the_skill_is_not_bent_to_a_file_inside_it(make_repo):
    outside = "Read [the house colours](../references/colours.md).\n"
    repo = make_repo({"s/SKILL.md": outside, "s/references/colours.md": "Red.\n"})
    assert repo.fix() == {}
    assert repo.findings(rule="broken-link")[0]["hint"] == "did you mean `references/colours.md`?"


@pytest.mark.parametrize(
    ("extra", "is_repaired"),
    [
        ({}, True),
        ({"s/scripts/dump.sh": "dump > schema.md\n"}, False),
        ({"s/references/setup.md": "Run `dump > schema.md`.\n"}, False),
    ],
)
def test_a_link_to_what_a_command_may_write_is_not_repaired(make_repo, extra, is_repaired):
    root = "Read [schema](schema.md).\n\nRead [setup](references/setup.md).\n"
    files = {"s/SKILL.md": root, "s/references/schema.md": "A\n", "s/references/setup.md": "B\n"}
    assert bool(make_repo(files | extra).fix()) == is_repaired


@pytest.mark.parametrize(
    ("text", "is_repaired"),
    [
        ("# Shoe polish\n\nRub it in.\n", False),
        ("# Polish\n\nTrim every sentence.\n", False),
        ("# Polish\n\nBill Warsaw customers in zloty.\n", True),
        ("# Selling abroad\n\nWarsaw customers pay sales tax.\n", True),
    ],
)
def test_a_name_in_another_case_may_be_another_word(make_repo, text, is_repaired):
    root = "For Warsaw customers, read [Polish](references/Polish.md).\n"
    repo = make_repo({"s/SKILL.md": root, "s/references/polish.md": text})
    assert bool(repo.fix()) == is_repaired


@pytest.mark.parametrize(
    ("name", "is_repaired"),
    [
        ("IT", False),
        ("MW-readings", False),
        ("branch-D", False),
        ("MBps", False),
        ("DESIGN", False),
        ("FORMS", True),
    ],
)
def test_a_name_in_capitals_may_be_another_file(make_repo, name, is_repaired):
    files = {"s/SKILL.md": f"Read [{name}](references/{name}.md).\n"}
    assert bool(make_repo(files | {f"s/references/{name.lower()}.md": "A\n"}).fix()) == is_repaired


@pytest.mark.parametrize("target", ["s/references/setup.md", "s/Setup.md"])
@pytest.mark.parametrize(
    ("text", "is_repaired"),
    [
        (SEE, True),
        (f"Be brief.\n\n## References\n\n- {SEE}", True),
        ("## Guides\n\n- [Setup](setup.md)\n", True),
        (f"Put this line in the README: {SEE}", False),
        (f"Every README ends with one sentence.\n\n{SEE}", False),
        (f"{SEE}\nThat is how each reply ends.\n", False),
        (f"## Footer\n\n{SEE}", False),
        (f"> {SEE}", False),
        ("- Footer: [setup](setup.md)\n", False),
        ("Read [setup](setup.md) in the working directory.\n", False),
        ("Read [the client's setup](setup.md).\n", False),
    ],
)
def test_a_link_is_repaired_only_where_it_is_a_route(make_repo, target, text, is_repaired):
    repo = make_repo({"s/SKILL.md": f"# Docs\n\n{text}", target: "# Setup\n"})
    assert bool(repo.fix()) == is_repaired


@pytest.mark.parametrize(
    ("above", "below", "is_repaired"),
    [
        ("## Drinks\n\nPour.\n\n", LONG, True),
        ("## Drinks\n\nThen plan two courses:\n\n", LONG, False),
        ("Plan two courses.\n\n", LONG, False),
        ("## Drinks\n\nPour.\n\n", "## Bill\n", False),
    ],
)
def test_a_doubled_heading_that_may_be_a_form_stays(make_repo, above, below, is_repaired):
    body = f"# Menu\n\n{above}## Usage\n## Usage\n\n{below}"
    assert bool(make_repo({"s/SKILL.md": body}).fix()) == is_repaired


@pytest.mark.parametrize(
    "line",
    [
        "metadata: author: Ada",
        "when_to_use: For menus. allowed-tools: Read",
        "when_to_use: For menus. model: haiku context: fork",
        "when_to_use: For menus. Ask first: yes.",
        "when_to_use: For: menus. user-invocable:false",
        "when_to_use: For: menus\nallowed_tools: Read",
    ],
)
def test_a_key_is_not_quoted_into_a_value(make_repo, line):
    assert make_repo({"s/SKILL.md": skill("s").replace("name:", f"{line}\nname:")}).fix() == {}


@pytest.mark.parametrize(("verb", "is_repaired"), [("Read", True), ("Save theirs as", False)])
def test_a_file_to_be_written_keeps_its_spelling(make_repo, verb, is_repaired):
    files = {
        "s/SKILL.md": "Read [a](references/a.md).\n",
        "s/references/a.md": f"{verb} [the style](../STYLE.md).\n",
        "s/style.md": "# Style\n",
    }
    assert bool(make_repo(files).fix()) == is_repaired


@pytest.mark.parametrize(("first", "is_repaired"), [("", True), ("## Entrées\n\n", False)])
def test_headings_may_stand_in_pairs(make_repo, first, is_repaired):
    menu = f"# Menu\n\n{first}## Starters\n\nSoup.\n\n### Bread\n\nRye.\n\n"
    menu += "### Desserts\n### Desserts\n\n" + LONG
    assert bool(make_repo({"s/SKILL.md": menu}).fix()) == is_repaired


@pytest.mark.parametrize(
    ("first", "second", "goes"),
    [
        ("Core rules", "Tips", True),
        ("Tips", "Rules", False),
        ("Guidelines", "Rules", False),
        ("Rules", "Critical rules", False),
    ],
)
def test_a_rule_keeps_its_weight(make_repo, first, second, goes):
    rule = "- Never delete a branch that has an open pull request.\n"
    root = f"# S\n\n## {first}\n\n{rule}\n## {second}\n\n{rule}- Never touch tags.\n"
    assert bool(make_repo({"s/SKILL.md": root}).fix()) == goes


@pytest.mark.parametrize(("text", "is_repaired"), [("Our standard sale.", True), ("Tort.", False)])
def test_another_skills_file_must_hold_what_the_link_says(make_repo, text, is_repaired):
    files = {
        "skills/s/SKILL.md": "Read [our standard terms of sale](../../legal/terms.md).\n",
        "skills/legal/SKILL.md": "Read [terms](terms.md).\n",
        "skills/legal/terms.md": f"# Terms\n\n{text}\n",
    }
    assert bool(make_repo(files).fix()) == is_repaired


def test_two_spellings_in_one_skill_may_be_two_files(make_repo):
    root = "Read [Make](references/Make.md).\n\n## Builds\n\nRead [GNU](references/make.md).\n"
    assert make_repo({"s/SKILL.md": root, "s/references/make.md": "# Make\n"}).fix() == {}


def test_a_doubled_heading_that_the_text_counts_stays(make_repo):
    root = "# S\n\nBoth pumps need a check.\n\n## Tank\n\nFull.\n\n### Lid\n\nShut.\n\n"
    root += "### Pump\n### Pump\n\n" + LONG
    assert make_repo({"s/SKILL.md": root}).fix() == {}
    assert make_repo({"s/SKILL.md": root.replace("Both pumps need", "It needs")}).fix()


@pytest.mark.parametrize(
    ("remark", "is_fixed"),
    [
        ("Keep it short.", True),
        ("One link is wrong on purpose.", False),
        ("An empty heading is a divider.", False),
    ],
)
def test_a_fault_that_the_skill_explains_stays(make_repo, remark, is_fixed):
    root = f"# S\n\n{remark}\n\n## Guides\n\nRead [a](a.md).\n"
    outline = "# A\n\n## Cost\n\nLow.\n\n## Safety\n\n## Safety\n\nHigh.\n"
    assert bool(make_repo({"s/SKILL.md": root, "s/a.md": outline}).fix()) == is_fixed


@pytest.mark.parametrize(
    ("other", "route", "goes"),
    [
        ("Always report the downtime.", "", True),
        ("Never wait for anyone during an outage.", "", False),
        ("Always report breaches of the topmost rule.", "", False),
        ("Never use the replication account either.", "", False),
        ("Always report tests as the exception to the first.", "", False),
        ("Never kill one to get around that.", "", False),
        ("Never break a higher rule to satisfy a lower one.", "", False),
        ("Always report the downtime.", "\nNight staff get only theirs. See [b](b.md).\n", False),
    ],
)
def test_a_rule_stays_if_other_text_may_need_it(make_repo, other, route, goes):
    rule = "- Never restart the database while a backup is running.\n"
    files = {
        "s/SKILL.md": f"# S\n\n## Rules\n\n{rule}\n## Guides\n\nRead [a](a.md).\n{route}",
        "s/a.md": f"# Moves\n\n## Rules\n\n{rule}- {other}\n",
        "s/b.md": "# B\n",
    }
    assert bool(make_repo(files).fix()) == goes


@pytest.mark.parametrize(("label", "is_repaired"), [("prices", True), ("public prices", False)])
def test_a_bare_name_must_lead_to_what_its_label_says(make_repo, label, is_repaired):
    files = {
        "s/SKILL.md": f"Read [{label}](prices.md).\n",
        "s/references/prices.md": "# Prices\n\nInternal floor prices.\n",
    }
    assert bool(make_repo(files).fix()) == is_repaired


@pytest.mark.parametrize(("folder", "is_repaired"), [("v2", False), ("docs", True)])
def test_a_repair_does_not_leave_the_folder_of_its_subject(make_repo, folder, is_repaired):
    files = {
        "s/SKILL.md": f"Read [errors](references/{folder}/errors.md).\n",
        f"s/references/{folder}/errors.md": "Read [tokens](../tokens.md).\n",
        "s/tokens.md": "# Tokens\n",
    }
    assert bool(make_repo(files).fix()) == is_repaired


def test_a_long_acronym_needs_more_than_a_title(make_repo):
    root = "For the SWIFT network, read [SWIFT](references/SWIFT.md).\n"
    files = {"s/SKILL.md": root, "s/references/swift.md": "# Swift\n\nUse SwiftUI.\n"}
    assert make_repo(files).fix() == {}


@pytest.mark.parametrize("right", ["`polish.md`", "[polish](references/polish.md)"])
@pytest.mark.parametrize("folder", ["references", "References"])
def test_two_spellings_of_a_name_may_be_two_files_in_any_folder(make_repo, right, folder):
    root = f"For the last pass, read {right}.\n\nFor Polish, read [Polish]({folder}/Polish.md).\n"
    repo = make_repo({"s/SKILL.md": root, "s/references/polish.md": "# Polish\n\nTrim words.\n"})
    assert repo.findings(rule="path-case")
    assert repo.fix() == {}


@pytest.mark.parametrize(("name", "is_repaired"), [("newclient", True), ("newClient", False)])
def test_two_names_in_mixed_case_may_both_be_meant(make_repo, name, is_repaired):
    root = "Read [NewClient](references/NewClient.md).\n"
    repo = make_repo({"s/SKILL.md": root, f"s/references/{name}.md": "# NewClient\n\nCall it.\n"})
    assert bool(repo.fix()) == is_repaired


@pytest.mark.parametrize(("other", "is_mended"), [("german", True), ("German", False)])
def test_a_capital_is_no_slip_where_other_names_have_one(make_repo, other, is_mended):
    root = f"Read [German](references/{other}.md).\n\nRead [Polish](references/Polish.md).\n"
    files = {
        "s/SKILL.md": root,
        f"s/references/{other}.md": "# German\n\nUse the formal address.\n",
        "s/references/polish.md": "# Polish\n\nTrim words.\n",
    }
    assert bool(make_repo(files).fix()) == is_mended


@pytest.mark.parametrize(("buyer", "is_mended"), [("consumer", True), ("reseller", False)])
def test_a_bare_name_is_mended_only_to_a_file_about_its_case(make_repo, buyer, is_mended):
    files = {
        "s/SKILL.md": f"For {buyer} refunds, read [refunds](refunds.md).\n",
        "s/references/refunds.md": "# Refunds\n\nPay a consumer back within ten days.\n",
    }
    assert bool(make_repo(files).fix()) == is_mended


@pytest.mark.parametrize(
    ("prose", "is_mended"), [("Keep it short.", True), ("Each client keeps a brand voice.", False)]
)
def test_a_bare_name_stays_if_prose_speaks_of_its_subject(make_repo, prose, is_mended):
    files = {
        "s/SKILL.md": f"# S\n\n{prose}\n\n## References\n\nRead [brand voice](brand-voice.md).\n",
        "s/references/brand-voice.md": "# Brand voice\n\nBe cheeky.\n",
    }
    assert bool(make_repo(files).fix()) == is_mended


@pytest.mark.parametrize(
    ("source", "link"), [("s", "../pdf/SKILL.md"), ("s/layout", "../../pdf/SKILL.md")]
)
def test_a_link_out_of_the_bundle_is_not_led_to_a_nested_skill(make_repo, source, link):
    files = {"s/SKILL.md": "# S\n", "s/pdf/SKILL.md": "# PDF\n\nFlatten it.\n"}
    repo = make_repo(files | {f"{source}/SKILL.md": f"For signing, read [pdf]({link}).\n"})
    assert repo.findings(rule="broken-link")
    assert repo.fix() == {}


@pytest.mark.parametrize(
    ("title", "gap", "goes"),
    [
        ("### Lab", "\n", False),
        ("### Lab", "", True),
        ("## Lab", "", False),
        ("## Get a written yes from a manager", "", False),
        ("### Guest bedroom with bunk beds", "\n", False),
        ("## Usage", "\n", True),
        ("## 2. Lab", "\n", True),
    ],
)
def test_a_heading_laid_out_as_a_section_may_be_one(make_repo, title, gap, goes):
    root = "# Day\n\n## 1. Welcome\n\nGreet.\n\n### Door\n\nOpen.\n\n"
    root += f"{title}\n{gap}{title}\n\n{LONG}"
    assert bool(make_repo({"s/SKILL.md": root}).fix()) == goes


@pytest.mark.parametrize(("use", "goes"), [("", True), (" and reproduce it", False)])
def test_a_doubled_heading_stays_in_a_file_that_is_more_than_read(make_repo, use, goes):
    page = "# End\n\n## Overview\n\nSign.\n\n### Date\n\nToday.\n\n"
    page += "### Witness\n### Witness\n\n" + LONG
    files = {"s/SKILL.md": f"Read [the end](end.md){use}.\n", "s/end.md": page}
    assert bool(make_repo(files).fix()) == goes


@pytest.mark.parametrize(("tuned", "goes"), [("cache", True), ("backup", False)])
def test_no_block_gives_way_to_a_copy_that_its_file_speaks_of(make_repo, tuned, goes):
    commands = "".join(f"pg_dump --format=custom --no-owner --table part_{n}\n" for n in range(6))
    backup = f"## Backup\n\n```sh\n{commands}```\n"
    rest = f"## Speed\n\nTune the {tuned} flags.\n\nFor a reset, read [defaults](defaults.md).\n"
    files = {"s/SKILL.md": f"# S\n\n{backup}\n{rest}", "s/defaults.md": f"# Defaults\n\n{backup}"}
    assert bool(make_repo(files).fix()) == goes


@pytest.mark.parametrize(("word", "is_mended"), [("polish", True), ("{}", False)])
@pytest.mark.parametrize("name", ["Polish", "POLISH"])
def test_a_capital_is_no_slip_where_the_sentence_has_it_too(make_repo, name, word, is_mended):
    root = f"For {word.format(name)}, read [{name}](references/{name}.md).\n"
    files = {"s/SKILL.md": root, "s/references/polish.md": "# Polish\n\nPolish the text.\n"}
    assert bool(make_repo(files).fix()) == is_mended


@pytest.mark.parametrize(("title", "is_mended"), [("ReAct", True), ("React", False)])
def test_a_capital_inside_a_name_must_stand_in_its_file_too(make_repo, title, is_mended):
    root = "Read [ReAct](references/ReAct.md).\n"
    files = {"s/SKILL.md": root, "s/references/react.md": f"# {title}\n\nLoop.\n"}
    assert bool(make_repo(files).fix()) == is_mended


@pytest.mark.parametrize(("thing", "is_mended"), [("mugs", True), ("overrides", False)])
def test_prose_in_another_file_may_say_whose_a_missing_file_is(make_repo, thing, is_mended):
    routes = "- Read [local overrides](local-overrides.md).\n- Read [setup](references/setup.md).\n"
    files = {
        "s/SKILL.md": f"# S\n\n## References\n\n{routes}",
        "s/references/local-overrides.md": "# Local overrides\n\nUse tabs.\n",
        "s/references/setup.md": f"# Setup\n\nUsers keep their own {thing}.\n",
    }
    assert bool(make_repo(files).fix()) == is_mended


@pytest.mark.parametrize(("text", "goes"), [("Walk.\n", False), (LONG, True)])
def test_headings_with_little_text_may_be_a_list(make_repo, text, goes):
    lap = "### Fast 400 metre lap on the track\n"
    root = f"# Track\n\n## Main set\n\n{lap}{lap}\n{text}"
    assert bool(make_repo({"s/SKILL.md": root}).fix()) == goes


@pytest.mark.parametrize(
    ("link", "is_mended"), [("Pay.", True), ("Read [it](deadlines.md).", False)]
)
def test_a_file_that_only_another_reference_uses_may_be_its_own(make_repo, link, is_mended):
    files = {
        "s/SKILL.md": "Read [US](references/us.md).\n\nRead [UK](references/uk.md).\n",
        "s/references/us.md": "# US\n\nRead [deadlines](../deadlines.md).\n",
        "s/references/uk.md": f"# UK\n\n{link}\n",
        "s/references/deadlines.md": "# Deadlines\n\nJanuary, in the US too.\n",
    }
    assert bool(make_repo(files).fix()) == is_mended


@pytest.mark.parametrize(
    ("heading", "is_mended"), [("Apps", True), ("References", True), ("Payment networks", False)]
)
def test_a_capitalised_name_must_fit_the_heading_above_it(make_repo, heading, is_mended):
    root = f"# S\n\n## {heading}\n\n- Read [Swift](references/Swift.md).\n"
    files = {"s/SKILL.md": root, "s/references/swift.md": "# Swift\n\nUse structs in apps.\n"}
    assert bool(make_repo(files).fix()) == is_mended


@pytest.mark.parametrize(("system", "is_mended"), [("iOS", True), ("Android", False)])
def test_a_bare_name_must_fit_the_title_of_its_reference(make_repo, system, is_mended):
    files = {
        "s/SKILL.md": "Read [iOS](references/ios.md).\n",
        "s/references/ios.md": "# iOS\n\n## References\n\n- Read [signing](../signing.md).\n",
        "s/references/signing.md": f"# Signing\n\nUse the {system} key.\n",
    }
    assert bool(make_repo(files).fix()) == is_mended


@pytest.mark.parametrize(("said", "goes"), [("Run it.", True), ("Open ones come first.", False)])
def test_the_paragraph_above_may_tell_two_headings_apart(make_repo, said, goes):
    root = f"# S\n\n## Usage\n\n{said}\n\n## Known issues\n## Known issues\n\n{LONG}"
    assert bool(make_repo({"s/SKILL.md": root}).fix()) == goes


@pytest.mark.parametrize("path", ["torque.md", "references/Torque.md"])
@pytest.mark.parametrize(
    ("opening", "is_mended"),
    [("For the pump.", True), ("> Not for the pump.", False), ("For the old pump only.", False)],
)
def test_a_file_that_opens_with_a_limit_may_be_another(make_repo, path, opening, is_mended):
    files = {
        "s/SKILL.md": f"# S\n\n## References\n\n- For the pump, read [torque]({path}).\n",
        "s/references/torque.md": f"# Torque\n\n{opening}\n\nNever oil a bolt.\n",
    }
    assert bool(make_repo(files).fix()) == is_mended
