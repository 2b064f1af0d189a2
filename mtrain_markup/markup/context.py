"""What is known of a text besides its words. A language model is told of it, and a memory tells texts apart by it."""

from dataclasses import dataclass
from typing import NamedTuple

from mtrain_markup.markup.segment import Pair, Segment


class PlaceholderNote(NamedTuple):
    """What a file says of a placeholder. `name` is its name or its whole spelling, such as `user` or `%1$s`."""

    name: str
    description: str = ""
    example: str = ""


class PluralNote(NamedTuple):
    """Which form of a plural message a text is. The forms of one message have the same `message`.

    A file names either CLDR's `category` or, as gettext does, the `numbers` that take the form.
    Rails and some libraries for JSON count as in English unless they are set up, so they may not follow CLDR.
    """

    message: str
    category: str = ""
    numbers: tuple[int, ...] = ()
    is_ordinal: bool = False
    follows_cldr: bool = True


@dataclass(frozen=True, slots=True)
class Notes:
    """What a file says of one of its texts.

    `meaning` tells equal texts apart, as gettext's msgctxt does. `comment` is the developer's or the author's.
    Only a text of a page has a `block`, which is named as in HTML: `title`, `h1` to `h6`, `p`, `li`, `td` or `alt`.
    """

    key: str = ""
    meaning: str = ""
    comment: str = ""
    max_length: int | None = None  # in characters
    placeholders: tuple[PlaceholderNote, ...] = ()
    plural: PluralNote | None = None
    block: str = ""


NO_NOTES = Notes()


class Surroundings(NamedTuple):
    """Where a text stands in a page: the page's title, the heading above it, and excerpts of it and its neighbours."""

    title: str = ""
    heading: str = ""
    before: str = ""
    own: str = ""
    after: str = ""


@dataclass(frozen=True, slots=True)
class Context:
    """All that is known of a text besides its words.

    `name` tells equal sources of one file apart in a memory: a key, or gettext's context and plural form.
    `instructions` are the project's. `nearby` are people's translations of the texts around this one.
    `previous` is the source before it was reworded, with a person's translation of that.
    `plural_sources` are the source's forms of the plural message that this text is a form of.
    """

    name: str = ""
    is_plural_form: bool = False
    notes: Notes = NO_NOTES
    surroundings: Surroundings | None = None
    instructions: str = ""
    nearby: tuple[Pair, ...] = ()
    previous: Pair | None = None
    plural_sources: tuple[Segment, ...] = ()

    def of_subflow(self) -> "Context":
        """The context of a text inside one of this text's tags, such as an image's description."""
        page = self.surroundings and Surroundings(
            self.surroundings.title, self.surroundings.heading, self.surroundings.own
        )
        return Context(surroundings=page, instructions=self.instructions)
