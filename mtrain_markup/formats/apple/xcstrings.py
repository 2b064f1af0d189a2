"""A String Catalog as a Document. Its entries are those of one target language, or else of all."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from mtrain_markup.formats.apple.catalog import SET, CatalogText, Localization, Route, StringCatalog, set_text, texts_of
from mtrain_markup.formats.apple.notation import NOTATION
from mtrain_markup.formats.base import Change, Document, Entry, Languages
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.text_document import TextDocument
from mtrain_markup.markup.checking.forms import hides_number
from mtrain_markup.markup.context import Notes, PluralNote
from mtrain_markup.text.languages import closeness
from mtrain_markup.text.plurals import CATEGORIES, OTHER, added_categories, holds_other_numbers, plural_categories

_NEW, _DRAFT, _APPROVED = "new", "needs_review", "translated"
_PLURAL = ("variations", "plural")


class _Place(NamedTuple):
    key: str
    language: str
    route: Route


def open_document(source: Input, existing: Input | None, options: OpenOptions) -> Document:
    catalog = StringCatalog(source)
    if existing:
        merged = _with_translations(catalog, StringCatalog(existing), options)
        catalog = StringCatalog(Input(merged, source.name))
    return _CatalogDocument(catalog, options.languages, options.is_update)


def languages_in(file: Input) -> list[str]:
    return StringCatalog(file).target_languages()


class _CatalogDocument(TextDocument):
    def __init__(self, catalog: StringCatalog, languages: Languages | None, is_update: bool) -> None:
        super().__init__()
        self._catalog, self._is_update = catalog, is_update
        self._languages = [_code_for(catalog, languages)] if languages else catalog.target_languages()
        self._is_named = not languages and len(self._languages) > 1
        self._places: dict[Entry, _Place] = {}
        self._is_replaced = False

    def entries(self, *, replaced: bool = False, syntaxes: Collection[str] = ()) -> Sequence[Entry]:
        self._syntaxes, self._is_replaced = syntaxes, replaced
        keys = self._catalog.strings
        return [entry for language in self._languages for key in keys for entry in self._entries(key, language)]

    def _translation(self, key: str, language: str) -> Localization:
        """Xcode fills a new localization with copies of the source, which are nobody's work."""
        own = self._catalog.localizations(key).get(language, {})
        return own if any(map(_is_translated, texts_of(own).values())) else {}

    def _entries(self, key: str, language: str) -> Iterator[Entry]:
        catalog, string = self._catalog, self._catalog.strings[key]
        sources, targets = texts_of(catalog.source_of(key)), texts_of(self._translation(key, language))
        if self._is_replaced and _shape(sources) != _shape(targets):
            targets = {}
        is_unused = string.get("extractionState") == "stale" and not targets
        for route, own in self._routes(sources, targets, language):
            target = targets.get(route)
            written = target.value if target and _is_translated(target) else ""
            origin = self._wording(route, own, sources, written, language)
            name, category = _name(key, route), _category(route)
            plural = PluralNote(_name(key, route[:-2]), category) if category else None
            entry = Entry(
                f"{language}: {name}" if self._is_named else name,
                None,
                catalog.line_of(key, language),
                NOTATION.read(sources[origin].value, self._syntaxes),
                NOTATION.read(written, self._syntaxes),
                written,
                (catalog.language, language),
                is_translated=bool(written),
                is_translatable=string.get("shouldTranslate") is not False and not is_unused,
                is_filler=not sources[origin].value.strip(),
                is_plural_form=bool(category),
                is_draft=bool(target and written and target.state != _APPROVED),
                context=name,
                notes=Notes(key=key, comment=str(string.get("comment", "")), plural=plural),
                consumer=NOTATION,
            )
            self._places[entry], self._notations[entry] = _Place(key, language, route), NOTATION
            if origin != route and category:
                self._added_forms.add(entry)
            yield entry

    def _routes(
        self, sources: Mapping[Route, CatalogText], targets: Mapping[Route, CatalogText], language: str
    ) -> Iterator[tuple[Route, Route]]:
        """The texts that a translation has or needs, each with the source's that it stands for."""
        if targets and _shape(sources) != _shape(targets):
            # A translator has varied it in another way. That stays, and is compared where it is clear with what.
            general = next((route for route in sources if set(route[2::3]) <= {OTHER}), None)
            if general and not any(route[0] == "substitutions" or SET in route for route in (*sources, *targets)):
                yield from ((route, general) for route, text in targets.items() if _is_translated(text))
            return
        own = plural_categories(language, ordinal=False)
        needed = added_categories(self._catalog.language, language, ordinal=False)
        for route in sources:
            category = _category(route)
            for each in CATEGORIES if category == OTHER else ():
                added = _in_category(route, each)
                if added not in sources and (each in needed or added in targets):
                    yield added, route
            # Foundation takes `zero` for 0 in every language.
            if category in ("", OTHER, *own) or route in targets or (category == "zero" and not targets):
                yield route, route

    def _wording(
        self, route: Route, own: Route, sources: Mapping[Route, CatalogText], written: str, language: str
    ) -> Route:
        """A form follows `other` if its own source hides a number that it must show, as Russian `one` must for 21."""
        general = _in_category(own, OTHER) if _category(own) else own
        if general == own or general not in sources:
            return own
        form = NOTATION.read(sources[own].value, ())
        if not hides_number(form, NOTATION.read(sources[general].value, ())):
            return own
        if self._is_update and holds_other_numbers(_category(route), self._catalog.language, language):
            return general
        return general if hides_number(form, NOTATION.read(written, ())) else own

    def write(self, changes: Mapping[Entry, Change], target_language: str | None = None) -> bytes:
        catalog = self._catalog
        changed: dict[str, dict[str, Localization]] = {}
        for entry, change in changes.items():
            key, language, route = self._places[entry]
            source, old = catalog.source_of(key), self._translation(key, language)
            if self._is_replaced and _shape(texts_of(source)) != _shape(texts_of(old)):
                old = {}
            localization = changed.setdefault(key, {}).setdefault(language, deepcopy(old))
            is_draft = change.needs_review or (entry.is_draft and not change.is_approved)
            set_text(localization, route, CatalogText(change.target, _DRAFT if is_draft else _APPROVED), source)
        for entry, (key, language, route) in self._places.items():
            if entry.is_filler and not entry.is_translated and language in changed.get(key, {}):
                blank = CatalogText(entry.source.render(), _APPROVED)
                set_text(changed[key][language], route, blank, catalog.source_of(key))
        for entry, (key, language, route) in self._places.items():
            # Without its general form or one of its substitutions, a translation would not compile.
            is_lacking = entry not in changes and not entry.is_translated and not entry.is_filler
            if is_lacking and _category(route) in ("", OTHER) and not self._translation(key, language):
                changed.get(key, {}).pop(language, None)
        return catalog.written({key: each for key, each in changed.items() if each})


def _code_for(catalog: StringCatalog, languages: Languages) -> str:
    """The catalog's own spelling of the target language. A memory may also ask for the way into its source language."""
    is_turned = closeness(catalog.language, languages[1]) > closeness(catalog.language, languages[0])
    wanted = languages[0 if is_turned else 1].replace("_", "-")
    present = catalog.target_languages()
    # Xcode's zh-Hans is zh-CN, but its pt-BR is not every Portuguese.
    alike = (
        each for each in present if closeness(each, wanted) == 2 and any(len(part) == 4 for part in each.split("-"))
    )
    return next((each for each in present if closeness(each, wanted) == 3), None) or next(alike, wanted)


def _with_translations(catalog: StringCatalog, earlier: StringCatalog, options: OpenOptions) -> bytes:
    """The source with the translations of an earlier output. Where a text has changed, they need a review."""
    language = _code_for(earlier, options.languages) if options.languages else None
    carried: dict[str, dict[str, Localization]] = {}
    strangers: dict[str, Any] = {}
    for key, string in earlier.strings.items():
        own = {code: deepcopy(each) for code, each in earlier.localizations(key).items() if code != earlier.language}
        if language in own and any(_name(key, route) in options.dropped for route in texts_of(own[language])):
            del own[language]
        if key not in catalog.strings:
            if own:
                original = {code: each for code, each in earlier.localizations(key).items() if code == earlier.language}
                strangers[key] = string | {"localizations": original | own}
            continue
        is_reworded = _values(catalog.source_of(key)) != _values(earlier.source_of(key))
        for code, localization in own.items():
            present = catalog.localizations(key).get(code, {})
            for route, text in texts_of(localization).items() if is_reworded else ():
                set_text(localization, route, text._replace(state=_DRAFT) if _is_translated(text) else text, {})
            if localization != present and (_is_approved(localization) or not _is_approved(present)):
                carried.setdefault(key, {})[code] = localization
    return catalog.written(carried, strangers)


def _is_translated(text: CatalogText) -> bool:
    return bool(text.value) and text.state != _NEW


def _is_approved(localization: Localization) -> bool:
    return any(text.state == _APPROVED for text in texts_of(localization).values())


def _values(localization: Localization) -> dict[Route, str]:
    return {route: text.value for route, text in texts_of(localization).items()}


def _category(route: Route) -> str:
    return route[-2] if route[-4:-2] == _PLURAL else ""


def _in_category(route: Route, category: str) -> Route:
    return (*route[:-2], category, route[-1])


def _shape(routes: Collection[Route]) -> set[Route]:
    """How a localization is varied, whichever plural forms it has."""
    return {_in_category(route, OTHER) if _category(route) else route for route in routes}


def _name(key: str, route: Route) -> str:
    """A text's name, such as `%lld files [plural one]`."""
    steps = [step for step in route if step not in ("variations", "substitutions", "stringUnit", SET)]
    return f"{key} [{' '.join(steps)}]" if steps else key
