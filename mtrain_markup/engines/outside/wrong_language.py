"""A language model that answers or obeys a text, instead of translating it, mostly does so in the text's language."""

from functools import cache
from typing import Any

from mtrain_markup.engines.outside.answer_checks import Vetted
from mtrain_markup.markup.checking.kinds import problem
from mtrain_markup.text.languages import base_language

_FEWEST_WORDS = 4
_SURE = 0.99


def with_language_checked(answer: Vetted, languages: tuple[str, str]) -> Vetted:
    """Names and code are often copied, so only plain words without a capital count."""
    words = answer.text.replace(",", " ").replace(". ", " ").rstrip(".!?").split()
    plain = [word for word in words if word.isalpha() and word == word.lower()]
    source, target = map(base_language, languages)
    is_doubted = any(each.kind == "doubtful-answer" for each in answer.problems)
    if is_doubted or len(plain) < _FEWEST_WORDS or not (identifier := _identifier(source, target)):
        return answer
    language, probability = identifier.classify(" ".join(plain))
    if language != source or probability < _SURE:
        return answer
    doubt = problem("doubtful-answer", "the engine answered in the source's language")
    return answer._replace(problems=(*answer.problems, doubt))


@cache
def _identifier(source: str, target: str) -> Any:
    """None if it cannot tell the two apart."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # takes a second, and only chat engines need it

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    if source == target or not {source, target} <= set(identifier.nb_classes):
        return None
    identifier.set_languages([source, target])
    return identifier
