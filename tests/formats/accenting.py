"""Translating and checking pages with an engine that accents every word."""

import re
from functools import cache

import mtrain_markup
from benchmarks.pseudo_engine import accented
from tests.formats.developer import translation
from tests.formats.documents import saved

_MARKED = re.compile("«(.*?)»", re.DOTALL)


@cache
def accenting(target="de"):
    return mtrain_markup.load(lambda texts: list(map(accented, texts)), languages=("en", target))


def assert_translates(folder, name, marked, target="de"):
    """Exactly the words between « and » are translated."""
    source = _MARKED.sub(r"\1", marked)
    expected = _MARKED.sub(lambda match: accented(match[1]), marked)
    assert translation(folder, name, source, using=accenting(target)) == expected


def findings(folder, source, target, suffix=".md"):
    files = saved(folder, source, f"en{suffix}"), saved(folder, target, f"de{suffix}")
    return [(each.line, found.kind) for each in mtrain_markup.check_files(*files) for found in each.result.problems]
