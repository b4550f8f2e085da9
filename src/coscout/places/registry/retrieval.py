"""Finding the names that an address may hold, and where."""

import numpy as np

from coscout.arrays import Float32s, Int32s, Int64s, Mask
from coscout.blocks import kernel
from coscout.places.registry.index import LEAST_SHARE, SCHOOL, UNIVERSITY, Arrays, Tokens
from coscout.places.registry.terms import AND, COMMA

KEPT, KEPT_ALIKE = 16, 4  # candidates for each window of an address, and for each span
WINDOW, STRIDE = 60, 40  # terms; a longer address is read in overlapping windows
ADDRESS, NAME, START, STOP, LOW, HIGH = range(6)  # a candidate's columns; the last are its window

_LONGEST_GAP = 3
_LEAST_FIT = 0.4


@kernel
def find_candidates(index: Arrays, tokens: Tokens, first: int, last: int, found: Int32s) -> int:
    """Fill `found` for the addresses from `first` to `last`, and return how many rows that took."""
    present = np.zeros(len(index.weight), np.bool_)
    places = np.zeros(len(index.weight), np.int64)  # by term, a bit for each place in the window
    seen = np.full(len(index.name_starts), -1, np.int32)  # the last window that held each name
    names, merits = np.empty(len(seen), np.int32), np.empty(KEPT, np.float32)
    count = 0
    for address in range(first, last):
        end = tokens.starts[address + 1]
        for low in range(tokens.starts[address], end, STRIDE):
            high = min(low + WINDOW, end)
            for at in range(low, high):
                present[tokens.terms[at]] = True
                places[tokens.terms[at]] |= 1 << (at - low)
            held = _held_names(index, tokens, low, high, present, seen, names)
            count += _keep_best(
                index, tokens, address, low, high, places, names[:held], merits, found[count:]
            )
            for at in range(low, high):
                present[tokens.terms[at]], places[tokens.terms[at]] = False, 0
            if high == end:
                break
    return count


@kernel
def _held_names(
    index: Arrays, tokens: Tokens, low: int, high: int, present: Mask, seen: Int32s, names: Int32s
) -> int:
    """List the names of which the window has enough terms, wherever they stand."""
    starts, terms, weight, body = index.name_starts, index.name_terms, index.weight, index.body
    postings, posting_starts, traits = index.postings, index.posting_starts, index.name_traits
    count = 0
    for at in range(low, high):
        term, capitals = tokens.terms[at], tokens.capitals[at]
        for posting in range(posting_starts[term], posting_starts[term + 1]):
            # Most names are ruled out by their heaviest terms, without a look at the others.
            lacking = postings[posting, 2] * (not present[postings[posting, 1]])
            lacking += postings[posting, 4] * (not present[postings[posting, 3]])
            lacking += postings[posting, 6] * (not present[postings[posting, 5]])
            name = postings[posting, 0]
            if lacking > 100 * (1 - LEAST_SHARE) or seen[name] == low:
                continue
            begin, end = starts[name], starts[name + 1]
            if end - begin == 1 and traits[name, 0] and not capitals:
                continue
            seen[name] = low
            total, held, hits = 0.0, 0.0, 0
            for place in range(begin, end):
                total += weight[terms[place]]
                held += weight[terms[place]] * present[terms[place]]
                hits += present[terms[place]]
            # "Yale" may stand for Yale University, but one word of a longer name may not.
            short = end - begin == 2 and body[terms[begin]] + body[terms[begin + 1]] == 1
            if held >= LEAST_SHARE * total and (hits > 1 or end - begin == 1 or short):
                names[count] = name
                count += 1
    return count


@kernel
def _keep_best(
    index: Arrays,
    tokens: Tokens,
    address: int,
    low: int,
    high: int,
    places: Int64s,
    names: Int32s,
    merits: Float32s,
    found: Int32s,
) -> int:
    """Give each name its best span, and keep the most promising. Returns how many."""
    starts, own, weight = index.name_starts, index.name_terms, index.weight
    terms, before, body = tokens.terms, tokens.before, index.body
    name_record, country, standing = index.name_record, index.country, index.standing
    city_starts, city_terms, traits = index.city_starts, index.city_terms, index.name_traits
    stated, kept = tokens.country[address], 0
    for name in names:
        begin, end = starts[name], starts[name + 1]
        total, held, anywhere = 0.0, 0.0, 0
        for place in range(begin, end):
            total += weight[own[place]]
            held += weight[own[place]] * (places[own[place]] != 0)
            anywhere |= places[own[place]]

        # The run of terms that holds most of the name, less a cost for gaps, commas and disorder.
        best, start, stop = -1.0, low, low
        for first in range(low, high):
            if not anywhere >> (first - low) & 1:
                continue
            fit, gap, previous, used = 0.5 * (before[first] >= AND), 0, -1, 0
            for at in range(first, high):
                place = begin if anywhere >> (at - low) & 1 else end
                while place < end and (own[place] != terms[at] or used >> (place - begin) & 1):
                    place += 1
                gap = gap + 1 if place == end else 0
                if gap and (at == first or gap > _LONGEST_GAP):
                    break
                fit -= 1.5 * ((gap > 0) + (at > first and before[at] == COMMA))
                if not gap:
                    fit += weight[terms[at]] - 0.6 * (place < previous)
                    used, previous = used | 1 << (place - begin), place
                    closing = 0.5 * (at + 1 == high or before[at + 1] >= AND)
                    if fit + closing > best:
                        best, start, stop = fit + closing, first, at + 1
        closes = stop == high or before[stop] == COMMA
        if best < _LEAST_FIT * total or (stop - start == 1 and held < total and closes):
            continue
        # "Harvard Med Sch" is Harvard University, but "Shanghai Key Lab" is not Shanghai
        # University, and neither is "Naval Med Univ, Shanghai".
        if end - begin == 2 and UNIVERSITY in (body[own[begin]], body[own[begin + 1]]):
            school, parted = False, False
            for at in range(start + 1, max(stop, min(start + 3, high))):
                parted |= before[at] == COMMA and (at < stop or stop - start == 1)
                school |= body[terms[at]] == SCHOOL and not parted
            if (stop - start == 1 and not school) or (parted and traits[name, 5]):
                continue

        record = name_record[name]
        merit = (best + held) / total + best / 50 + standing[record] - 0.3 * traits[name, 5]
        merit += 0.3 * (country[record] == stated)
        if city_starts[record] < city_starts[record + 1]:
            merit += 0.02 + 0.2 * (places[city_terms[city_starts[record]]] != 0)
        slot = _slot(found, kept, merits, start, stop)
        if slot == kept or merit > merits[slot]:
            kept, merits[slot] = max(kept, slot + 1), merit
            found[slot, ADDRESS], found[slot, NAME] = address, name
            found[slot, START], found[slot, STOP] = start, stop
            found[slot, LOW], found[slot, HIGH] = low, high
    return kept


@kernel
def _slot(found: Int32s, kept: int, merits: Float32s, start: int, stop: int) -> int:
    """A free place for a candidate, or else that of the weakest with which it competes for one."""
    alike, weakest_alike, weakest = 0, 0, 0
    for other in range(kept):
        if merits[other] < merits[weakest]:
            weakest = other
        if found[other, START] == start and found[other, STOP] == stop:
            if alike == 0 or merits[other] < merits[weakest_alike]:
                weakest_alike = other
            alike += 1
    return weakest_alike if alike >= KEPT_ALIKE else weakest if kept == KEPT else kept
