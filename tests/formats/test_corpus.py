import gzip
import random

import pytest

import mtrain_markup
from mtrain_markup import InputError
from mtrain_markup.formats.corpus import open_corpus
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.xml.reading import XmlReader
from mtrain_markup.text.languages import closeness
from tests.formats.documents import saved, seg, tmx, unit1, unit2, xliff1, xliff2
from tests.support import SAMPLE

GERMAN, ENGLISH = (SAMPLE.with_suffix(f".{side}").read_text(encoding="utf-8").splitlines() for side in ("de", "en"))


def texts(location, *languages):
    corpus = open_corpus(location, *languages or ("de", "en"))
    pairs = [(source.text, target.text) for source, target in corpus.pairs()]
    assert corpus.size == len(pairs)
    return pairs


def line_files(folder, sources, translations):
    for language, lines in (("de", sources), ("en", translations)):
        saved(folder, "\n".join(lines) + "\n", f"train.{language}")
    return folder / "train"


def test_native_code_is_no_text(tmp_path):
    codes = '<bpt i="1">{\\b </bpt><ept i="1">}</ept><ph>%s<sub>x</sub></ph><it pos="end">y</it><ut>z</ut>'
    path = saved(tmp_path, tmx({"de": f"<hi>Haus</hi>{codes}", "en": f"<![CDATA[a&b]]>{codes}"}))
    assert texts(path) == [("Haus", "a&amp;b")]


def test_text_that_a_tracked_change_deleted_is_no_text(tmp_path):
    target = '<target><mrk mtype="x-sdl-deleted">home</mrk><mrk mtype="x-sdl-added">house</mrk></target>'
    assert texts(saved(tmp_path, xliff1(unit1("Haus", target)))) == [("Haus", "house")]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [("EN_us", "en-US", 3), ("de", "de-DE", 2), ("pt-BR", "pt-PT", 1), ("zh-CN", "zh-Hant", 0), ("de", "den", 0)],
)
def test_language_codes(one, other, expected):
    assert closeness(one, other) == expected


def test_another_region_serves_only_where_the_right_one_is_absent(tmp_path):
    path = saved(tmp_path, tmx({"DE": "Farbe", "en-GB": "colour", "EN_us": "color"}, {"de": "Lift", "en-GB": "lift"}))
    assert texts(path, "de", "en-US") == [("Farbe", "color")]
    assert texts(path, "en-US", "en-GB") == [("color", "colour")]
    assert texts(path, "de-AT", "en-AU") == [("Farbe", "colour"), ("Lift", "lift")]


def test_xliff_gives_its_translated_segments_in_either_direction(tmp_path):
    segments = f"<seg-source>{seg(1, 'Hund')} {seg(2, 'Katze')}</seg-source><target>{seg(2, 'cat')}</target>"
    body = unit1("Hund Katze", segments) + unit1("Haus", '<target state="needs-translation">Haus</target>')
    path = saved(tmp_path, xliff1(body + unit1("Maus", "<alt-trans><target>rat</target></alt-trans>")))
    assert texts(path) == [("Katze", "cat")]
    assert texts(path, "en", "de") == [("cat", "Katze")]


def test_files_folders_and_prefixes_add_up_once_each(tmp_path, caplog):
    packed = saved(tmp_path, gzip.compress(tmx({"de": "a", "en": "A"}).encode("utf-16")), "my jobs/a.tmx.gz")
    saved(tmp_path, xliff2(unit2("b", "<target>B</target>")), "my jobs/b.XLF")
    saved(tmp_path, tmx({"de": "c", "fr": "C"}), "my jobs/c.tmx")
    saved(tmp_path, "notes", "my jobs/readme.txt")
    saved(tmp_path, "d\n", "train.DE_de")
    saved(tmp_path, gzip.compress(b"D\n\n"), "train.en.gz")
    assert texts([tmp_path / "my jobs", packed, tmp_path / "train"], "de", "en-US") == [
        ("a", "A"),
        ("b", "B"),
        ("d", "D"),
    ]
    assert "c.tmx has no pairs in de and en-US (segments: 1 in de, fr)" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tmx({"de": "a", "fr": "b"}), r"no pairs in de and en \(segments: 1 in de, fr\)"),
        (xliff1(unit1("Haus")), "1 without a translation"),
        ("<tmx>\n<body>\n<tu>&</tu>", "line 3, column 6: not well-formed"),
        (tmx({"de": "a", "en": "b"})[:-9], "ends too early"),
        ("<tmx>\n<!-- ä -->".encode("cp1252"), "line 2: not utf-8 text"),
        (gzip.compress(tmx({"de": "a", "en": "b"}).encode(), mtime=0)[:-12], "truncated gzip"),
        (b"PK\x03\x04....", "ZIP archive"),
        ("Haus\n", "is neither XLIFF nor TMX"),
    ],
)
def test_an_unusable_file_is_named_with_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"a\.tmx.*{message}"):
        open_corpus(saved(tmp_path, content, "a.tmx"), "de", "en")


def test_two_files_that_fit_a_code_equally_are_not_guessed_between(tmp_path):
    for code in ("de", "en-US", "en-GB"):
        saved(tmp_path, "a\n", f"train.{code}")
    with pytest.raises(InputError, match=r"Both .*en-GB and .*en-US are in 'en'"):
        open_corpus(tmp_path / "train", "de", "en")


def test_a_memory_is_streamed(tmp_path):
    path = saved(tmp_path, tmx(*({"de": f"Größe {number}", "en": "size"} for number in range(10_000))))
    reader = XmlReader(Input(path), keep=False)
    held = []
    for number, unit in enumerate(reader.units()):
        assert unit.children[0].children[0].content == f"Größe {number}"
        held.append(len(reader.data))
    assert max(held) < 70_000 < path.stat().st_size / 10
    assert not reader.root.children


def test_a_memory_trains_the_engine_that_its_lines_do(tmp_path, sample_engine):
    path = saved(tmp_path, tmx(*({"de-DE": de, "EN_us": en} for de, en in zip(GERMAN, ENGLISH, strict=True))))
    mtrain_markup.train(path, "de", "en", tmp_path / "engine", threads=1)
    table = "model/phrase-table.gz"
    assert (tmp_path / "engine" / table).read_bytes() == (sample_engine / table).read_bytes()


@pytest.mark.parametrize(
    ("sources", "translations", "warning"),
    [
        (GERMAN, ENGLISH, None),
        (GERMAN[:-1], ENGLISH[1:], "from about line 1 on, translations stand 1 line(s) earlier"),
        (GERMAN, [*ENGLISH[:300], "a", "b", *ENGLISH[300:-2]], "translations stand 2 line(s) later"),
        (GERMAN, random.Random(1).sample(ENGLISH, len(ENGLISH)), "unrelated"),
        (ENGLISH, GERMAN, "look swapped"),
    ],
)
def test_sides_that_do_not_match_draw_a_warning(tmp_path, caplog, sources, translations, warning):
    open_corpus(line_files(tmp_path, sources, translations), "de", "en")
    assert [warning in message for message in caplog.messages] == ([True] if warning else [])


def test_unequal_files_are_refused_with_the_place_where_they_part(tmp_path):
    with pytest.raises(InputError, match=r"has 600 lines, but .* has 599\..* near line (29|30)\d"):
        open_corpus(line_files(tmp_path, GERMAN, ENGLISH[:300] + ENGLISH[301:]), "de", "en")
