"""Opening a client's terms."""

from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.system import Location
from mtrain_markup.text.languages import closeness
from mtrain_markup.text.terms import Termbase


def load_terms(terms: Location | Termbase, languages: tuple[str, str] | None = None) -> Termbase:
    """Read a TSV, CSV or TBX file once, for `load`, `check` or `check_files`.

    The `languages` choose two of the file's, and tell how their words are inflected.
    """
    if not isinstance(terms, Termbase):
        from mtrain_markup.formats.termbases import read_termbase  # slow to import

        return read_termbase(Path(terms), languages)
    if languages and any(
        own and not closeness(own, code) for own, code in zip(terms.languages, languages, strict=True)
    ):
        raise InputError(f"The terms are from {' to '.join(terms.languages)}, not from {' to '.join(languages)}.")
    return terms
