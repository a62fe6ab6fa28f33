"""One round's pairs: the fewest repeats, and then the closest opponents.

Say that A and B have 2 wins, C and D have 1, and A has met B. A-B with C-D would be a repeat, so
the pairs are A-C and B-D. Going down the table finds the best pairs in most rounds. Where it does
not, a short search mostly does, and failing that they come from a minimum-cost matching.
"""

from collections import Counter
from collections.abc import Mapping
from heapq import heappop, heappush
from itertools import combinations

Pair = tuple[str | None, str | None]
"""The better placed comes first. None is the bye, so a second bye is a repeat like any other."""

_Entry = tuple[str | None, int]
_Places = tuple[int, ...]
# Matching takes cubic time, so a large field is paired this many at a time.
_BLOCK = 20
_SEARCH_STEPS = 300


def pair_off(levels: Mapping[str, int], met: Counter[Pair]) -> list[Pair]:
    """`levels` has each name's score group, best first. `met` counts meetings both ways round.

    The field is paired a block at a time. A block that needs a repeat is widened, first down the
    table and then up it.
    """
    field: list[_Entry] = list(levels.items())
    if len(field) % 2:
        field.append((None, field[-1][1] + 1))
    pairs: list[Pair] = []
    starts: list[int] = []
    start, end = 0, _BLOCK
    while start < len(field):
        block = field[start:end]
        found = _down_the_table(block, met) or _searched(block, met) or _matched(block, met)
        # Only a matching of the whole field shows that a repeat cannot be helped.
        if len(block) == len(field) or not any(met[pair] for pair in found):
            pairs[start // 2 :] = found
            starts.append(start)
            start, end = end, end + _BLOCK
        elif end < len(field):
            end += len(block)
        else:
            start = starts.pop()
    return pairs


def _down_the_table(block: list[_Entry], met: Counter[Pair]) -> list[Pair] | None:
    """Pairs each with the next whom they have not met. None unless that is the best pairing."""
    # Pairing neighbours gives the smallest gaps in level, so this pairing must not exceed them.
    slack = sum((a[1] - b[1]) ** 2 for a, b in zip(block[::2], block[1::2], strict=True))
    waiting, pairs = block.copy(), []
    while waiting:
        name, level = waiting.pop(0)
        for other in waiting:
            if not met.get((name, other[0])):
                break
        else:
            return None
        slack -= (other[1] - level) ** 2
        if slack < 0:
            return None
        waiting.remove(other)
        pairs.append((name, other[0]))
    return pairs


def _searched(block: list[_Entry], met: Counter[Pair]) -> list[Pair] | None:
    """What `_matched` would find, if that has no repeat and a short A* search comes to it.

    Each step pairs the highest who is still waiting. The rest can do no better than to pair off as
    neighbours, so the search always goes on from the pairs that would cost least if they did.
    """
    if (size := len(block)) > _BLOCK:
        return None
    gaps = [{j: _gap(block, i, j) for j in range(i + 1, size)} for i in range(size)]
    # Each has the least that it can come to, its pairs, their cost, and who is waiting.
    trials: list[tuple[int, _Places, int, _Places]] = [(0, (), 0, tuple(range(size)))]
    seen: set[_Places] = set()
    while trials and len(seen) < _SEARCH_STEPS:
        _, paired, cost, waiting = heappop(trials)
        if not waiting:
            names = [block[place][0] for place in paired]
            return list(zip(names[::2], names[1::2], strict=True))
        if waiting in seen:
            continue
        seen.add(waiting)
        first = waiting[0]
        for at, other in enumerate(waiting[1:], 1):
            if not met.get((block[first][0], block[other][0])):
                rest, so_far = waiting[1:at] + waiting[at + 1 :], cost + gaps[first][other]
                least = sum([gaps[rest[n]][rest[n + 1]] for n in range(0, len(rest), 2)])
                heappush(trials, (so_far + least, (*paired, first, other), so_far, rest))
    return None


def _gap(block: list[_Entry], i: int, j: int) -> int:
    """The cost of a pair that is no repeat. A gap in level outweighs all gaps in the table."""
    return (block[j][1] - block[i][1]) ** 2 * len(block) ** 2 + j - i


def _matched(block: list[_Entry], met: Counter[Pair]) -> list[Pair]:
    import networkx

    size = len(block)
    # The costs, in order of importance: a repeat, a gap in level, a gap in the table. Each is
    # scaled to outweigh any total of the ones after it.
    step = size**2
    repeat = step * size * (block[-1][1] - block[0][1] + 1) ** 2
    graph: networkx.Graph[int] = networkx.Graph()
    for (i, (a, _)), (j, (b, _)) in combinations(enumerate(block), 2):
        cost = _gap(block, i, j)
        if times := met[a, b]:
            cost += repeat * (size * step + min(times, step))
        # The last term gives every pairing a different cost, so that a saved game does not depend
        # on how the library breaks a tie.
        graph.add_edge(i, j, weight=-(cost * size**size + j * size ** (size - 1 - i)))
    edges = networkx.max_weight_matching(graph, maxcardinality=True)
    return [(block[i][0], block[j][0]) for i, j in sorted(map(sorted, edges))]
