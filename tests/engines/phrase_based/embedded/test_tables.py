import gzip

import pytest

from mtrain_markup.engines.phrase_based.base import CorpusFiles
from mtrain_markup.engines.phrase_based.embedded.search import Search
from mtrain_markup.engines.phrase_based.moses_formats.ini import read_ini
from mtrain_markup.engines.phrase_based.moses_formats.input import parse_input
from mtrain_markup.engines.phrase_based.moses_formats.output import format_translation
from mtrain_markup.errors import EngineError


def table_lines(path):
    return gzip.decompress(path.read_bytes()).decode().splitlines()


@pytest.mark.parametrize("name", ["phrase-table", "reordering-table"])
def test_tables_equal_those_of_moses(train, recorded, name):
    for line, expected in zip(table_lines(train() / f"{name}.gz"), recorded(name), strict=True):
        fields, expected_fields = line.split(" ||| "), expected.split(" ||| ")
        scores, expected_scores = (list(map(float, parts.pop(2).split())) for parts in (fields, expected_fields))
        assert fields == expected_fields
        assert scores == pytest.approx(expected_scores, rel=1e-5)


@pytest.mark.parametrize("name", ["lex.f2e", "lex.e2f"])
def test_word_tables_equal_those_of_moses(train, recorded, tmp_path, name):
    def entries(lines):
        return {(word, given): float(probability) for word, given, probability in map(str.split, lines)}

    train()
    assert entries((tmp_path / "scratch" / name).read_text("utf-8").splitlines()) == entries(recorded(name))


def test_the_trained_model_translates_as_the_recorded_one(train, recorded):
    decoder = Search(read_ini(train() / "moses.ini"))
    best = [decoder.best(parse_input(line)) for line in recorded("input.de")]
    assert [format_translation(one, segmentation=True, alignment=True) for one in best] == recorded("output.en")


def test_neither_threads_nor_sorting_on_disk_change_a_byte(train, tmp_path):
    in_memory, on_disk = train("a"), train("b", threads=3, memory_mb=0)
    contents = [{path.name: path.read_bytes() for path in model.iterdir()} for model in (in_memory, on_disk)]
    assert contents[0] == contents[1]
    assert len(contents[0]) == 7
    assert sorted(path.name for path in (tmp_path / "scratch").iterdir()) == ["lex.e2f", "lex.f2e"]


@pytest.fixture
def build(make_backend, tmp_path):
    def run(source, target, links):
        for name, text in (("source", source), ("target", target), ("links", links)):
            (tmp_path / name).write_text(text, "utf-8")
        corpus = CorpusFiles(tmp_path / "source", tmp_path / "target")
        make_backend().build_tables(corpus, tmp_path / "links", tmp_path / "model")
        return [line.split(" ||| ") for line in table_lines(tmp_path / "model" / "phrase-table.gz")]

    return run


def test_unlinked_words_join_either_neighbour(build):
    pairs = {(source, target) for source, target, *_ in build("a x b\n", "A B\n", "0-0 2-1\n")}
    assert pairs == {("a", "A"), ("a x", "A"), ("b", "B"), ("x b", "B"), ("a x b", "A B")}


def test_phrases_have_at_most_seven_words(build):
    words = " ".join("abcdefghi")
    rows = build(words, words, " ".join(f"{i}-{i}" for i in range(9)))
    assert len(rows) == 9 + 8 + 7 + 6 + 5 + 4 + 3


@pytest.mark.parametrize(
    ("target", "links", "message"),
    [
        ("A\nB\n", "0-0\n0-1\n", "line 2: '0-1' does not link"),
        ("A\nB\n", "0-0\n", "fewer lines"),
        ("A\nB\n", "0-0\n0-0\n0-0\n", "more lines"),
        ("A\n", "0-0\n", "differ in their number of lines"),
        ("A\n|||\n", "0-0\n0-0\n", "line 2: \\|\\|\\| is reserved"),
        ("A\nB\n", "\n\n", "no phrase pairs"),
    ],
)
def test_bad_input_is_named_and_leaves_no_table(build, tmp_path, target, links, message):
    with pytest.raises(EngineError, match=message):
        build("a\nb\n", target, links)
    assert not list((tmp_path / "model").iterdir())
