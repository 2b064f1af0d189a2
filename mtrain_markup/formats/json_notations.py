"""What is syntax in a JSON file's messages, which depends on the library that reads them."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from mtrain_markup.errors import InputError
from mtrain_markup.formats.notation import Notation, with_copies
from mtrain_markup.markup.assembling import edited
from mtrain_markup.markup.checking.forms import count_numbers, divided, number_in
from mtrain_markup.markup.checking.icu_grammar import icu_fault
from mtrain_markup.markup.checking.kinds import problem, short
from mtrain_markup.markup.checking.spellings import with_arguments, with_signs_as_prose
from mtrain_markup.markup.editing import only_tags
from mtrain_markup.markup.escaping import with_prose_replaced
from mtrain_markup.markup.html import INLINE
from mtrain_markup.markup.parsing import read_text
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import LITERAL, Pair, Segment, Span
from mtrain_markup.markup.syntaxes import argument_of, xml
from mtrain_markup.markup.syntaxes.base import Found
from mtrain_markup.markup.target import Target

_APOSTROPHE = re.compile("'")
_QUOTING_APOSTROPHE = re.compile(r"'(?=\{(?!\{))")
_QUOTED_ARGUMENT = re.compile(r"(?<!')'\{[^{}']*\}'(?!')")
_QUOTED_ELEMENT = re.compile(r"(?<!')'<(\w+)>[^{}<>']*</\1>'")
_BRACE = re.compile("[{}]")
_WIDE_BRACES = {"{": "｛", "}": "｝"}
_BAR = re.compile(r"\|")
_NEW_BRACE = "the translation has a brace, which a program would take for an argument"
_ICU_SIGN = re.compile("[{<]")
_TAG_START = re.compile("<[A-Za-z/]")
_DOLLARS = re.compile(r"\$\$?")
_VARIABLE = r"\$\d*[A-Za-z_@][A-Za-z0-9_@]*\$"
_OF_A_BROWSER = re.compile(rf"({_VARIABLE})|\$+?(?={_VARIABLE})|\$\$+(?:\d+(?:[.,]\d+)*)?")
_UNUSUAL_DOLLAR = re.compile(r"\$(?:\$|\w*@|\d+[A-Za-z_])")
_PADDED = re.compile(r"\{\s*(\w+)\s*\}")
_SPACED_COMPONENT = re.compile(r"(</?\d+) +>")
_EMPTY_COMPONENT = re.compile(r"<(\d+)(?: ?/>|></\1>)")
_QUOTED_BRACE = re.compile(r"(?<!')(?:'')*'\{\s*\w")
_VUE_LITERAL = r"'(?:[^'\\\n]|\\[\\']|\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{6})*'"
_VUE_PLACEHOLDER = rf"\{{[ \n]*(?:[A-Za-z_][A-Za-z0-9_$-]*|-?[0-9]+|{_VUE_LITERAL})[ \n]*\}}"
_VUE_MARKUP = re.compile(rf"\\[\\@|{{}}]|@(?:\.[A-Za-z]+)?:(?=[^\s@|:.])|{_VUE_PLACEHOLDER}")
_OF_ANY_PLURAL = frozenset({"{n}", "{count}"})
_VUE_SPECIAL = re.compile("[@|]")


class _JsonNotation(Notation):
    """Messages for an unknown library, which may be FormatJS, i18next or another."""

    is_catalog = falls_back = True
    fills_braces = False  # if so, a % or a $ before {name} is prose
    bar = "｜"  # as text

    def comparable(self, source: Segment, target: Segment) -> Pair:
        """To these libraries, `{ name }` is `{name}`."""
        if not self.fills_braces and (respelled := _as_i18next_reads(source, target)) != target.render():
            target = self.read(respelled, ())
        source, target = (with_arguments(each, _without_padding) for each in super().comparable(source, target))
        return with_signs_as_prose(source, target, fills_braces=self.fills_braces)

    def for_engine(self, source: Segment) -> Segment:
        """To ICU, '{name}' is text, and with other quotation marks it would be an argument."""
        return source if source.choices else with_copies(source, _QUOTED_ARGUMENT)

    def escaped(self, result: Target, source: Segment) -> Target:
        """To ICU, the apostrophe of l'{name} or l'<b> turns what follows into text. A typographic one suits all."""
        result, original = super().escaped(result, source), source.render()
        tags = {tag.offset for tag in result.segment.tags if f"'{tag.markup}" not in original}
        bare = _QUOTED_ARGUMENT.sub("", source.text)
        is_free = "''" not in bare and not _QUOTING_APOSTROPHE.search(bare)

        def harmless(match: re.Match[str]) -> str:
            return "’" if match.end() in tags or _QUOTING_APOSTROPHE.match(match.string, match.start()) else "'"

        if is_free:
            result = with_prose_replaced(result, self.for_engine(source), _APOSTROPHE, harmless)
        if ("{" in result.segment.text) != ("}" in result.segment.text) and not _BRACE.search(original):
            result = with_prose_replaced(result, source, _BRACE, lambda match: _WIDE_BRACES[match.group()])
        if "|" in source.text:  # another bar would start another plural form
            result = with_prose_replaced(result, source, _BAR, lambda match: self.bar)
        if _BRACE.search(result.render()) and not _BRACE.search(original):
            raise InputError(_NEW_BRACE)
        if source.choices and _TAG_START.search(result.segment.text) and not _TAG_START.search(source.text):
            raise InputError("the translation has a <, which FormatJS would take for a tag")
        return result


def _as_i18next_reads(source: Segment, target: Segment) -> str:
    """The target with the source's spelling of components: `</0 >` is `</0>`, and `<1/>` is `<1></1>`."""
    empty = {match[1]: match[0] for match in _EMPTY_COMPONENT.finditer(source.render())}
    text = _SPACED_COMPONENT.sub(r"\1>", target.render())
    return _EMPTY_COMPONENT.sub(lambda match: empty.get(match[1], match[0]), text)


def _without_padding(span: Span, written: str) -> Span:
    padded = _PADDED.fullmatch(written)
    return span._replace(argument=argument_of(f"{{{padded[1]}}}")) if padded else span


def _without_elements(segment: Segment, names: Collection[str]) -> Segment:
    return only_tags(segment, lambda index: segment.tags[index].name not in names).segment if names else segment


@dataclass(frozen=True)
class _BraceNotation(_JsonNotation):
    """Messages whose arguments are plain {names}. `counters` are those that the file's plurals show as their number."""

    counters: frozenset[str] = frozenset()
    fills_braces = True

    def comparable(self, source: Segment, target: Segment) -> Pair:
        """In plural forms parted by |, Vue I18n always knows the number as {n} and as {count}.

        A program that formats its numbers passes them under a name of its own too, which a source need not use.
        """
        source, target = super().comparable(source, target)
        if len(own := _arguments(source)) != 1:
            return source, target
        numbers = set(self.counters) if own <= _OF_ANY_PLURAL else set()
        if "|" in source.text and (count_numbers(source) or own <= self.counters):
            numbers |= _OF_ANY_PLURAL

        def as_number(span: Span, written: str) -> Span:
            return span._replace(argument=argument_of("{n}")) if written in numbers | own else span

        return (with_arguments(source, as_number), with_arguments(target, as_number)) if numbers else (source, target)

    def doubts(self, source: Segment, target: Segment) -> Iterator[Problem]:
        if self.counters and "{" in target.text:
            free = _OF_ANY_PLURAL if "|" in source.text else set()
            for name in sorted(_arguments(target) & self.counters - _arguments(source) - free):
                yield problem("changed-code", f"{short(name)} is not in the source; see that the program passes it")


def _arguments(segment: Segment) -> set[str]:
    return {segment.written(span).replace(" ", "") for span in segment.spans if span.argument}


def with_counters(notation: Notation, messages: Iterable[str]) -> Notation:
    """The notation for a file with these messages, which may show how its program names the number of a plural."""
    if not isinstance(notation, _BraceNotation):
        return notation
    plurals = (divided(notation.read(each, ())) for each in messages if "|" in each)
    names = (number_in(forms[-1], forms[-2:-1]) for forms in plurals if len(forms) > 1)
    counters = frozenset(f"{{{name}}}" for name in names if name and not name.isdigit())
    return replace(notation, counters=counters) if counters else notation


class _IcuNotation(_BraceNotation):
    """Messages that all go through an ICU parser, also those without a plural."""

    def comparable(self, source: Segment, target: Segment) -> Pair:
        """To FormatJS, <B> is not <b>, and '<head>…</head>' is text, which a translation may word in its own way."""
        quoted = set(_QUOTED_ELEMENT.findall(source.render())) - INLINE
        source, target = (
            with_arguments(_without_elements(each, quoted), _without_padding) for each in (source, target)
        )
        return with_signs_as_prose(source, target, fills_braces=True)

    def refusals(self, source: Segment, target: Segment) -> Iterator[str]:
        original, text = source.render(), target.render()
        if not _ICU_SIGN.search(text) or icu_fault(original, has_tags=False):
            return
        if fault := icu_fault(text, has_tags=bool(source.tags) and not icu_fault(original)):
            yield f"an ICU parser refuses it: {fault}"
        elif _QUOTED_BRACE.search(text) and not _QUOTED_BRACE.search(original) and "{" in original:
            yield "to an ICU parser, an apostrophe turns the argument after it into text; write '' or ’"


class _ArbNotation(_BraceNotation):
    """Flutter's gen-l10n has no #, and shows apostrophes as they are, unless its `use-escaping` is on."""

    def refusals(self, source: Segment, target: Segment) -> Iterator[str]:
        ours, theirs = (icu_fault(each.render().replace("'", "’"), has_tags=False) for each in (source, target))
        if theirs and not ours:
            yield f"gen-l10n refuses it: {theirs}"

    def escaped(self, result: Target, source: Segment) -> Target:
        result = super().escaped(result, source)
        own, theirs = result.segment, set(map(source.written, source.spans))
        new = [span for span in own.spans if span.name == LITERAL and own.written(span) not in theirs]
        if any(_BRACE.search(own.written(span)) for span in new):
            raise InputError(_NEW_BRACE)
        hashes = [span for span in new if "#" in own.written(span)]
        result = edited(result, [(each.start, each.end, Target.plain(own.written(each)[1:-1])) for each in hashes])
        if "'" in source.text:  # it shows which way the project has chosen
            return result
        return with_prose_replaced(result, source, _APOSTROPHE, lambda match: "’")


class ExtensionNotation(_JsonNotation):
    """To a browser, $NAME$ and $1 are placeholders, and $$ is a dollar sign."""

    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        """A browser fills in the names first, so `$$PRICE$` is a dollar sign and a placeholder."""
        if "$" not in content or not _UNUSUAL_DOLLAR.search(content):
            return super().read(content, syntaxes)
        segment = xml.read(content, is_markdown="markdown" in syntaxes)
        found = [
            Found(*match.span(), "value", "placeholder") if match[1] else Found(*match.span(), "copied", LITERAL)
            for match in _OF_A_BROWSER.finditer(segment.text)
        ]
        return read_text(segment, syntaxes, certain=found)

    def escaped(self, result: Target, source: Segment) -> Target:
        return with_prose_replaced(super().escaped(result, source), source, _DOLLARS, lambda match: "$$")


class _VueNotation(_BraceNotation):
    """To Vue I18n, @ starts a link and | another plural form. From version 9, {'@'} is the character itself."""

    bar = "|"  # it is escaped below

    def refusals(self, source: Segment, target: Segment) -> Iterator[str]:
        if (theirs := _vue_fault(target.render())) and not _vue_fault(source.render()):
            yield f"Vue I18n's compiler refuses it: {theirs}"

    def escaped(self, result: Target, source: Segment) -> Target:
        result = super().escaped(result, source)
        return with_prose_replaced(result, source, _VUE_SPECIAL, lambda match: f"{{'{match.group()}'}}")


def _vue_fault(message: str) -> str | None:
    rest = _VUE_MARKUP.sub("x", message)
    if "@" in rest:
        return "an @ starts no link; write {'@'} for the character"
    if _BRACE.search(rest):
        return "a brace is no part of a placeholder with an ASCII name"
    return "a plural form is empty" if "|" in rest and not all(form.strip(" \n") for form in rest.split("|")) else None


BRACES, ICU = _BraceNotation(), _IcuNotation()
ANY, ARB, BROWSER_EXTENSION, VUE = _JsonNotation(), _ArbNotation(), ExtensionNotation(), _VueNotation()
