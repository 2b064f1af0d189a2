"""The cache of what is asked once for each word."""

from mtrain_markup.markup.memo import WordCache


def test_a_word_cache_asks_once_and_stays_small():
    asked = []
    cache = WordCache(lambda word: asked.append(word) or word.upper(), 2)
    assert [cache[word] for word in "abac"] == list("ABAC")
    assert (asked, len(cache) <= 2) == (list("abc"), True)
