"""What is known to be loaded first without the graph library is what the library says."""

import random

from helpers import skill
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.read_order import _SOURCE, ReadOrder
from skillzip_lint.files.config.settings import Declarations, Settings
from skillzip_lint.files.memory_tree import MemoryTree

NAMES = ["a.md", "b.md", "c.md", "d.md", "sub/e.md", "sub/f.md", "templates/g.md"]


def random_bundle(seed):
    rng = random.Random(seed)

    def links():
        targets = rng.sample([*NAMES, "SKILL.md", "sub/"], rng.randrange(4))
        return "".join(f"- See [it](/s/{target}).\n" for target in targets)

    files = {f"s/{name}": links().encode() for name in NAMES}
    files["s/SKILL.md"] = skill("s", links()).encode()
    public, entry, context = rng.sample(NAMES, 3)
    declared = Declarations(
        public=(public,) * (rng.random() < 0.3),
        conditional={entry: (context,)} if rng.random() < 0.3 else {},
    )
    return Bundle(MemoryTree(files), "s", Settings(bundles=(declared._replace(skills="s"),)))


def test_on_random_graphs():
    longest = 0
    for seed in range(400):
        bundle = random_bundle(seed)
        quick, thorough = ReadOrder(bundle), ReadOrder(bundle)
        thorough._dominator = lambda node, full=thorough: full._dominators.get(node, _SOURCE)
        for path in bundle.files:
            assert quick.upstream(path) == thorough.upstream(path), (seed, path)
            longest = max(longest, len(quick.upstream(path)))
    assert longest > 3


def test_one_route_never_rules_out_a_file_that_is_loaded_first():
    for seed in range(200):
        bundle = random_bundle(seed)
        read_order = ReadOrder(bundle)
        for path in bundle.files:
            found = [each for each in bundle.files if read_order.loaded_among({each}, path)]
            assert found == sorted(read_order.loaded_before(path)), (seed, path)
