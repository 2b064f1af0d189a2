"""One text on its way through the pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mtrain_markup.markup.context import Context
from mtrain_markup.markup.result import NearMatch
from mtrain_markup.markup.segment import Segment


@dataclass(frozen=True, slots=True)
class Unit:
    """All that the pipeline knows of one text.

    `matches` are approved pairs with a similar source, the best first. The pipeline adds those of its memories.
    `copy_elements` name elements whose content is copied in this text, besides those of the pipeline's options.
    With `is_xml`, a bare & or < may not stand in the translation.
    """

    source: Segment
    context: Context = field(default_factory=Context)
    matches: Sequence[NearMatch] = ()
    copy_elements: Sequence[str] = ()
    is_xml: bool = False
