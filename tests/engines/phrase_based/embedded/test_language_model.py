import itertools
import math
import random

import pytest

from mtrain_markup import _native
from mtrain_markup.engines.phrase_based.embedded.cache import open_cache
from mtrain_markup.errors import EngineError, InputError


def read_arpa(path):
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines() if "\t" in line)
    return {(ngram, i): float(value) for first, ngram, *rest in rows for i, value in enumerate([first, *rest])}


def random_sentences(seed, count):
    generator = random.Random(seed)
    return [[f"w{int(generator.paretovariate(0.8))}" for _ in range(generator.randrange(12))] for _ in range(count)]


@pytest.fixture
def kenlm():
    return pytest.importorskip("kenlm", reason="kenlm, the oracle, does not build everywhere")


@pytest.fixture
def estimate(make_backend, tmp_path):
    def run(sentences, order):
        (tmp_path / "text").write_text("".join(" ".join(words) + "\n" for words in sentences), "utf-8")
        make_backend().build_language_model(tmp_path / "text", tmp_path / "lm.arpa", order)
        return tmp_path / "lm.arpa"

    return run


def test_equals_lmplz(estimate, recorded, tiny):
    arpa = estimate(map(str.split, recorded("corpus.en")), 3)
    assert read_arpa(arpa) == pytest.approx(read_arpa(tiny / "lm.arpa"), abs=2e-6)


@pytest.mark.parametrize("order", range(2, 7))
@pytest.mark.parametrize("sentences", [[["w1"]], random_sentences(1, 5), random_sentences(2, 500)], ids=len)
def test_probabilities_add_up_to_one(kenlm, estimate, sentences, order):
    model = kenlm.Model(str(estimate(sentences, order)))
    vocabulary = {word for words in sentences for word in words} | {"</s>", "never-seen"}
    state = kenlm.State()
    model.BeginSentenceWrite(state)
    for word in max(sentences, key=len):
        total = sum(10 ** model.BaseScore(state, other, kenlm.State()) for other in vocabulary)
        assert total == pytest.approx(1, abs=1e-4)
        before, state = state, kenlm.State()
        model.BaseScore(before, word, state)


@pytest.mark.parametrize("order", range(2, 7))
def test_the_mapped_table_scores_as_kenlm(kenlm, estimate, order):
    seen = random_sentences(3, 500)
    arpa = estimate(seen, order)
    ours, theirs = open_cache(_native.LanguageModel, arpa), kenlm.Model(str(arpa))
    for words in seen[:100] + random_sentences(4, 200):
        assert ours.score(words) == pytest.approx(theirs.score(" ".join(words)) * math.log(10), rel=1e-5)


@pytest.mark.parametrize("order", [2, 3, 6])
def test_the_chosen_spellings_beat_every_other_choice(estimate, order):
    model = open_cache(_native.LanguageModel, estimate(random_sentences(5, 500), order))
    generator = random.Random(order)
    for length in [*range(6)] * 10:
        words = [[f"w{number}" for number in generator.sample(range(9), 3)] for _ in range(length)]
        chosen = [spellings[index] for spellings, index in zip(words, model.choose_spellings(words), strict=True)]
        assert model.score(chosen) == pytest.approx(max(map(model.score, itertools.product(*words))))


PRUNED = """
\\data\\
ngram 1=5
ngram 2=2
ngram 3=1

\\1-grams:
-99\t<s>\t-0.3
-0.9\t</s>
-0.7\ta
-0.8\tb\t-0.2
-0.6\tc

\\2-grams:
-0.4\t<s> a\t-0.1
-0.3\ta b

\\3-grams:
-0.05\ta b c

\\end\\
"""


def test_a_pruned_model_without_unk_or_some_back_offs(tmp_path):
    (tmp_path / "lm.arpa").write_text(PRUNED)
    model = open_cache(_native.LanguageModel, tmp_path / "lm.arpa")
    assert model.score(["a", "b", "c"]) / math.log(10) == pytest.approx(-0.4 - 0.1 - 0.3 - 0.05 - 0.9)
    assert model.score(["x"]) / math.log(10) == pytest.approx(-0.3 - 100 - 0.9)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("mmap lm http://kheafield.com/code format version 5\n", "KenLM binary"),
        (PRUNED.replace("\\end\\", ""), "ends early"),
        (PRUNED.replace("2=2", "2=3"), "not as long as announced"),
        (PRUNED.replace("-0.7", "nan"), "line 10: expected a number"),
        (PRUNED.replace("a b c", "a b d"), "'d' is not among the unigrams"),
        (PRUNED.replace("a b c", "b b c"), "context is missing"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_arpa_file_is_explained(tmp_path, text, message):
    (tmp_path / "lm.arpa").write_text(text)
    with pytest.raises(EngineError, match=message):
        open_cache(_native.LanguageModel, tmp_path / "lm.arpa")


def test_unusable_text_and_orders_are_refused(estimate):
    with pytest.raises(InputError, match="from 2 to 6"):
        estimate([["a"]], 7)
    with pytest.raises(EngineError, match="is empty"):
        estimate([], 3)
    with pytest.raises(EngineError, match="line 2: <s> is reserved"):
        estimate([["a"], ["<s>"]], 3)
