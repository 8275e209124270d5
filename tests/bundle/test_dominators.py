"""Dominators, against their definition."""

import random

import pytest

from skillzip_lint.bundle.dominators import immediate_dominators


def reached(steps, without=None):
    seen, todo = {0}, [0]
    while todo:
        new = set(steps[todo.pop()]) - seen - {without}
        seen |= new
        todo += new
    return seen


@pytest.mark.parametrize("seed", range(60))
def test_every_way_to_a_node_passes_its_dominators_and_no_other(seed):
    rng = random.Random(seed)
    steps = {node: rng.sample(range(12), rng.randint(node == 0, 3)) for node in range(12)}
    found = immediate_dominators(steps, 0)
    assert found.keys() == reached(steps) - {0}
    for node in found:
        chain = [found[node]]
        while chain[-1]:
            chain.append(found[chain[-1]])
        cutting = {other for other in found if other != node and node not in reached(steps, other)}
        assert set(chain) == cutting | {0}
