"""TMX 1.1 to 1.4b."""

from mtrain_markup.formats.xml.editing import Editor, element
from mtrain_markup.formats.xml.reading import Node
from mtrain_markup.formats.xml.units import Changes, Entry, Unit, new_notes
from mtrain_markup.text.languages import best_two


def variants(unit: Node) -> list[tuple[str, Node]]:
    """The language and the <seg> of each <tuv>. Before TMX 1.3 the attribute was `lang`."""
    return [
        (variant.attributes.get("xml:lang") or variant.attributes.get("lang", ""), seg)
        for variant in unit.find_all("tuv")
        for seg in variant.find_all("seg")
    ]


class TmxUnit(Unit):
    """Two of a unit's languages. It has no entry unless both are there, at least as close as `least`."""

    def __init__(self, node: Node, number: int, languages: tuple[str, str], least: int = 1) -> None:
        self.node, self.entries = node, []
        self.source_language, self.target_language = languages
        found = variants(node)
        if chosen := best_two((language for language, _ in found), *languages, least):
            source, self._target = (found[index][1] for index in chosen)
            name = node.attributes.get("tuid") or str(number)
            self.entries.append(Entry(name, None, node.line, source.content, self._target.content))

    def write(self, editor: Editor, changes: Changes, target_language: str | None) -> None:
        editor.set_content(self._target, changes[self.entries[0]].target)
        first = self.node.find_all("tuv")[0]
        for note in new_notes(changes):
            editor.insert_before(first, element(f"{self.node.prefix}note", {}, note) + first.indentation)
