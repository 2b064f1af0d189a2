"""The Debian 12 packages that the built-in model learns from, and where each keeps its languages."""

from pathlib import Path
from typing import NamedTuple

LANGUAGES = (
    "cs", "de", "es", "fi", "fr", "it", "ja", "ko", "nl", "pl", "pt-BR", "ru", "sv", "tr", "zh-CN", "zh-TW",
)  # fmt: skip
MAIN_LANGUAGES = ("de", "ja", "ko", "zh-CN")  # they differ most from English, in word order or in script
# These have a lexicon, but teach the ranker nothing. Of the manuals, only GNOME's is read in them.
FURTHER_LANGUAGES = (
    "ar", "bg", "bn", "ca", "da", "el", "et", "fa", "he", "hi", "hr", "hu", "id", "is", "lt", "lv", "nb", "ro", "sk",
    "sl", "sr", "ta", "th", "uk", "vi",
)  # fmt: skip

OFFICE, DESKTOP, PROSE = KINDS = ("office", "desktop", "prose")

PACKAGES = [
    *(f"libreoffice-{part}-{language.lower()}" for part in ("help", "l10n") for language in LANGUAGES),
    *(f"libreoffice-l10n-{language}" for language in FURTHER_LANGUAGES),
    *(f"debian-faq-{language}" for language in ("de", "fr", "it", "ja", "ko", "nl", "pt", "ru", "zh-cn")),
    *(f"debian-edu-doc-{language}" for language in ("en", "de", "es", "fr", "it", "ja", "nl", "pt-br", "zh-cn")),
    *(f"debian-reference-{language}" for language in ("en", "de", "es", "fr", "it", "ja", "zh-cn")),
    *(f"gimp-help-{language}" for language in ("en", "de", "ja", "ko", "zh-cn")),
    "libreoffice-help-en-us", "gnome-user-docs", "evolution-common", "mate-user-guide", "debian-handbook",
    "installation-guide-amd64", "debian-faq", "wordpress-l10n", "mediawiki", "phpmyadmin",
]  # fmt: skip


class Source(NamedTuple):
    """Files under /usr. In `translated`, {} is the language. `english` is None where one file holds both."""

    name: str
    kind: str
    translated: str
    english: str | None = None


def _beside_english(name: str, kind: str, translated: str, english: str) -> Source:
    return Source(name, kind, translated, translated.replace("{}", english))


SOURCES = [
    _beside_english("libreoffice", OFFICE, "share/libreoffice/help/{}/text/**/*.html", "en-US"),
    Source("libreoffice-menus", OFFICE, "lib/libreoffice/program/resource/{}/LC_MESSAGES/*.mo"),
    _beside_english("gnome", DESKTOP, "share/help/{}/*/*.page", "C"),
    _beside_english("mate", DESKTOP, "share/help/{}/mate-user-guide/*.xml", "C"),
    _beside_english("gimp", DESKTOP, "share/gimp/2.0/help/{}/*.html", "en"),
    Source("evolution-menus", DESKTOP, "share/locale/{}/LC_MESSAGES/evolution.mo"),
    Source("phpmyadmin", DESKTOP, "share/phpmyadmin/locale/{}/LC_MESSAGES/*.mo"),
    _beside_english("handbook", PROSE, "share/doc/debian-handbook/html/{}/*.html", "en-US"),
    _beside_english("installation", PROSE, "share/doc/installation-guide-amd64/{}/*.html", "en"),
    _beside_english("reference", PROSE, "share/debian-reference/*.{}.html", "en"),
    _beside_english("edu", PROSE, "share/doc/debian-edu-doc-{}/debian-edu-bookworm-manual.html", "en"),
    Source("faq", PROSE, "share/doc/debian/FAQ/{}/*.{}.html", "share/doc/debian/FAQ/*.en.html"),
    Source("wordpress", PROSE, "share/wordpress/wp-content/languages/{}.mo"),
    Source("wordpress-admin", PROSE, "share/wordpress/wp-content/languages/admin-{}.mo"),
    _beside_english("mediawiki", PROSE, "share/mediawiki/**/i18n/**/{}.json", "en"),
]

_COUNTRIES = {
    "bn": "BD", "cs": "CZ", "da": "DK", "fa": "IR", "he": "IL", "hi": "IN", "ja": "JP", "ko": "KR", "nb": "NO",
    "sl": "SI", "sr": "RS", "sv": "SE", "ta": "IN",
}  # fmt: skip
_OTHER_NAMES = {"zh-CN": ["zh-hans"], "zh-TW": ["zh-hant"], "pt-BR": ["pt"], "sr": ["sr-ec"]}


def sources_in(language: str) -> list[Source]:
    if language in LANGUAGES:
        return SOURCES
    return [source for source in SOURCES if source.translated.endswith((".mo", ".json", ".page"))]


def files_of(usr: Path, source: Source, language: str) -> dict[str, Path]:
    """By a name that is the same in every language."""
    full = language if "-" in language else f"{language}-{_COUNTRIES.get(language, language.upper())}"
    for name in (language, full, full.replace("-", "_"), full.lower(), *_OTHER_NAMES.get(language, ())):
        if found := _matching(usr, source.translated.replace("{}", name), name):
            return found
    return {}


def english_files_of(usr: Path, source: Source) -> dict[str, Path]:
    return _matching(usr, source.english, "en") if source.english else {}


def _matching(usr: Path, pattern: str, language: str) -> dict[str, Path]:
    fixed = Path(pattern.partition("*")[0] + "x").parent
    names = {path: path.relative_to(usr / fixed).as_posix() for path in sorted(usr.glob(pattern)) if path.is_file()}
    return {name.replace(f"{language}.json", "").replace(f".{language}.", "."): path for path, name in names.items()}
