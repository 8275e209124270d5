"""Slips that look repairable, where the text around them shows that they may be meant."""


def test_a_link_out_of_the_skill_is_not_bent_to_a_file_that_is_linked_as_itself(make_repo):
    outside = "Read [the house colours](../references/colours.md).\n"
    files = {"s/SKILL.md": outside, "s/references/colours.md": "Red.\n"}
    assert "(references/colours.md)" in make_repo(files).fix()["s/SKILL.md"]
    files["s/SKILL.md"] += "\nFor charts, read [their colours](references/colours.md).\n"
    assert make_repo(files).fix() == {}


def test_a_doubled_heading_under_a_lead_in_stays(make_repo):
    body = "# Menu\n\nPlan two courses{}\n\n## Course name\n\n## Course name\n\nAdd the wine.\n"
    assert make_repo({"s/SKILL.md": body.format(".")}).fix() != {}
    assert make_repo({"s/SKILL.md": body.format(":")}).fix() == {}
