"""Where a page of HTML names its language and its direction of writing."""

from collections.abc import Iterator, Sequence

from langcodes import Language

from mtrain_markup.formats.html.attributes import LANGUAGE_CODE, Attribute, find_attributes
from mtrain_markup.formats.html.tokens import BLOCKS, HtmlToken
from mtrain_markup.formats.monolingual.layout import LanguageMark
from mtrain_markup.formats.text_file import Edit

_RIGHT_TO_LEFT = frozenset({"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm", "Rohg", "Mand", "Samr"})


class _DirectionMark(LanguageMark):
    """An attribute that is not there yet is added only for writing from right to left."""

    def edit(self, language: str) -> Edit:
        direction = "rtl" if _completed(language).script in _RIGHT_TO_LEFT else "ltr"
        is_needed = direction == "rtl" or self.start < self.end
        return Edit(self.start, self.end, self.spelling.format(direction) if is_needed else "")


class _LocaleMark(LanguageMark):
    """Open Graph wants a language and a territory, as in de_DE."""

    def edit(self, language: str) -> Edit:
        locale = _completed(language)
        code = "_".join(part for part in (locale.language, locale.territory) if part and part.isalpha())
        return Edit(self.start, self.end, self.spelling.format(code or language))


def _completed(language: str) -> Language:
    try:
        return Language.get(language.partition("@")[0]).maximize()
    except ValueError:  # an engine may call its languages anything
        return Language.make()


def find_language(text: str, tokens: Sequence[HtmlToken]) -> tuple[str | None, list[LanguageMark]]:
    """The language of <html> or else <body>, and the places that follow it: there, in <meta>, and in blocks."""
    language, direction, marks = None, "ltr", list[LanguageMark]()
    for token in tokens:
        if token.kind not in ("start", "void") or token.name not in BLOCKS or token.is_kept or token.is_foreign:
            continue
        tag = text[token.start : token.end]
        found = find_attributes(tag)
        codes = [each for name, each in found.items() if name in ("lang", "xml:lang")]
        stated = found["dir"].value.lower() if "dir" in found else ""
        if token.name == "html" and token.kind == "start":
            language = codes[0].value if codes and LANGUAGE_CODE.fullmatch(codes[0].value) else None
            direction = stated or direction
            marks += _missing_marks(token.start + len("<html"), tag.lower())
        elif token.name == "body":
            language = language or (codes[0].value if codes and LANGUAGE_CODE.fullmatch(codes[0].value) else None)
            direction = stated or direction
        repeats = (each for each in codes if each.value == language or (token.name == "html" and not each.value))
        marks += (_mark(LanguageMark, token, each) for each in repeats)
        if stated == direction and stated in ("ltr", "rtl") and token.name not in ("pre", "textarea"):
            marks.append(_mark(_DirectionMark, token, found["dir"]))
        if token.name == "meta" and "content" in found and LANGUAGE_CODE.fullmatch(found["content"].value):
            names = {each.value.lower() for each in found.values()}
            if names & {"og:locale", "content-language", "language", "dc.language", "inlanguage"}:
                marks.append(_mark(_LocaleMark if "og:locale" in names else LanguageMark, token, found["content"]))
    return language, marks


def _missing_marks(at: int, tag: str) -> Iterator[LanguageMark]:
    if "lang" not in tag:
        yield LanguageMark(at, at, ' lang="{}"')
    if "dir=" not in tag.replace(" ", ""):
        yield _DirectionMark(at, at, ' dir="{}"')


def _mark(kind: type[LanguageMark], token: HtmlToken, attribute: Attribute) -> LanguageMark:
    return kind(token.start + attribute.start, token.start + attribute.end, attribute.spelled("{}"))
