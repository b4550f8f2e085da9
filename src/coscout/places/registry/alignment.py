"""Measuring how well a name fits its span of an address.

The measures are the inputs of a trained network, so any change here needs it trained again.
"""

import numpy as np

from coscout.arrays import Float32s, Int32s
from coscout.blocks import kernel
from coscout.places.registry.index import BODIES, SCHOOL, UNIVERSITY, Arrays, Tokens
from coscout.places.registry.retrieval import ADDRESS, HIGH, LOW, NAME, START, STOP, WINDOW
from coscout.places.registry.terms import AND, COMMA, STOP_WORD

# Of the name's weight: the share in the span, elsewhere in the address, and missing. A place among
# its terms counts apart, since addresses often leave it out or put it last.
IN_SPAN, PLACE_ELSEWHERE, ELSEWHERE, PLACE_MISSING, MISSING = range(5)
MISSING_TERMS, MISSING_BODIES, WHOLE, IN_ORDER, EXACT = range(5, 10)
# Of the span: other terms and commas in it, and its order.
GAPS, GAP_WEIGHT, GAP_BODIES, CROSSINGS, INVERSIONS, TURNED = range(10, 16)
# Of the matched terms.
SAME_WORDS, CAPITALS, PLACES, WEIGHT, RAREST, MOST_LOCAL = range(16, 22)
HAS_UNIVERSITY, HAS_BODY, LENGTH, ONE_TERM, IS_SUBUNIT = range(22, 27)
# Of the rest of the span's part, between its commas.
OPENS, CLOSES, TERMS_BEFORE, TERMS_AFTER = range(27, 31)
NEAR_UNIVERSITY, NEAR_HOSPITAL, NEAR_SCHOOL, NEAR_BODY = range(31, 35)
# Of the rest of the address.
CITY, NO_CITY, SAME_COUNTRY, OTHER_COUNTRY = range(35, 39)
LOCAL_TERM, FOREIGN_TERM, LOCAL_PLACE = range(39, 42)
# Of the term on either side: its weight, its body, its being a place, and the word between.
LEFT, RIGHT = 42, 47
FEATURES = 52

_LOCAL = 0.7  # a term points to a country if this share of its records are there
_HOSPITAL, _LABORATORY, _FACULTY = (BODIES.index(term) + 1 for term in ("hosp", "lab", "fac"))


@kernel
def describe(index: Arrays, tokens: Tokens, found: Int32s, features: Float32s) -> None:
    """Fill the first `FEATURES` columns of each candidate's row, which holds zeros."""
    own, weight, body, is_place = index.name_terms, index.weight, index.body, index.is_place
    cities, locality, home = index.city_terms, index.locality, index.home
    terms, before, capitals = tokens.terms, tokens.before, tokens.capitals
    used, out = np.empty(WINDOW, np.bool_), np.empty(FEATURES, np.float32)
    for row in range(len(found)):
        name, start, stop = (
            found[row, NAME],
            found[row, START],
            found[row, STOP],
        )
        low, high, record = found[row, LOW], found[row, HIGH], index.name_record[name]
        begin, end = index.name_starts[name], index.name_starts[name + 1]
        city, city_end = index.city_starts[record], index.city_starts[record + 1]
        for place in range(WINDOW):
            used[place] = False
        for feature in range(FEATURES):
            out[feature] = 0

        previous, matched = -1, 0
        for at in range(start, stop):
            term, place = terms[at], begin
            while place < end and (own[place] != term or used[place - begin]):
                place += 1
            out[CROSSINGS] += at > start and before[at] == COMMA
            if place == end:
                out[GAPS] += 1
                out[GAP_WEIGHT] += weight[term] / 10
                out[GAP_BODIES] += body[term] > 0
                continue
            out[INVERSIONS] += place < previous
            used[place - begin], previous, matched = True, place, matched + 1
            out[SAME_WORDS] += tokens.words[at] == index.name_words[place]
            out[CAPITALS] += capitals[at]
            out[PLACES] += is_place[term] or _holds(cities, term, city, city_end)
            out[WEIGHT] += weight[term] / 20
            out[RAREST] = max(out[RAREST], weight[term] / 10)
            out[MOST_LOCAL] = max(out[MOST_LOCAL], locality[term])
            out[HAS_UNIVERSITY] = max(out[HAS_UNIVERSITY], body[term] == UNIVERSITY)
            out[HAS_BODY] = max(out[HAS_BODY], body[term] > 0)
        for feature in (SAME_WORDS, CAPITALS, PLACES):
            out[feature] /= matched
        out[LENGTH], out[ONE_TERM] = np.log(matched), matched == 1
        out[IS_SUBUNIT] = body[own[begin]] >= _LABORATORY
        out[TURNED] = out[INVERSIONS] > 0 and before[stop - 1] == STOP_WORD

        total = 0.0
        for place in range(begin, end):
            term = own[place]
            total += weight[term]
            placed = is_place[term] or _holds(cities, term, city, city_end)
            if used[place - begin]:
                out[IN_SPAN] += weight[term]
            elif _holds(terms, term, low, high):
                out[PLACE_ELSEWHERE if placed else ELSEWHERE] += weight[term]
            else:
                out[PLACE_MISSING if placed else MISSING] += weight[term]
                out[MISSING_TERMS] += 1
                out[MISSING_BODIES] += body[term] > 0
        for feature in range(IN_SPAN, MISSING + 1):
            out[feature] /= total

        left, right = start, stop
        while left > low and before[left] != COMMA:
            left -= 1
        while right < high and before[right] != COMMA:
            right += 1
        out[OPENS], out[CLOSES] = left == start, right == stop
        out[TERMS_BEFORE], out[TERMS_AFTER] = min(start - left, 4) / 4, min(right - stop, 4) / 4
        out[WHOLE] = matched == end - begin
        unbroken = out[WHOLE] > 0 and out[INVERSIONS] + out[GAPS] == 0
        out[IN_ORDER] = unbroken and out[CROSSINGS] == 0
        out[EXACT] = unbroken and left == start and right == stop
        for side in (LEFT, RIGHT):
            beside, link = (start - 1, start) if side == LEFT else (stop, stop)
            if left <= beside < right:
                term = terms[beside]
                out[side] = weight[term] / 10
                out[side + 1] = 1 if body[term] == UNIVERSITY else -min(body[term], 1)
                out[side + 2] = 1 if _holds(cities, term, city, city_end) else -is_place[term]
                out[side + 3], out[side + 4] = before[link] == STOP_WORD, before[link] == AND

        country, stated = index.country[record], tokens.country[found[row, ADDRESS]]
        out[SAME_COUNTRY] = stated >= 0 and stated == country
        out[OTHER_COUNTRY] = stated >= 0 and stated != country
        out[NO_CITY] = city == city_end
        for place in range(city, city_end):
            if _holds(terms, cities[place], low, start) or _holds(terms, cities[place], stop, high):
                out[CITY] += 1 / (city_end - city)
        for at in range(low, high):
            term = terms[at]
            if start <= at < stop:
                continue
            if locality[term] > _LOCAL and not capitals[at]:
                out[LOCAL_TERM if home[term] == country else FOREIGN_TERM] = 1
            if is_place[term] and weight[term] > 6 and home[term] == country:
                out[LOCAL_PLACE] = 1
            if left <= at < right and body[term]:
                out[NEAR_BODY] = 1
                out[NEAR_UNIVERSITY] = max(out[NEAR_UNIVERSITY], body[term] == UNIVERSITY)
                out[NEAR_HOSPITAL] = max(out[NEAR_HOSPITAL], body[term] == _HOSPITAL)
                out[NEAR_SCHOOL] = max(out[NEAR_SCHOOL], body[term] in (SCHOOL, _FACULTY))
        for feature in range(FEATURES):
            features[row, feature] = out[feature]


@kernel
def _holds(terms: Int32s, term: int, low: int, high: int) -> bool:
    at = low
    while at < high and terms[at] != term:
        at += 1
    return at < high


@kernel
def compare_rivals(found: Int32s, owners: Int32s, scores: Float32s, out: Float32s) -> None:
    """For each candidate, the best score among those of other records in its address.

    Columns: of those with the same span, a span around it, one inside it, one across its edge,
    and one apart from it; of those apart that are its parent, its child, or a university; and of
    those that overlap it and are its parent or its child. `owners` has each candidate's record,
    its institution, its first parent, and whether it is a university.
    """
    low = 0
    while low < len(found):
        high = low
        while high < len(found) and found[high, ADDRESS] == found[low, ADDRESS]:
            high += 1
        for one in range(low, high):
            start, stop = found[one, START], found[one, STOP]
            for other in range(low, high):
                begin, end = found[other, START], found[other, STOP]
                if owners[one, 0] == owners[other, 0]:
                    continue
                apart = begin >= stop or end <= start
                above = owners[other, 0] in (owners[one, 1], owners[one, 2])
                below = owners[one, 0] in (owners[other, 1], owners[other, 2])
                if above or below:
                    kind = (5 if apart else 8) + below
                    out[one, kind] = max(out[one, kind], scores[other])
                if apart and owners[other, 3]:
                    out[one, 7] = max(out[one, 7], scores[other])
                if apart:
                    kind = 4
                elif begin <= start and end >= stop:
                    kind = 0 if begin == start and end == stop else 1
                else:
                    kind = 2 if begin >= start and end <= stop else 3
                out[one, kind] = max(out[one, kind], scores[other])
        low = high
