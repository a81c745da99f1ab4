"""The anchors of a page, and its table of contents."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from bbselect.reports.page import Heading, Section


@dataclass(frozen=True)
class Entry:
    """A link in the contents, with the links below it."""

    label: str
    anchor: str
    children: list["Entry"] = field(default_factory=list)


@dataclass(frozen=True)
class Chapter:
    """A section with its place in the contents."""

    section: Section
    entry: Entry
    anchors: dict[int, str]  # of the labelled headings, by their position among the blocks


def outline(sections: Iterable[Section]) -> list[Chapter]:
    """Name each anchor after its title and labels, so that a link to it outlasts a new run."""
    taken = {"findings", "contents"}
    return [_chapter(section, taken) for section in sections]


def _chapter(section: Section, taken: set[str]) -> Chapter:
    top = parent = Entry(section.title, unique_slug(section.title, taken))
    anchors = {}
    for position, block in enumerate(section.blocks):
        if not isinstance(block, Heading):
            continue
        if not block.minor:
            parent = top
        if block.label:
            entry = Entry(block.label, unique_slug(f"{parent.anchor} {block.label}", taken))
            parent.children.append(entry)
            anchors[position] = entry.anchor
            if not block.minor:
                parent = entry
    return Chapter(section, top, anchors)


def unique_slug(text: str, taken: set[str]) -> str:
    """Join the words of a text with hyphens, number it if it is `taken`, and add it to those."""
    slug = stem = "-".join(re.findall(r"\w+", text.lower())) or "part"
    copies = 1
    while slug in taken:
        copies += 1
        slug = f"{stem}-{copies}"
    taken.add(slug)
    return slug
