"""Small memories in front of an engine whose work is easy to tell from theirs."""

import mtrain_markup
from tests.formats.documents import saved

LANGUAGES = "en", "de"


def machine(texts):
    return [f"MT {text}" for text in texts]


def corpus(folder, *pairs, name="corpus", languages=LANGUAGES):
    for side, language in enumerate(languages):
        saved(folder, "".join(f"{pair[side]}\n" for pair in pairs), f"{name}.{language}")
    return folder / name


def with_memory(*memories, engine=machine, languages=LANGUAGES, **options):
    return mtrain_markup.load(engine, languages=languages, memories=memories, **options)


def looked_up(folder, pairs, source, languages=LANGUAGES, **options):
    with with_memory(corpus(folder, *pairs, languages=languages), languages=languages, **options) as translator:
        return translator.translate(source)


def kinds(result):
    return [problem.kind for problem in result.problems]
