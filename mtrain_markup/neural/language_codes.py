"""Finding a language among a translation model's own codes, such as `deu_Latn` in NLLB or `deu` in OPUS-MT."""

from collections.abc import Sequence

import langcodes

from mtrain_markup.text.languages import base_language

# These are no standard codes, or name another script than the language's usual one.
_MEANINGS = {"kor_Hang": "ko", "pob": "pt-BR", "pbt_Arab": "ps", "quy_Latn": "qu"}
_FARTHEST = 9  # in the measure of langcodes, which then takes other regions, but no other script or language


def own_code(language: str, codes: Sequence[str]) -> str | None:
    if language in codes:
        return language
    meanings = {code: _MEANINGS.get(code, code) for code in codes}
    if "pob" in codes and "por" in codes:  # beside Brazil's, `por` is Portugal's, and still stands for a bare pt
        if language.lower() == "pt":
            return "por"
        meanings["por"] = "pt-PT"
    tags = {
        langcodes.standardize_tag(tag, macro=True): code
        for code, tag in meanings.items()
        if langcodes.tag_is_valid(tag)
    }
    wanted = language if langcodes.tag_is_valid(language) else base_language(language)
    best = langcodes.closest_supported_match(wanted, list(tags), _FARTHEST) if langcodes.tag_is_valid(wanted) else None
    return tags[best] if best else None
