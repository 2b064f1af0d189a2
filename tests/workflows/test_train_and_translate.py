import json

import pytest

import mtrain_markup
from tests.faults.commands import contents, run, start
from tests.support import CASES, GUARANTEEING, SAMPLE, is_well_formed, tag_bag

SOURCE, EXPECTED = "Öffnen Sie die <b>Datei</b>.", "Open the <b>file</b>."


@pytest.mark.parametrize("strategy", GUARANTEEING)
def test_every_strategy_trains_and_keeps_the_promise(tmp_path, strategy):
    mtrain_markup.train(SAMPLE, "de", "en", tmp_path / "engine", strategy=strategy, threads=1, keep_memory=False)
    with mtrain_markup.load(tmp_path / "engine") as translator:
        if strategy != "segmentation-reinsertion":  # which tags whole phrases
            assert translator.translate(SOURCE).text == EXPECTED
        for case in CASES:
            text = translator.translate(case["source"]).text
            assert tag_bag(text) == tag_bag(case["source"])
            assert is_well_formed(text) or not is_well_formed(case["source"])


@pytest.mark.parametrize("casing", ["truecasing", "recasing", "selfcasing"])
def test_every_casing_gives_cased_output(tmp_path, casing):
    mtrain_markup.train(SAMPLE, "de", "en", tmp_path / "engine", strategy="hybrid-reinsertion", casing=casing)
    with mtrain_markup.load(tmp_path / "engine", own_memory=False) as translator:
        assert translator.translate(SOURCE).text == EXPECTED


@pytest.mark.parametrize(("flags", "expected"), [((), "window folder"), (("--no-split-compounds",), "fensterordner")])
def test_an_unseen_compound_is_translated_by_its_parts(tmp_path, flags, expected):
    assert run("train", SAMPLE, "de", "en", "--strategy", "strip", "-o", tmp_path / "engine", *flags) == 0
    with mtrain_markup.load(tmp_path / "engine") as translator:
        assert translator.translate("Fensterordner").text.lower() == expected


def test_the_same_seed_gives_the_same_engine_on_any_number_of_threads(tmp_path):
    for threads in (1, 2):
        assert run("train", SAMPLE, "de", "en", "--tune", 30, "-o", tmp_path / str(threads), "--threads", threads) == 0
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


def test_dropped_pairs_are_counted_by_reason(tmp_path):
    pairs = [("Haus", "house"), ("", "empty"), ("<x/>", "tag"), ("sehr " * 81, "very " * 81), ("ja", "yes " * 10)]
    for side, language in enumerate(("de", "en")):
        (tmp_path / f"tiny.{language}").write_text("".join(f"{pair[side]}\n" for pair in pairs))
    summary = mtrain_markup.train(tmp_path / "tiny", "de", "en", tmp_path / "engine")
    assert (summary.pairs, dict(summary.dropped)) == (
        1,
        {"an empty side": 2, "more than 80 tokens": 1, "one side over 9 times as long as the other": 1},
    )
    with mtrain_markup.load(tmp_path / "engine", own_memory=False) as translator:
        assert translator.translate("<b>Haus</b>").text.lower() == "<b>house</b>"


@pytest.mark.parametrize("threads", [1, 2])
def test_each_line_is_answered_before_the_next_is_written(sample_engine, threads):
    with start("translate", sample_engine, "--threads", threads) as process:
        for line, answer in ((SOURCE, EXPECTED), ("", ""), ("<x/>", "<x/>"), (SOURCE, EXPECTED)):
            process.stdin.write(f"{line}\n".encode())
            process.stdin.flush()
            assert process.stdout.readline().decode() == f"{answer}\n"
        process.stdin.close()
        assert process.wait() == 0


def test_threads_change_neither_output_nor_order(tmp_path, sample_engine):
    for threads in (1, 3):
        output = tmp_path / str(threads)
        assert start("translate", sample_engine, "-i", f"{SAMPLE}.de", "-o", output, "--threads", threads).wait() == 0
    assert (tmp_path / "1").read_bytes() == (tmp_path / "3").read_bytes()


def test_the_report_has_an_object_for_each_line(tmp_path, sample_engine):
    (tmp_path / "in").write_text(f"{SOURCE}\n\n", "utf-8")
    assert (
        run("translate", sample_engine, "-i", tmp_path / "in", "-o", tmp_path / "out", "--report", tmp_path / "r") == 0
    )
    first, second = (json.loads(line)["tags"] for line in (tmp_path / "r").read_text().splitlines())
    assert [(tag["tag"], tag["offset"], tag["status"]) for tag in first] == [
        ("<b>", 9, "placed"),
        ("</b>", 13, "placed"),
    ]
    assert all(0.5 < tag["confidence"] <= 1 for tag in first) and second == []


def test_mistakes_get_one_message_before_any_work(tmp_path, sample_engine, capsys):
    (tmp_path / "odd.de").write_text("eins\nzwei\n")
    (tmp_path / "odd.en").write_text("one\n")
    for arguments, message in [
        (("train", tmp_path / "none", "de", "en", "-o", tmp_path / "e"), "There is no file"),
        (("train", tmp_path / "odd", "de", "en", "-o", tmp_path / "e"), "has 2 lines"),
        (("train", SAMPLE, "de", "en", "--tune", tmp_path / "odd", "-o", tmp_path / "e"), "has 2 lines"),
        (("translate", sample_engine, "--strategy", "identity-masking"), "cannot translate with identity-masking"),
        (("translate", tmp_path), "not an engine"),
    ]:
        assert run(*arguments) == 2
        error = capsys.readouterr().err
        assert message in error and error.count("\n") == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["odd.de", "odd.en"]


def test_learned_reinsertion_needs_an_engine_trained_for_it(tmp_path):
    mtrain_markup.train(SAMPLE, "de", "en", tmp_path / "engine", strategy="hybrid-reinsertion")
    with pytest.raises(mtrain_markup.InputError, match="--strategy learned-reinsertion"):
        mtrain_markup.load(tmp_path / "engine", strategy="learned-reinsertion")
    with pytest.raises(mtrain_markup.InputError, match="no placement model"):
        mtrain_markup.Tagger(tmp_path / "engine")


def test_one_string_is_not_taken_for_several_segments(sample_engine):
    with mtrain_markup.load(sample_engine) as translator, pytest.raises(mtrain_markup.InputError, match="in a list"):
        translator.translate_all("Datei")
    with pytest.raises(mtrain_markup.InputError, match="in a list"):
        mtrain_markup.Tagger(sample_engine).transfer_all("Datei", "files")
