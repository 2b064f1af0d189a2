"""Training over stand-ins that replay recorded output, and that fail as the real programs do."""

import gzip
import signal
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from mtrain_markup.engines.phrase_based.base import CorpusFiles, Forced, Request
from mtrain_markup.engines.phrase_based.embedded.decoder import EmbeddedDecoder
from mtrain_markup.engines.phrase_based.moses.backend import MosesBackend
from mtrain_markup.engines.phrase_based.moses.decoder import MosesDecoder
from mtrain_markup.engines.phrase_based.moses_formats.ini import read_ini
from mtrain_markup.errors import EngineError
from mtrain_markup.external import programs
from tests.engines.phrase_based.moses.support import COMMAND, TINY, StandIns, has_ended, run
from tests.support import ROOT, SAMPLE

CORPUS = CorpusFiles(TINY / "corpus.de", TINY / "corpus.en")
ALIGNMENT = TINY / "aligned.grow-diag-final-and"
REQUEST = Request(("das", "haus"), (Forced(1, 2, ("villa",)),), ((0, 2),))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my engine; it's $HOME" / "scratch").mkdir(parents=True)
    return tmp_path / "my engine; it's $HOME"


def backend(folder, **options):
    return MosesBackend(folder / "scratch", folder / "logs", **options)


def train(folder, **options):
    builder, model = backend(folder, **options), folder / "model"
    builder.align(CORPUS, folder / "links")
    builder.build_tables(CORPUS, folder / "links", model)
    builder.build_language_model(CORPUS.target, model / "lm.arpa", 3)
    builder.assemble(model, 3)
    builder.tune(model, [REQUEST], [["the", "villa"]])
    return model


def kinds(ini):
    return [feature.kind for feature in read_ini(ini).features]


def test_every_step_is_logged_and_the_model_can_move(stand_ins, folder):
    model = train(folder, threads=2).rename(folder / "moved")
    assert {log.stem for log in (folder / "logs").iterdir()} == {
        *("fast_align-forward", "fast_align-reverse", "atools", "lmplz-lm", "train-model", "build_binary"),
        *("processPhraseTableMin", "processLexicalTableMin", "mert-moses"),
    }
    assert gzip.decompress((model / "phrase-table.gz").read_bytes()) == (TINY / "phrase-table").read_bytes()
    assert read_ini(model / "moses.ini").weights["LM0"] == (0.125,)
    assert "/" not in (model / "moses.ini").read_text()
    assert "PhraseDictionaryCompact" in kinds(model / "moses.ini")
    with closing(EmbeddedDecoder(model / "moses.ini")) as engine:
        assert engine.translate(Request(("das", "haus"))).words == ("the", "house")


def test_tuning_forces_words_but_sets_no_zones(stand_ins, folder):
    train(folder)
    assert (stand_ins.home / "source").read_text() == 'das <n translation="villa"> haus </n>\n'


def test_without_cmph_text_tables_are_kept_and_used(stand_ins, folder, caplog):
    stand_ins.remove(*programs.COMPACTING)
    model = train(folder, compact_only=True)
    assert "PhraseDictionaryMemory" in kinds(model / "moses.ini")
    assert (model / "phrase-table.gz").exists()
    assert "without cmph" in caplog.text
    assert (folder / "logs" / "filter-model-given-input.log").exists()


def test_a_moses_without_cmph_reads_the_text_beside_compact_tables(stand_ins, folder):
    model = train(folder)
    stand_ins.remove(*programs.COMPACTING)
    MosesDecoder(model / "moses.ini").close()
    assert "PhraseDictionaryMemory" in kinds(stand_ins.home / "seen.ini")


def test_compact_only_leaves_no_text_tables(stand_ins, folder):
    names = {path.name for path in train(folder, compact_only=True).iterdir()}
    assert names == {"moses.ini", "lm.arpa", "lm.binary", "phrase-table.minphr", "reordering-table.minlexr"}


def test_blank_lines_do_not_reach_lmplz(stand_ins, folder):
    (folder / "text").write_text("a b\n\n \nc")
    backend(folder).build_language_model(folder / "text", folder / "lm.arpa", 3)
    assert (stand_ins.home / "lmplz.input").read_text() == "a b\nc\n"


TABLE = '$(pick -root-dir "$@")/model/phrase-table.gz'


@pytest.mark.parametrize(
    ("program", "script", "message"),
    [
        ("fast_align", "sed 's/.*//' $tiny/forward.align", r"Word alignment \(forward\) .* no link at all"),
        ("fast_align", "head -n 7 $tiny/forward.align", "ends after 7 lines"),
        ("fast_align", "sed '3s/.*/0-99/' $tiny/forward.align", "beyond the sentence in line 3"),
        ("fast_align", "echo 'std::bad_alloc' >&2; kill -9 $$", "signal 9.*lack of memory.*bad_alloc"),
        ("atools", "", "Symmetrizing .* ends after 0 lines"),
        ("atools", "echo 'Mismatched lengths' >&2; exit 1", "atools exited with status 1.*Mismatched lengths"),
        ("lmplz", "head -n 50 $tiny/lm.arpa", "language model lm.arpa failed: lmplz wrote an incomplete"),
        ("build_binary", ": > $2; echo 'ERROR: End of file' >&2; exit 1", "Converting .*End of file"),
        ("train-model.perl", "", "Phrase extraction failed: phrase-table.gz was not written"),
        ("train-model.perl", "echo 'gzip: extract.0.gz: unexpected end of file'", "a part of train-model.perl failed"),
        ("processPhraseTableMin", "", "Compacting phrase-table.gz .* wrote no phrase-table.minphr"),
        ("mert-moses.pl", "", "Tuning failed: .* no usable weights"),
        ("mert-moses.pl", "echo 'The decoder died.'; exit 2", "Tuning failed.*status 2.*The decoder died"),
    ],
)
def test_a_failed_step_is_named_with_its_cause_and_log(stand_ins, folder, program, script, message):
    stand_ins.write(program, script.replace("$tiny", '"$tiny"'))
    with pytest.raises(EngineError, match=message) as failure:
        train(folder)
    assert Path(str(failure.value).partition("The whole log is ")[2]).is_file()
    assert all(path.stat().st_size for path in folder.glob("model/*"))


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (f"gzip < /dev/null > {TABLE}", "phrase-table.gz is empty"),
        (f'gzip < "$tiny/phrase-table" | head -c 900 > {TABLE}', "phrase-table.gz is truncated"),
        (f'head -n 9 "$tiny/phrase-table" | gzip > {TABLE}', "9 entries, but the reordering table 523"),
        ("echo 'sort: write failed: No space left on device' >&2", "No space left"),
        ("echo 'WARNING: sentence 4 has alignment point (9, 1) out of bounds' >&2", "sentence 4"),
    ],
)
def test_train_model_is_not_believed_when_it_exits_with_0(stand_ins, folder, script, message):
    stand_ins.spoil("train-model.perl", script)
    with pytest.raises(EngineError, match=message):
        train(folder)


def test_a_crash_after_complete_tables_is_harmless(stand_ins, folder):
    stand_ins.spoil("train-model.perl", "echo 'corrupted double-linked list'; echo Aborted")
    assert (train(folder) / "phrase-table.gz").exists()


def test_a_rerun_finds_no_stale_files(stand_ins, folder):
    stand_ins.spoil("train-model.perl", "test -e $model/lex.f2e && exit 3; touch $model/lex.f2e; exit 4")
    for _ in range(2):
        with pytest.raises(EngineError, match="status 4"):
            train(folder)


@pytest.mark.parametrize(
    ("source", "links", "message"),
    [
        ("a < b\nc\n", "0-0\n0-0\n", "line 1.* bare <"),
        ("a\nc\n", "0-0\n", "ends after 1"),
        ("a\nc\n", "0-0\n1-0\n", "line 2"),
    ],
)
def test_input_that_would_lose_pairs_is_refused(stand_ins, folder, source, links, message):
    for name, text in {"source": source, "target": "x\ny\n", "links": links}.items():
        (folder / name).write_text(text)
    with pytest.raises(EngineError, match=message):
        backend(folder).build_tables(CorpusFiles(folder / "source", folder / "target"), folder / "links", folder)


def test_missing_programs_are_named_before_any_work(stand_ins, tmp_path):
    stand_ins.remove("atools", "consolidate")
    done = run("train", SAMPLE, "de", "en", "-o", tmp_path / "engine", "--backend", "moses")
    assert done.returncode and len(done.stderr.splitlines()) == 1
    assert all(word in done.stderr for word in ("atools, consolidate", "FASTALIGN_HOME", "MOSES_HOME", "embedded"))


def test_a_moses_in_a_path_with_spaces_is_refused(stand_ins, folder, monkeypatch):
    monkeypatch.setenv("MOSES_HOME", str(StandIns(folder / "moses").home))
    with pytest.raises(EngineError, match="cannot run from a path with spaces"):
        backend(folder)


def test_a_killed_training_leaves_no_grandchild(stand_ins, tmp_path):
    stand_ins.write("fast_align", 'sleep 600 & echo $! > "$here/new"; mv "$here/new" "$here/pids"; wait')
    command = [
        *COMMAND,
        "train",
        TINY / "corpus",
        "de",
        "en",
        "-o",
        tmp_path / "e",
        "--backend",
        "moses",
        "--threads=1",
    ]
    with subprocess.Popen(command, cwd=ROOT) as parent:
        while not (stand_ins.home / "pids").exists() and parent.poll() is None:
            time.sleep(0.05)
        parent.send_signal(signal.SIGKILL)
    assert has_ended(stand_ins.decoders()[0])
