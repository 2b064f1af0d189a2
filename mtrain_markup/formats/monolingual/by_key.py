"""Pairing the entries of two keyed files, and adding to the translation those that it lacks."""

import logging
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import NamedLanguages
from mtrain_markup.formats.monolingual.layout import Counterparts, Layout, Node, respelled
from mtrain_markup.formats.monolingual.removal import own_blank_line, removals, space_before
from mtrain_markup.formats.text_file import Edit, TextFile
from mtrain_markup.markup.checking.forms import hides_number
from mtrain_markup.markup.context import PluralNote
from mtrain_markup.markup.segment import Segment
from mtrain_markup.text.plurals import CATEGORIES, OTHER, added_categories, holds_other_numbers, plural_categories

logger = logging.getLogger(__name__)


class ByKey:
    def __init__(
        self,
        source: Layout,
        target: Layout | None,
        languages: NamedLanguages,
        is_update: bool,
        keys_elsewhere: Collection[str],
        is_recorded: bool,
    ) -> None:
        assert source.root
        self._source, self._target, self._languages, self._is_update = source, target, languages, is_update
        self._root, self._is_recorded = source.root, is_recorded
        self._children: dict[Node, list[Node]] = {}  # with the target language's plural forms
        self._added: set[Node] = set()
        present = target.root.children if target and target.root else {}
        self._elsewhere = {
            node for key, node in source.root.children.items() if key in keys_elsewhere and key not in present
        }
        self._left_out: set[Node] = set()  # the source's nodes that the translation must not get
        self._pairs: dict[Node, Counterparts] = {}
        self._reshaped: list[Counterparts] = []  # of messages that are a plural on one side only
        self._pair(source.root, target.root if target else None, "")
        self.pairs: Sequence[Counterparts] = [*self._pairs.values(), *self._reshaped]
        if (
            target
            and target.root
            and self.pairs
            and not is_recorded
            and _has_text(target.root)
            and not (self._reshaped or _share_a_key(source.root, target.root))
        ):
            raise InputError(
                f"{target.file.name} has no key in common with {source.file.name}, so it is no translation of it. "
                + ("Give -o another name, or add --overwrite." if is_update else "Check the two names.")
            )

    def _pair(self, group: Node, theirs: Node | None, path: str, is_unsure: bool = False) -> None:
        present = theirs.children if theirs else {}
        is_uneven = group.is_list and bool(present) and len(present) != len(group.children)
        is_unsure = is_unsure or (is_uneven and self._is_update)
        if is_uneven and theirs and not self._is_update:
            counts = f"has {len(present)} items, and in the source {len(group.children)}"
            self._warn(theirs, f"{path} {counts}. They are paired in order; check that they belong together")
        self._children[group] = list(self._with_plural_forms(group, present))
        for node in self._children[group]:
            if node in self._elsewhere:
                continue
            name = f"{path}.{node.key}" if path else node.key
            other = present.get(node.key)
            other = None if other and other.is_blank else other
            if other and other.as_text and node.slot and not node.as_text:
                other.slot = other.as_text
            if reshaped := self._reshaped_pairs(node, group, other, present, path):
                self._reshaped += reshaped
            elif other and (bool(node.slot), bool(node.inside)) != (bool(other.slot), bool(other.inside)):
                if (node.slot or node.inside) and not self._is_recorded:
                    self._warn(other, f"{name} is not built as in the source, so it is passed over")
            elif node.slot:
                variant = self._variant(node, group, other).slot or node.slot
                is_added = node in self._added or variant is not node.slot
                plural = _plural_note(node, path)
                target = other.slot if other else None
                self._pairs[node] = Counterparts(
                    name, node.slot, target, variant, bool(plural), is_added, is_unsure, plural=plural
                )
            else:
                self._pair(node, other, name, is_unsure)

    def _reshaped_pairs(
        self, node: Node, group: Node, other: Node | None, present: Mapping[str, Node], path: str
    ) -> list[Counterparts]:
        """A program takes a plural for a text, and a text for a plural. An update leaves those as they are."""
        if self._is_update or self._is_recorded or node.plural or (node.slot and other and other.slot):
            return []
        name = f"{path}.{node.key}" if path else node.key
        if node.slot:
            if other:
                forms, path = list(other.children.values()), name
            elif (key := f"{node.key}_{OTHER}") not in present or key in group.children:
                return []
            else:  # as i18next names them
                forms = [present[key] for each in (*CATEGORIES, OTHER) if (key := f"{node.key}_{each}") in present]
            return [
                Counterparts(
                    f"{path}.{form.key}" if path else form.key,
                    node.slot,
                    form.slot,
                    node.slot,
                    is_plural_form=True,
                    plural=_plural_note(form, path),
                )
                for form in forms
                if form.slot and form.plural
            ]
        general = node.children.get(OTHER)
        if not (other and other.slot and general and general.slot and general.plural):
            return []
        return [Counterparts(name, general.slot, other.slot, general.slot, True, plural=_plural_note(general, name))]

    def _warn(self, node: Node, message: str) -> None:
        assert self._target
        file = self._target.file
        logger.warning("%s, line %d: %s.", file.name, file.line_at(node.start), message)

    def _with_plural_forms(self, group: Node, present: Mapping[str, Node]) -> Iterator[Node]:
        """Plural forms that only the target language has are copies of `other`, and stand before it."""
        source_language, language = self._languages
        for node in group.children.values():
            if not node.plural:
                yield node
                continue
            _, category, is_ordinal, _ = node.plural
            if category == OTHER:
                needed = added_categories(source_language or "en", language, ordinal=is_ordinal) if language else ()
                for each in CATEGORIES:
                    key = _sibling_key(node, each)
                    if key not in group.children and (each in needed or key in present):
                        copy = replace(node, key=key, plural=node.plural._replace(category=each))
                        self._added.add(copy)
                        yield copy
                yield node
            elif (
                node.key in present
                or _sibling_key(node, OTHER) not in present
                or (language and category in plural_categories(language, ordinal=is_ordinal))
            ):
                yield node

    def _variant(self, node: Node, group: Node, translation: Node | None) -> Node:
        """The source's form that a translation follows. That is `other` if it shows a number that its own hides."""
        general = group.children.get(_sibling_key(node, OTHER), node) if node.plural else node
        if general is node or not node.plural or not hides_number(_read(node), _read(general)):
            return node
        (source_language, language), (_, category, is_ordinal, _) = self._languages, node.plural
        is_new = self._is_update or not translation
        if is_new and language and holds_other_numbers(category, source_language or "en", language, ordinal=is_ordinal):
            return general
        return general if translation and hides_number(_read(node), _read(translation)) else node

    def edits(self, texts: Mapping[Counterparts, str], source_edits: Sequence[Edit]) -> list[Edit]:
        layout = self._target or self._source
        assert layout.root
        self._left_out = {*self._elsewhere, *self._failed(self._root, texts)} if self._is_update else set()
        edits = list(self._edits(self._root, layout.root, layout.file, texts))
        for pair in self._reshaped:
            edits += respelled(pair.target, texts[pair]) if pair.target and pair in texts else ()
        return edits + (list(self._namespace_edits(layout, edits)) if self._target else list(source_edits))

    def _failed(self, group: Node, texts: Mapping[Counterparts, str]) -> Iterator[Node]:
        """The entries below a group that got no translation. A copy of their source would pass for one.

        A plural cannot do without its `other`. The items of a list keep their places, and are emptied instead.
        """
        children = self._children.get(group, ())
        for node in children:
            general = group.children.get(_sibling_key(node, OTHER), node) if node.plural else node
            has_failed = self._lacks_text(general, texts) or self._lacks_text(node, texts)
            has_own_values = not node.is_list and any(each.is_needed for each in node.children.values())
            if (
                not group.is_list
                and has_failed
                and (node.slot or node.is_whole or not (has_own_values or self._has_change(node, texts)))
            ):
                yield node
                continue
            inner = list(self._failed(node, texts))
            is_emptied = inner and set(inner) >= set(self._children[node])
            yield from [node] if is_emptied and not group.is_list else inner

    def _lacks_text(self, node: Node, texts: Mapping[Counterparts, str]) -> bool:
        """Whether a node is or holds a text that was to be translated, and was not."""
        if pair := self._pairs.get(node):
            return pair.awaits_translation and pair not in texts
        return any(self._lacks_text(each, texts) for each in self._children.get(node, ()))

    def _edits(
        self, node: Node, there: Node, file: TextFile, texts: Mapping[Counterparts, str], shift: int = 0
    ) -> Iterator[Edit]:
        """What makes `there`, in this file, the translation of a node. It is indented by `shift` more than that."""
        pair, is_source = self._pairs.get(node), file is self._source.file
        if there.is_blank and not is_source:
            if self._has_change(node, texts):
                yield Edit(there.start, there.end, file.with_own_newlines(_shifted(self._written(node, texts), shift)))
        elif pair and there.slot and pair in texts:
            yield from respelled(there.slot, texts[pair])
        elif pair and there.slot and is_source and self._is_update and pair.awaits_translation:
            yield from respelled(there.slot, "")
        elif is_source and self._left_out:
            yield from removals(self._source, there, self._left_out)
        previous, waiting, shift = None, list[Node](), len(there.joint) - len(node.joint)
        # Empty items at its end would make a list that lacks some others look complete.
        may_grow = self._is_update and (not node.is_list or self._has_change(node, texts) or not _has_text(there))
        for child in self._children.get(node, ()) if there.inside else ():
            if child in self._left_out and (is_source or child.key not in there.children):
                continue
            if child.key in there.children:
                yield from self._insertion(waiting, there, previous, file, texts, shift)
                previous, waiting = there.children[child.key], []
                yield from self._edits(child, previous, file, texts, shift)
            elif may_grow and self._is_due(child, node, texts):
                if node.separator == there.separator:
                    waiting.append(child)
                else:  # As in YAML, one file has the group in brackets and the other on lines.
                    self._warn(there, f"{child.key} cannot be added to {there.key}. Lay that out as the source does")
        yield from self._insertion(waiting, there, previous, file, texts, shift)

    def _has_change(self, node: Node, texts: Mapping[Counterparts, str]) -> bool:
        return self._pairs.get(node) in texts or any(
            self._has_change(each, texts) for each in self._children.get(node, ())
        )

    def _is_due(self, node: Node, group: Node, texts: Mapping[Counterparts, str]) -> bool:
        return group.is_list or node.is_needed or self._has_change(node, texts)

    def _written(self, node: Node, texts: Mapping[Counterparts, str]) -> str:
        """A node of the source, translated."""
        file = self._source.file
        edits = list(self._edits(node, node, file, texts))
        if node in self._added and node.plural and node.slot:
            at = file.text.rfind(OTHER, node.start, node.slot.start)
            edits.append(Edit(at, at + len(OTHER), node.plural.category))
        return file.edited(edits, node.start, node.end)

    def _insertion(
        self,
        nodes: list[Node],
        group: Node,
        previous: Node | None,
        file: TextFile,
        texts: Mapping[Counterparts, str],
        shift: int,
    ) -> Iterator[Edit]:
        if not nodes or not group.inside:
            return
        neighbour = previous or next(iter(group.children.values()), None)
        space = space_before(file, neighbour) if neighbour else space_before(self._source.file, nodes[0])
        if len(group.children) == 1 and not space:  # an only entry does not show what follows a separator
            space = space_before(self._source.file, nodes[0])
        space = group.joint or space
        separator = group.separator or self._source.separator
        blanks = (own_blank_line(self._source.file, node) if space[:1] in ("\r", "\n") else "" for node in nodes)
        joints = [file.with_own_newlines(separator + "\n" * bool(blank) + space) for blank in blanks]
        first, *others = (file.with_own_newlines(_shifted(self._written(node, texts), shift)) for node in nodes)
        written = first + "".join(joint + text for joint, text in zip(joints[1:], others, strict=True))
        if previous:
            yield Edit(previous.end, previous.end, joints[0] + written)
        elif neighbour:
            yield Edit(neighbour.start, neighbour.start, written + joints[-1])
        else:
            start, end = group.inside
            closing = space_before(file, group) or file.newline if start == end and "\n" in space else ""
            at = start + len(file.text[start:end].rstrip())
            yield Edit(at, at, file.with_own_newlines(space) + written + closing)

    def _namespace_edits(self, target: Layout, edits: Sequence[Edit]) -> Iterator[Edit]:
        assert target.root and target.root.inside
        at = target.root.inside[0] - 1
        for prefix, address in self._source.namespaces.items():
            if prefix not in target.namespaces and any(f"{prefix}:" in edit.text for edit in edits):
                yield Edit(at, at, f' xmlns:{prefix}="{address}"')


def _plural_note(node: Node, path: str) -> PluralNote | None:
    if not node.plural:
        return None
    stem, category, is_ordinal, follows_cldr = node.plural
    message = ".".join(filter(None, [path, stem.rstrip("_")]))
    return PluralNote(message, category, is_ordinal=is_ordinal, follows_cldr=follows_cldr)


def _shifted(text: str, shift: int) -> str:
    """The text with the lines after its first indented by so much more, or less."""
    return re.sub(r"(?<=[\r\n]) *(?=[^\r\n])", lambda old: " " * (len(old.group()) + shift), text) if shift else text


def _has_text(node: Node) -> bool:
    return node.slot is not None or any(map(_has_text, node.children.values()))


def _share_a_key(source: Node, target: Node) -> bool:
    return any((node.slot or node.inside) and key in target.children for key, node in source.children.items())


def _sibling_key(node: Node, category: str) -> str:
    assert node.plural
    return node.plural.stem + category


def _read(node: Node) -> Segment:
    return node.slot.notation.read(node.slot.content, ()) if node.slot else Segment("")
