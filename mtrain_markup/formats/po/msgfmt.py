"""What `msgfmt --check` refuses: in a message by its format flags, and in the catalog as a whole."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from mtrain_markup.formats.base import Fault
from mtrain_markup.formats.format_strings import GRAMMARS, FormatGrammar, InvalidFormat, Name, Use, as_literals
from mtrain_markup.formats.po.catalog import CREDITS, Catalog, Key, Message
from mtrain_markup.formats.po.flags import format_flags, format_names
from mtrain_markup.formats.po.header import PluralForms
from mtrain_markup.markup.checking.consumer import Consumer
from mtrain_markup.markup.checking.kinds import problem, short
from mtrain_markup.markup.checking.spellings import as_html, with_signs_as_prose
from mtrain_markup.markup.editing import without_spans
from mtrain_markup.markup.html import HTML_NAMES, INLINE
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import XML, Pair, Segment, Tag
from mtrain_markup.markup.syntaxes import po4a, printf

_EDGES = (("start", str.startswith), ("end", str.endswith))
_OFTEN = 5  # numbers; a form for fewer may leave out arguments
_ESCAPE = re.compile(r"""\\(?:[ntrabfv"\\0-7]|x[0-9a-fA-F]|(.))""")
_SYMBOL = re.compile(r":\w+")  # Ruby's, which a message talks about and nothing fills in
_VARIABLE = re.compile(r"\$[^\W\d]\w*")
_WORD_BETWEEN_BRACES = re.compile(r"(?<![{%$#])\{ [^\W\d_]+ \}")
_IN_BRACES = re.compile(r"\{[^{}]*\}")
_COMPILED_FILE = re.compile(r"\.(?:c|h|cc|cpp|cxx|vala|ui|glade|blp)(?:\.h|\.in)*(?:[:\s]|$)")
_ONLY_IN_HTML = frozenset({"a", "br", "strong", "div", "li", "abbr", "kbd"})
_SIGN_OF_THE_WEB = re.compile(
    r"\n#:.*\.(?:html?|erb|haml|slim|rb|php|phtml|[jt]sx|vue|twig|tt|jinja2?|j2|hbs|mako|pt)[:\s]"
    r"|\nmsgid .*<(?:strong|br|br /)>"
)
_PANGO_FILE = re.compile(r"\.(?:ui|glade|blp|c|cc|cpp|vala|xml|page)(?:\.h|\.in)*(?:[:\s]|$)|gtk", re.IGNORECASE)
_PANGO_STYLE = re.compile(r"""<span (?:font_)?(?:weight|style)=["'](bold|italic)["']>""")
_ELABORATE_IN_QT = re.compile(r"%(?:L\d|\d\d)")


@dataclass(frozen=True)
class Msgfmt(Consumer):
    """The rules for one form of a message, by the plural forms that the header states."""

    message: Message
    forms: PluralForms | None
    form: int
    has_web_pages: bool = False  # whether its catalog has messages for a browser
    is_catalog = True

    def refusals(self, source: Segment, target: Segment) -> Iterator[str]:
        yield from self.refusals_of(target.render())
        if not po4a.is_in(self.message.key[1]):
            return
        for match, code in po4a.mistyped_codes(source.render(), target.render()):
            yield f"po4a would not read {short(match.group())} as a code; write {short(code)}"
        if not po4a.has_stray_bracket(source) and po4a.has_stray_bracket(target):
            yield "po4a refuses a < or > that is no part of a code; write E<lt> or E<gt>"
        if "E<" in self.message.key[1] and not po4a.unknown_escapes(self.message.key[1]):
            yield from (f"po4a knows no escape {each}" for each in po4a.unknown_escapes(target.render()))

    def doubts(self, source: Segment, target: Segment) -> Iterator[Problem]:
        for pattern in self._only_mentioned(source) if "$" in source.text or "{" in source.text else ():
            lost = (each for each in pattern.findall(source.text) if each not in target.text)
            yield from (problem("changed-code", f"{short(each)} is not in the target") for each in dict.fromkeys(lost))

    def _only_mentioned(self, source: Segment) -> Iterator[re.Pattern[str]]:
        """What looks like a placeholder, but is code that this message talks about."""
        if self._has_no_variables():
            yield _VARIABLE
        if self._talks_of_braces(source):
            yield _IN_BRACES

    def _talks_of_braces(self, source: Segment) -> bool:
        """No format string could hold "a stray { or }". Beside a `{name}`, it may be a placeholder with spaces."""
        if "{ " not in source.text or not _WORD_BETWEEN_BRACES.search(source.text) or source.choices:
            return False
        is_flagged = any(each.has_braces for each in format_flags(frozenset(self.message.flags)))
        return not is_flagged and not re.search(r"\{\w", source.render())

    def _has_no_variables(self) -> bool:
        """Compiled programs fill in no `$name`. Their messages talk about the shell's."""
        return "sh" not in format_names(self.message.flags) and self._comes_from(_COMPILED_FILE)

    def _comes_from(self, file: re.Pattern[str]) -> bool:
        return any(each.value[:2] == "#:" and file.search(each.value) for each in self.message.comments)

    def remedies(self, source: Segment, target: Segment) -> Iterator[tuple[int, int, str]]:
        text = target.render()
        if any(each.is_printf for each in format_flags(frozenset(self.message.flags))) and any(self.refusals_of(text)):
            yield from ((at, at + 1, "%%") for at in printf.bare_percents_in_addresses(text))
        if po4a.is_in(self.message.key[1]):
            yield from ((*match.span(), code) for match, code in po4a.mistyped_codes(source.render(), text))

    def refusals_of(self, text: str) -> Iterator[str]:
        fields, text = self.message.fields, text.partition("\0")[0]  # There a string ends in C.
        singular = fields["msgid"].value
        for where, has in _EDGES if "\n" in singular or "\n" in text else ():
            if has(singular, "\n") != has(text, "\n"):
                yield f"msgfmt wants a line break at the {where} of both the source and the translation, or of neither"
        original = fields.get("msgid_plural", fields["msgid"]).value
        for name in format_names(self.message.flags) if self.message.flags else ():
            if (grammar := GRAMMARS.get(name)) and (ours := _arguments(grammar, original)) is not None:
                try:
                    reason = _difference(grammar, ours, grammar.arguments(text), self._is_often())
                except InvalidFormat as fault:
                    is_copied = _arguments(grammar, singular) is None
                    reason = f"{fault}" + ", as in the source's singular, so the flag may be wrong" * is_copied
                if name == "qt" and _ELABORATE_IN_QT.search(text) and not _ELABORATE_IN_QT.search(original):
                    reason = reason or "it has an L or two digits after a %, and the source has not"
                if reason:
                    yield f"msgfmt refuses it as {name}-format: {reason}"

    def renders(self, source: Segment, added: Tag) -> bool:
        """HTML, Qt and Pango all know these, and a source with a pair shows that one of them reads it."""
        is_rich = any(tag.syntax == XML and tag.partner is not None and tag.name in INLINE for tag in source.tags)
        return super().renders(source, added) or (is_rich and added.markup in ("<b>", "<i>", "<u>"))

    def reads_html(self, source: Segment) -> bool:
        """Pango's markup and Mallard share some names with HTML, so it takes another, or a web program."""
        names = {tag.name for tag in source.tags if tag.syntax == XML and tag.kind != "open"}
        if not names <= HTML_NAMES or "c-format" in self.message.flags:
            return False
        return not names.isdisjoint(_ONLY_IN_HTML) or self._is_for_the_web()

    def parses_xml(self, source: Segment) -> bool:
        return not (self.reads_html(source) or self._is_for_the_web())

    def _is_for_the_web(self) -> bool:
        """A program may have both pages and windows."""
        return self.has_web_pages and not self._comes_from(_PANGO_FILE) and "c-format" not in self.message.flags

    def never_shows(self) -> bool:
        return bool(self.forms and self.form in self.forms.unused)

    def _is_often(self) -> bool:
        if "msgid_plural" not in self.message.fields:
            return True
        if not self.forms or self.form >= len(self.forms.numbers):
            return False
        return len(self.forms.numbers[self.form]) >= _OFTEN

    def comparable(self, source: Segment, target: Segment) -> Pair:
        """Directives that take the same arguments are alike, however they are spelled. `no-c-format` has none."""
        names = format_names(self.message.flags)
        signs = ""
        for name in names:
            if grammar := GRAMMARS.get(name):
                ours, theirs = (_arguments(grammar, each.render()) for each in (source, target))
                if ours is not None and theirs is not None and _types(ours) == _types(theirs):
                    signs += "".join(use.written[0] for use in ours.values())
        if not names and {"no-c-format", "no-python-format"} & set(self.message.flags):
            signs = "%"
        for pattern in (_SYMBOL, *self._only_mentioned(source)):
            source, target = _as_prose(source, pattern), _as_prose(target, pattern)
        source, target = _as_pango_reads(source), _as_pango_reads(target)
        if "c" not in names:  # Pango's markup is XML
            source, target = (
                as_html(each, lambda tag: len(tag.name) > 1 or tag.name in "AaPp") for each in (source, target)
            )
        source, target = with_signs_as_prose(
            source, target, fills_braces=bool({"python-brace", "java", "csharp"} & set(names))
        )
        return as_literals(source, signs), as_literals(target, signs)


def _as_pango_reads(segment: Segment) -> Segment:
    """To Pango, `<b>` is short for `<span weight="bold">`."""
    tags = list(segment.tags)
    for index, tag in enumerate(segment.tags):
        if tag.partner is not None and (style := _PANGO_STYLE.fullmatch(tag.markup)):
            name = style[1][0]
            tags[index] = replace(tag, markup=f"<{name}>")
            tags[tag.partner] = replace(tags[tag.partner], markup=f"</{name}>")
    return replace(segment, tags=tuple(tags))


def _as_prose(segment: Segment, pattern: re.Pattern[str]) -> Segment:
    return without_spans(segment, {span for span in segment.spans if pattern.fullmatch(segment.written(span))})


def holding_flags(message: Message) -> frozenset[str]:
    """Babel flags any message with a % as python-format. Where the source is no such string, msgfmt ignores that."""
    flags = frozenset(message.flags)
    is_false = "python-format" in flags and _arguments(GRAMMARS["python"], message.key[1]) is None
    return flags - {"python-format"} if is_false else flags


def has_web_pages(catalog: Catalog) -> bool:
    """Whether any message comes from a web program's file, or has a tag that only HTML has."""
    return bool(_SIGN_OF_THE_WEB.search(catalog.file.text))


def _arguments(grammar: FormatGrammar, text: str) -> dict[Name, Use] | None:
    try:
        return grammar.arguments(text)
    except InvalidFormat:
        return None


def _types(arguments: Mapping[Name, Use]) -> dict[Name, str]:
    return {name: use.type for name, use in arguments.items()}


def _difference(
    grammar: FormatGrammar,
    ours: Mapping[Name, Use],
    theirs: Mapping[Name, Use],
    is_often: bool,
) -> str | None:
    """How the arguments of a translation differ from its source's, if msgfmt minds."""
    rule = grammar.compared
    added, lost = [name for name in theirs if name not in ours], [name for name in ours if name not in theirs]
    if rule == "count":
        last, own_last = (max(map(int, each), default=-1) for each in (ours, theirs))
        added, lost = [own_last] * (own_last > last), [last] * (own_last < last)
    if rule == "if-often" and not is_often:
        return None
    if added and rule != "none-lost" and (is_often or rule != "never-fewer"):
        return f"the source has no argument for {short(theirs[added[0]].written)}"
    is_strict = (
        is_often
        or rule in ("always", "never-fewer")
        or (rule == "tuple" and any(isinstance(name, int) for name in lost))
    )
    if lost and (is_strict or (rule == "one-lost" and len(lost) > 1)):
        return f"{short(ours[lost[0]].written)} is missing"
    for name, use in theirs.items():
        if name in ours and ours[name].type != use.type and (is_often or "unshown" not in (ours[name].type, use.type)):
            return f"{short(use.written)} takes another type than {short(ours[name].written)}"
    return None


def catalog_faults(catalog: Catalog) -> Iterator[Fault]:
    """What is refused outside the translations of single forms. A template is never compiled."""
    if not any(message.is_translated for message in catalog.messages):
        return
    forms = PluralForms.parse(catalog.plural_forms)
    for reason in _header_faults(catalog, forms):
        yield Fault(catalog.file.line_at(catalog.header.fields["msgid"].start) if catalog.header else 1, "", reason)
    seen: set[Key] = {message.key for message in catalog.obsolete}
    for message in catalog.messages:
        reasons = [*_message_faults(catalog, message, forms)]
        reasons += ["msgfmt refuses a message that is there twice"] * (message.key in seen)
        seen.add(message.key)
        for reason in reasons:
            yield Fault(catalog.file.line_at(message.fields["msgid"].start), short(message.key[1]), reason)


def _header_faults(catalog: Catalog, forms: PluralForms | None) -> Iterator[str]:
    stated = catalog.plural_forms
    has_plurals = any("msgid_plural" in each.fields and each.translations[0].value for each in catalog.messages)
    if catalog.header:
        yield from _misspellings(catalog, catalog.header)
    if not catalog.header_text:
        yield "msgfmt --check wants a header"
    elif not forms and "plural=" in stated and "nplurals=" in stated:
        yield f"msgfmt cannot read the header's Plural-Forms: {short(stated)}"
    elif has_plurals and not ("plural=" in stated and "nplurals=" in stated):
        yield "msgfmt wants Plural-Forms with nplurals= and plural= in the header, since there are plurals"
    elif forms and not forms.is_within_count:
        yield f"msgfmt refuses the header's Plural-Forms, which choose a form beyond its {len(forms.numbers)}"


def _misspellings(catalog: Catalog, message: Message) -> Iterator[str]:
    fields = message.fields
    for escape in _ESCAPE.finditer(catalog.file.text, next(iter(fields.values())).start, message.end):
        if escape[1]:
            yield f"msgfmt knows no escape {escape.group()}; write \\\\ for a backslash"
            break
    if any("\4" in field.value for field in fields.values()):
        yield "msgfmt refuses the character \\4, with which it parts a context from its message"
    if "msgid_plural" in fields or "msgstr" not in fields or len(message.translations) > 1:
        keywords = [keyword for keyword in fields if keyword.startswith("msgstr")]
        if "msgid_plural" not in fields or keywords != [f"msgstr[{form}]" for form in range(len(keywords))]:
            yield "msgfmt wants msgstr[0], msgstr[1] and so on after a msgid_plural, and otherwise one msgstr"


def _message_faults(catalog: Catalog, message: Message, forms: PluralForms | None) -> Iterator[str]:
    yield from _misspellings(catalog, message)
    if not message.translations[0].value:
        return
    count = len(message.translations)
    if "msgid_plural" in message.fields and forms and count != len(forms.numbers):
        yield f"msgfmt wants {len(forms.numbers)} plural forms, as the header says, and not {count}"
    is_no_text = CREDITS.fullmatch(message.key[1]) or not message.key[1].strip()
    for form, field in enumerate(message.translations) if "fuzzy" not in message.flags else ():
        if is_no_text or not field.value.strip():  # so it is not checked as a translation
            yield from Msgfmt(message, forms, form).refusals_of(field.value)
