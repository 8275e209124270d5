"""Small words, which tell a text's language but not its subject."""

COMMON_WORDS = {
    "en": "the and of to for is are with if when not it this that from be or by you use",
    "es": "el la los las del y en que con para por una es si cuando se al",
    "pt": "os da das dos e em que com para uma não ao na quando se é",
    "fr": "le la les des et du est une pour avec dans pas que si sur",
    "de": "der die das und ist nicht mit für ein eine den von zu wenn",
    "ru": "и в не на с для по если что из или как это к при",
}
"""They tell a file's language."""
JOINING_WORDS = (
    "an|and|at|but|by|for|from|in|is|of|on|or|the|to|via|vs|when|with|"
    "con|de|del|en|la|para|y|в|для|и|из|на|по|при|с"
)
"""A file's name doesn't end in one."""
SIMPLIFIED_CHINESE, TRADITIONAL_CHINESE = (
    "这为时个发开关题数应务设执认输",
    "這為時個發開關題數應務設執認輸",
)

STOP_WORDS = frozenset(
    "a an the you your it its they them their there is are be been being was were has have had do "
    "does to of and or so that which as by for from in into on at with all every each any if when "
    "while where s t".split()
)
"""English grammar. Each list below adds what says nothing for one purpose."""

_MODALS = "always must shall should may can will need needs required prefer sure ensure make"
IN_PARAPHRASES = STOP_WORDS.union(
    f"{_MODALS} mandatory recommended please within under via through up out use using used keep "
    "kept get gets give put take whenever before prior after until once".split(),
    "的地得了着把将被对于在和与及或并且请要需须必务应该当都均也就是为以用使进行每个所有一定总始终时你您其之中上里来去向给从到前后如果若确保",
)
"""Modals and conditions are compared apart. Negations and quantities are content."""
IN_SUBJECTS = STOP_WORDS.union(
    f"{_MODALS} onto this these those than then our did not don never would some one only also "
    "whenever what who how before after until unless without about over under per via but such "
    "other both more most use using keep avoid just already instead rather because read see user "
    "users agent ask asks asked explicit explicitly needed".split()
)
IN_TASKS = STOP_WORDS.union(
    "about after before but can could get give help how i inside me my need no not one our please "
    "should some than then these this us use want we what whether who why will without "
    "would".split()
)
IN_DESCRIPTIONS = STOP_WORDS | {"skill", "this", "use"}

IN_COPIES = frozenset(
    [
        *"a an the you your please that it its is are be to of".split(),
        *map(chr, range(0x3040, 0x30A0)),
    ]
)
"""Two copies of a sentence may differ in these, as "tell the user" and "tell user" do, and in
hiragana. Words such as "before" and "after" are not among them."""
