"""A PO or POT file as a Document. Each plural form of the target language is an entry."""

import logging
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Change, Document, Entry, Fault, Languages
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.notation import Notation
from mtrain_markup.formats.po.catalog import CREDITS, Catalog, Key, Message, written_field
from mtrain_markup.formats.po.header import PluralForms, header_edits
from mtrain_markup.formats.po.msgfmt import Msgfmt, catalog_faults, has_web_pages, holding_flags
from mtrain_markup.formats.po.notation import AccessKeys, message_notation
from mtrain_markup.formats.po.sphinx import SphinxMessages, with_sphinx
from mtrain_markup.formats.po.updating import merged
from mtrain_markup.formats.text_document import TextDocument
from mtrain_markup.formats.text_file import Edit
from mtrain_markup.formats.xml.units import TOOL
from mtrain_markup.markup.checking.forms import hides_number
from mtrain_markup.markup.checking.kinds import short
from mtrain_markup.markup.checking.marks import marks_of
from mtrain_markup.markup.context import NO_NOTES, Notes, PluralNote
from mtrain_markup.markup.syntaxes import po4a
from mtrain_markup.markup.target import Target
from mtrain_markup.text.languages import closeness

logger = logging.getLogger(__name__)

_OUR_COMMENT = f"# {TOOL}: "
_CODE = r"(?!LL)[A-Za-z]{2,3}(?![A-Za-z])[\w@-]*"
_MAX_LENGTH = re.compile(r"max-length: ?([0-9]{1,6})")  # Weblate's flag
_FROM_MEMORY = "From the translation memory."


def open_document(source: Input, existing: Input | None, options: OpenOptions) -> Document:
    if existing and options.languages:
        return _updated(source, existing, options.languages)
    return _PoDocument(Catalog.read(source), options.languages)


def _updated(template: Input, existing: Input, languages: Languages) -> Document:
    """The existing file with the template's messages, which are its only entries."""
    source = Catalog.read(template)
    if (language := _language(source, languages)) and not closeness(language, languages[1]):
        raise InputError(f"{template.name} is for {language}, so it cannot update {existing.name}. Give the POT file.")
    lines = {message.key: _line(source, message) for message in source.messages}
    catalog = Catalog.read(existing)
    forms = PluralForms.parse(catalog.plural_forms) or PluralForms.of(languages[1])
    return _PoDocument(merged(catalog, source, len(forms.numbers)), languages, lines)


def stated_language(source: Input) -> str | None:
    """The language that the header names, found without parsing the file."""
    match = re.search(rf'"Language: *({_CODE})', source.beginning.decode("latin-1"))
    return match[1] if match else None


def _line(catalog: Catalog, message: Message) -> int:
    return catalog.file.line_at(message.fields["msgid"].start)


def _language(catalog: Catalog, languages: Languages | None) -> str | None:
    """Some projects keep their template as an empty PO file in the source language."""
    stated = catalog.stated("Language")
    if not re.match(_CODE, stated):
        return None
    is_source = languages and closeness(stated, languages[0]) and not closeness(stated, languages[1])
    return None if is_source and not any(message.is_translated for message in catalog.messages) else stated


class _PoDocument(TextDocument):
    def __init__(self, catalog: Catalog, languages: Languages | None, lines: Mapping[Key, int] | None = None) -> None:
        super().__init__()
        self._catalog, self._lines = catalog, lines
        self._language = _language(catalog, languages)
        self._stated_forms = PluralForms.parse(catalog.plural_forms)
        self._has_web_pages = has_web_pages(catalog)
        self._forms = self._plural_forms(self._language or (languages[1] if languages else None))
        self._origins: dict[Entry, tuple[Message, int]] = {}

    def _plural_forms(self, language: str | None) -> PluralForms:
        """The header's plural forms hold in a file that has a language or translations. A template gets new ones."""
        stated = self._stated_forms
        if stated and (self._language or not language or any(each.is_translated for each in self._catalog.messages)):
            return stated
        forms = PluralForms.of(language or "en")
        return stated if stated and stated.numbers == forms.numbers else forms

    def entries(self, *, replaced: bool = False, syntaxes: Collection[str] = ()) -> Sequence[Entry]:
        self._syntaxes, catalog = syntaxes, self._catalog
        keys = AccessKeys(catalog.stated("X-Accelerator-Marker"), [each.key[1] for each in catalog.messages])
        languages = catalog.stated("X-Source-Language").removeprefix("C") or None, self._language
        site, entries = SphinxMessages(catalog.messages), []
        for message in catalog.messages:
            if self._lines is not None and message.key not in self._lines:
                continue
            flags, (context, name) = holding_flags(message), message.key
            of_site = site.notation_of(message)
            notation = of_site or message_notation(flags, keys.is_in(name), po4a.is_in(name))
            is_plural = "msgid_plural" in message.fields
            unit = short(f"{context}|{name}" if context else name)
            previous = message.previous_sources(catalog.file.encoding) if "fuzzy" in flags else []
            for form, source in enumerate(self._sources(message, notation, replaced)):
                target = message.translations[form].value if form < len(message.translations) else ""
                entry = Entry(
                    f"{unit}[{form}]" if is_plural else unit,
                    None,
                    self._lines[message.key] if self._lines else _line(catalog, message),
                    notation.read(source, syntaxes),
                    notation.read(target, syntaxes),
                    target,
                    languages,
                    is_translated=bool(target),
                    is_translatable=not (CREDITS.fullmatch(name) or (of_site and site.is_code(message))),
                    is_filler=not source.strip(),
                    is_plural_form=is_plural,
                    is_draft="fuzzy" in flags,
                    is_fuzzy="fuzzy" in flags,
                    has_previous_source=bool(previous) and source not in previous,
                    consumer=with_sphinx(Msgfmt(message, self._stated_forms, form, self._has_web_pages), of_site),
                    context=f"{context or ''}[{form}]" if is_plural else context or "",
                    notes=self._notes(message, form),
                )
                self._origins[entry], self._notations[entry] = (message, form), notation
                if is_plural and source != message.fields["msgid"].value and not self._forms.is_general(form):
                    self._added_forms.add(entry)
                entries.append(entry)
        return entries

    def _notes(self, message: Message, form: int) -> Notes:
        """Neither references, which are paths, nor translators' own comments are among them."""
        comment = " ".join([each.value[2:].strip() for each in message.comments if each.value[:2] == "#."])
        limits = [int(found[1]) for flag in message.flags if (found := _MAX_LENGTH.fullmatch(flag))]
        plural = None
        if "msgid_plural" in message.fields and form < len(self._forms.numbers):
            plural = PluralNote(message.key[1], numbers=self._forms.numbers[form])
        if not (message.key[0] or comment or limits or plural):
            return NO_NOTES
        return Notes("", message.key[0] or "", comment, min(limits, default=None), plural=plural)

    def faults(self) -> Iterator[Fault]:
        return catalog_faults(self._catalog)

    def _sources(self, message: Message, notation: Notation, replaced: bool) -> Iterator[str]:
        """The text for each form. One that is also for 21, as in Russian, or for 0, as in French, shows the number."""
        singular = message.fields["msgid"].value
        if "msgid_plural" not in message.fields:
            yield singular
            return
        plural, forms = message.fields["msgid_plural"].value, self._forms.numbers
        if not self._stated_forms and message.is_translated and len(message.translations) != len(forms):
            forms = ((1,), *[()] * (len(message.translations) - 1)) if len(message.translations) > 1 else ((),)
        ours, theirs = ([mark.written for mark in marks_of(notation.read(text, ()))] for text in (singular, plural))
        for form, numbers in enumerate(forms):
            is_singular = 1 in numbers and 2 not in numbers
            if is_singular and ours != theirs and numbers != (1,):
                # A translator's "Un fichier" for 0 and 1 is compared with the singular, for gettext accepts it.
                target = "" if replaced or form >= len(message.translations) else message.translations[form].value
                shown = notation.read(target, ()), notation.read(plural, ())
                is_singular = max(numbers) == 1 and bool(target) and hides_number(*shown)
            yield singular if is_singular else plural

    def finish_repair(self, entry: Entry, result: Target) -> Target:
        """Correcting one text is no reason to convert the whole file, as `write` would."""
        result, encoding = super().finish_repair(entry, result), self._catalog.file.encoding
        try:
            result.render().encode(encoding)
        except UnicodeEncodeError as error:
            cause = f"the file is in {encoding}, which lacks '{error.object[error.start]}'"
            raise InputError(f"{cause}. Convert it with 'msgconv -t UTF-8'") from None
        return result

    def write(self, changes: Mapping[Entry, Change], target_language: str | None = None) -> bytes:
        by_message: dict[Message, dict[int, Change]] = {}
        counts: dict[Message, int] = {}
        for entry, (message, form) in self._origins.items():
            counts[message] = form + 1
            if entry in changes:
                by_message.setdefault(message, {})[form] = changes[entry]
        edits = [edit for message, own in by_message.items() for edit in self._edits(message, own, counts[message])]
        file = self._catalog.file
        is_machine = any(change.is_machine for change in changes.values())
        fields = self._missing_fields(target_language) if is_machine else {}
        try:
            file.edited(edits).encode(file.encoding)
        except UnicodeEncodeError as error:
            lacking = error.object[error.start]
            logger.warning("%s is in %s, which lacks '%s'. The output is UTF-8.", file.name, file.encoding, lacking)
            file = replace(file, encoding="utf-8")
            fields["Content-Type"] = "text/plain; charset=UTF-8"
        return file.encode(file.edited([*header_edits(self._catalog, fields), *edits]))

    def _missing_fields(self, target_language: str | None) -> dict[str, str]:
        catalog, fields = self._catalog, {}
        if target_language and not self._language:
            fields["Language"] = target_language.replace("-", "_")
        if not re.search(r"charset=(?!CHARSET|(?:US-)?ASCII)", catalog.stated("Content-Type"), re.IGNORECASE):
            fields["Content-Type"] = "text/plain; charset=UTF-8"
        has_plurals = any("msgid_plural" in message.fields for message in catalog.messages)
        if self._forms != self._stated_forms and (has_plurals or catalog.plural_forms):
            fields["Plural-Forms"] = self._forms.declaration
        return fields

    def _edits(self, message: Message, changes: Mapping[int, Change], count: int) -> Iterator[Edit]:
        old, newline = message.translations, self._catalog.file.newline
        texts = dict(enumerate(field.value for field in old)) | {form: each.target for form, each in changes.items()}
        is_machine = any(change.is_machine for change in changes.values())
        if is_machine and not all(texts.get(form) for form in range(count)):
            return  # gettext refuses a message with only some of its forms
        yield from self._marks(message, list(changes.values()))
        if "msgid_plural" not in message.fields:
            yield Edit(old[0].start, old[0].end, written_field("msgstr", texts[0], newline))
        elif (is_machine and (len(old) != count or "msgstr" in message.fields)) or max(changes) >= len(old):
            forms = (written_field(f"msgstr[{form}]", texts.get(form, ""), newline) for form in range(count))
            yield Edit(old[0].start, old[-1].end, newline.join(forms))
        else:
            for form in changes:
                yield Edit(old[form].start, old[form].end, written_field(f"msgstr[{form}]", texts[form], newline))

    def _marks(self, message: Message, changes: Sequence[Change]) -> Iterator[Edit]:
        """Our comments stand after the translator's, and the flags before the previous source, as gettext has them."""
        newline, comments = self._catalog.file.newline, message.comments
        first_field = min(field.start for field in message.fields.values())

        def before(*signs: str) -> int:
            return next((comment.start for comment in comments if comment.value.startswith(signs)), first_field)

        is_approved = all(change.is_approved for change in changes)
        is_new = is_approved or any(change.is_machine for change in changes)
        for comment in comments:
            flags = [flag.strip() for flag in comment.value[2:].split(",")] if comment.value.startswith("#,") else []
            if is_approved and "fuzzy" in flags and len(flags) > 1:
                yield Edit(comment.start, comment.end, f"#, {', '.join(flag for flag in flags if flag != 'fuzzy')}")
            elif (is_new and comment.value.startswith(_OUR_COMMENT)) or (
                is_approved and ("fuzzy" in flags or comment.value.startswith("#|"))
            ):
                yield Edit(comment.start, comment.end + len(newline), "")
        notes = [_FROM_MEMORY for change in changes if change.is_match] + [change.doubt for change in changes]
        at = before("#.", "#:", "#,", "#|")
        for note in dict.fromkeys(filter(None, notes)):
            yield Edit(at, at, _OUR_COMMENT + " ".join(note.split()) + newline)
        if any(change.needs_review for change in changes) and "fuzzy" not in message.flags:
            # Of several lines of flags, gettext takes the last.
            lines = [comment for comment in comments if comment.value.startswith("#,")]
            at = lines[-1].start + 1 if lines else before("#|")
            yield Edit(at, at, ", fuzzy" if lines else f"#, fuzzy{newline}")
