"""The SQLite file: what wins in it, and what it survives."""

import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

import mtrain_markup
from mtrain_markup import EngineError, InputError
from mtrain_markup.markup.segment import Segment
from mtrain_markup.memory import word_index
from mtrain_markup.memory.store import Store, uri_of
from mtrain_markup.memory.stored_pair import new_pair
from tests.faults.commands import file_size_limit, run, start
from tests.formats.documents import saved, tmx
from tests.memory.support import LANGUAGES, corpus, with_memory


def spelled(number):
    return "".join(chr(ord("a") + int(digit)) for digit in f"{number:04}")


def numbered(count, target):
    return [(f"Open {spelled(number)}", f"{target} {spelled(number)}") for number in range(count)]


def translations(memory, pairs):
    with with_memory(memory) as translator:
        return [result.text for result in translator.translate_all(source for source, _ in pairs)]


@pytest.fixture
def memory(tmp_path):
    path = tmp_path / "client 100% ü.sqlite"
    mtrain_markup.remember(path, corpus(tmp_path, ("Open", "Alt"), name="first"), languages=LANGUAGES)
    return path


def test_the_newest_translation_wins(tmp_path, memory):
    summary = mtrain_markup.remember(memory, corpus(tmp_path, ("Open", "Neu"), ("Go", "A"), ("Go", "B"), ("Empty", "")))
    assert summary == mtrain_markup.MemorySummary(new=1, changed=2, known=0, unreviewed=0, unusable=1)
    assert translations(memory, [("Open", ""), ("Go", "")]) == ["Neu", "B"]


def test_a_correction_with_other_codes_wins_too(tmp_path, memory):
    mtrain_markup.remember(memory, corpus(tmp_path, ("<b>Go</b> on", "<b>Alt</b> fort")))
    mtrain_markup.remember(memory, corpus(tmp_path, ('<g id="1">Go</g> on', '<g id="1">Neu</g> fort')))
    assert translations(memory, [("<b>Go</b> on", "")]) == ["<b>Neu</b> fort"]


def test_in_tmx_the_dates_decide(tmp_path):
    text = tmx({"en": "Open", "de": "Neu"}, {"en": "Open", "de": "Alt"}, source="en")
    for date in ("20240101T000000Z", "20200101T000000Z"):
        text = text.replace("<tu>", f'<tu changedate="{date}">', 1)
    assert translations(saved(tmp_path, text, "memory.tmx"), [("Open", "")]) == ["Neu"]


def test_of_several_memories_the_last_wins(tmp_path, memory):
    other = corpus(tmp_path, ("Open", "Neu"))
    with with_memory(memory, other) as first, with_memory(other, memory) as second:
        assert (first.translate("Open").text, second.translate("Open").text) == ("Neu", "Alt")


@pytest.mark.posix
def test_a_killed_remember_leaves_whole_batches_and_can_be_run_again(tmp_path, memory):
    pairs = numbered(300, "Neu")
    die_in_second_batch = (
        "from mtrain_markup.memory import store, word_index\n"
        "store._BATCH, add = 100, word_index.add\n"
        "def dying(connection, pairs):\n"
        "    connection.execute('PRAGMA cache_size = 1')\n"  # so that half of the batch is in the file
        "    add(connection, pairs)\n"
        "    if pairs[0][0] > 100: os.kill(os.getpid(), signal.SIGKILL)\n"
        "word_index.add = dying"
    )
    with with_memory(memory) as translator:
        with start("remember", memory, corpus(tmp_path, *pairs), before=die_in_second_batch) as process:
            assert process.wait() == -9
        assert memory.with_name(f"{memory.name}-journal").exists()
        origins = [result.origin for result in translator.translate_all(["Open", *dict(pairs)])]
    assert origins == ["memory"] * 101 + ["engine"] * 200
    summary = mtrain_markup.remember(memory, tmp_path / "corpus")
    assert (summary.new, summary.known) == (200, 100)


@pytest.mark.posix
def test_a_full_disk_is_named_and_harms_nothing(tmp_path, memory):
    limit = file_size_limit(memory.stat().st_size + 4096)
    with start("remember", memory, corpus(tmp_path, *numbered(1000, "Neu")), before=limit) as process:
        assert f"Cannot use {memory}" in process.stderr.read().decode()
        assert process.wait() == 1
    assert translations(memory, [("Open", "")]) == ["Alt"]


def test_threads_translate_while_other_processes_remember(tmp_path, memory):
    old, new = numbered(200, "Alt"), numbered(200, "Neu")
    mtrain_markup.remember(memory, corpus(tmp_path, *old))
    halves = [corpus(tmp_path, *new[half::2], name=f"half{half}") for half in (0, 1)]
    with with_memory(memory) as translator, ThreadPoolExecutor(4) as pool:

        def words():
            return {result.text.split()[0] for result in pool.map(translator.translate, dict(old))}

        with start("remember", memory, halves[0]) as one, start("remember", memory, halves[1]) as other:
            while one.poll() is None or other.poll() is None:
                assert words() <= {"Alt", "Neu"}
                time.sleep(0.1)
        assert (one.returncode, other.returncode, words()) == (0, 0, {"Neu"})


def test_the_index_finds_what_a_full_scan_finds(monkeypatch):
    monkeypatch.setattr(word_index, "_PAIRS_IN_BLOCK", 64)
    chance = random.Random(1)
    texts = [chance.choices("abcdef", k=chance.randint(3, 9)) for _ in range(700)]
    found = 0
    with closing(Store(None, LANGUAGES)) as store:
        for part in (texts[:250], texts[250:500]):
            store.add(new_pair(Segment(" ".join(words)), Segment("x")) for words in part)
        for words in texts[500:]:
            best = max(word_index.similarity(words, other) for other in texts[:500])
            assert [score for score, _ in store.near(words, 0.75, 1)] == [best] * (best >= 0.75)
            found += best >= 0.75
    assert found > 50


def test_a_memory_of_other_languages_is_refused(memory):
    with pytest.raises(InputError, match="holds translations from en to de, not from en to fr"):
        with_memory(memory, languages=("en", "fr"))


@pytest.mark.parametrize(
    ("statement", "error", "message"),
    [
        ("CREATE VIEW more AS SELECT 1", InputError, "not a memory as mtrain-markup writes it"),
        ("PRAGMA user_version = 99", EngineError, "newer mtrain-markup"),
    ],
)
def test_another_programs_database_is_refused_and_left_alone(tmp_path, memory, statement, error, message):
    with closing(sqlite3.connect(memory)) as connection:
        connection.execute(statement)
    before = memory.read_bytes()
    with pytest.raises(error, match=message):
        mtrain_markup.remember(memory, tmp_path / "first")
    assert memory.read_bytes() == before


@pytest.mark.parametrize("size", [50, 5000])
def test_a_damaged_memory_is_named(memory, size):
    memory.write_bytes(memory.read_bytes()[:size])
    with pytest.raises(EngineError, match=r"\.sqlite is damaged"):
        translations(memory, [("Open", "")])


@pytest.mark.parametrize(
    ("name", "message"),
    [("new.sqlite", "Name its languages"), ("nothing", "not an engine folder"), ("a/b.sqlite", "Name its languages")],
)
def test_a_mistaken_remember_names_the_remedy(tmp_path, capsys, name, message):
    assert run("remember", tmp_path / name, corpus(tmp_path, ("Open", "Auf"))) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\share\a b.sqlite"), "file:////server/share/a%20b.sqlite"),
        (PureWindowsPath(r"\\?\UNC\server\share\a.sqlite"), "file:////server/share/a.sqlite"),
        (PureWindowsPath(r"\\?\C:\a.sqlite"), "file:///C:/a.sqlite"),
        (PureWindowsPath(r"C:\100%\#ü.sqlite"), "file:///C:/100%25/%23%C3%BC.sqlite"),
        (PurePosixPath("/a?b.sqlite"), "file:///a%3Fb.sqlite"),
    ],
)
def test_the_uri_of_a_memory_has_no_host(path, uri):
    assert uri_of(path) == uri


@pytest.mark.posix
def test_sqlite_opens_the_uri_of_a_share(memory):
    share = PureWindowsPath(f"/{memory}")  # POSIX reads //tmp/a as /tmp/a
    with closing(sqlite3.connect(f"{uri_of(share)}?mode=ro", uri=True)) as connection:
        assert connection.execute("SELECT target FROM pairs").fetchall() == [("Alt",)]


@pytest.mark.parametrize(("wanted", "own", "other"), [("zh", "zh-CN", "zh-TW"), ("sr-Latn", "sr-ME", "sr")])
def test_a_memory_in_another_script_is_not_taken(tmp_path, wanted, own, other):
    wrong = {"en": "Open", other: "other"}
    both = saved(tmp_path, tmx(wrong, {"en": "Go", other: "other", own: "own"}, source="en"), "both.tmx")
    with with_memory(both, languages=("en", wanted)) as translator:
        assert [each.text for each in translator.translate_all(["Open", "Go"])] == ["MT Open", "own"]
    with pytest.raises(InputError, match=f"no pairs in en and {wanted} .*in en, {other}"):
        with_memory(saved(tmp_path, tmx(wrong, source="en"), "wrong.tmx"), languages=("en", wanted))
