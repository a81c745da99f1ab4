"""Put results of several dimensions into few words, by saying once what they have in common."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bbselect.reports.wording import dimension_name, joined


@dataclass(frozen=True)
class Dimensions:
    """All dimensions of a study. The mappings that the methods take may lack some of them."""

    every: Sequence[int]

    def each(self, phrases: Mapping[int, str]) -> str:
        """Write "a in 2d and 3d; b in 5d", or only "a" if that holds everywhere."""
        places = _places(phrases)
        if [len(found) for found in places.values()] == [len(self.every)]:
            return next(iter(places))
        clauses = [f"{it} in {joined(map(dimension_name, found))}" for it, found in places.items()]
        return "; ".join(clauses) if any(" and " in it for it in clauses) else joined(clauses)

    def clauses(self, parts: Mapping[int, tuple[str, str]]) -> Iterator[str]:
        """Join each dimension's start and value. Those with the same start share a clause."""
        for start, found in _places({it: start for it, (start, _) in parts.items()}).items():
            yield f"{start} {self.each({it: parts[it][1] for it in found})}"

    def sentences(self, parts: Mapping[int, tuple[str, str]]) -> Iterator[str]:
        return (f"{clause}." for clause in self.clauses(parts))


def _places(texts: Mapping[int, str]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for dimension, text in texts.items():
        places[text].append(dimension)
    return places
