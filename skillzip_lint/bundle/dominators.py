"""Immediate dominators, after Cooper, Harvey and Kennedy. networkx takes 80 ms to import."""

from collections.abc import Hashable, Iterable, Mapping

Steps = Mapping[Hashable, Iterable[Hashable]]


def immediate_dominators(steps: Steps, start: Hashable) -> dict[Hashable, Hashable]:
    """For each other node that `start` leads to, the last one that lies on every way there."""
    order = _postorder(steps, start)
    rank = {node: number for number, node in enumerate(order)}
    sources: list[list[int]] = [[] for _ in order]
    for number, node in enumerate(order):
        for following in steps.get(node, ()):
            sources[rank[following]].append(number)
    found = {rank[start]: rank[start]}

    def common(one: int, other: int) -> int:
        while one != other:
            one, other = (found[one], other) if one < other else (one, found[other])
        return one

    has_changed = True
    while has_changed:
        has_changed = False
        for number in reversed(range(rank[start])):
            above, *others = (source for source in sources[number] if source in found)
            for other in others:
                above = common(above, other)
            has_changed |= found.get(number) != above
            found[number] = above
    return {order[number]: order[above] for number, above in found.items() if number != above}


def _postorder(steps: Steps, start: Hashable) -> list[Hashable]:
    order: list[Hashable] = []
    seen, stack = {start}, [(start, iter(steps.get(start, ())))]
    while stack:
        node, following = stack[-1]
        for other in following:
            if other not in seen:
                seen.add(other)
                stack.append((other, iter(steps.get(other, ()))))
                break
        else:
            order.append(node)
            stack.pop()
    return order
