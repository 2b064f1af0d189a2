"""`prepare` and `restore`, around a decoder and on recorded output."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import mtrain_markup
from mtrain_markup.compat.bare_system import Conventions
from mtrain_markup.compat.prepare_restore import SavedSettings, prepare, restore
from mtrain_markup.engines.parts import Parts
from mtrain_markup.engines.phrase_based import engine
from mtrain_markup.engines.phrase_based.engine_folder import EngineOptions
from mtrain_markup.engines.phrase_based.strategies import STRATEGIES
from mtrain_markup.errors import InputError
from mtrain_markup.external import programs
from mtrain_markup.markup.parsing import parse
from mtrain_markup.placement.finishing.finish import Handling
from tests.engines.phrase_based.moses.support import COMMAND, TINY, run, skip_without
from tests.support import CASES, ROOT, tag_bag

SOURCE, TARGET = "Ich habe <b>das Fenster</b> gesehen.", "I have seen <b>the window</b>."
RECORDED = (TINY / "output.en").read_text().splitlines()[3]


def pipe(folder, flags, decoder, ini, text):
    """The documented pipe, through the launchers."""
    wrappers = shlex.quote(str(ROOT / "wrappers"))
    script = f"""set -o pipefail
        {wrappers}/prepare {shlex.join(map(str, flags))} --save tags.jsonl |
        {shlex.join(map(str, [*decoder, "-f", ini]))} -xml-input exclusive -t -print-alignment-info |
        {wrappers}/restore tags.jsonl --report report.jsonl"""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "PYTHONPATH": str(ROOT)}
    done = subprocess.run(["bash", "-c", script], input=text.encode(), capture_output=True, cwd=folder, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


@pytest.mark.parametrize("decoder", ["decode", "moses"])
@pytest.mark.posix
def test_a_pipe_around_a_bare_system(tmp_path, decoder):
    if decoder == "moses":
        skip_without("moses")
    command = [programs.find("moses")] if decoder == "moses" else [*COMMAND, "decode"]
    (tmp_path / "moses.ini").write_text((TINY / "moses.ini").read_text().replace("path=", "path=tiny/"))
    (tmp_path / "tiny").symlink_to(TINY)
    text = f'{SOURCE}\n\n<br/>\nDas <a translate="no">Haus [1]</a> ist klein.'
    output = pipe(tmp_path, ["--langs", "de", "en", "--lowercase", "--xml-input"], command, "moses.ini", text)
    assert output == f'{TARGET}\n\n<br/>\nThe <a translate="no">Haus [1]</a> is small.\n'
    first = json.loads((tmp_path / "report.jsonl").read_text().splitlines()[0])
    assert [(tag["tag"], tag["offset"]) for tag in first["tags"]] == [("<b>", 12), ("</b>", 22)]


def test_a_pipe_around_an_engine_gives_what_translate_gives(tmp_path, sample_engine, monkeypatch):
    lines = [case["source"] for case in CASES if "\n" not in case["source"]]
    # A pipe has one line for each segment, so it can neither divide one nor search a second time.
    monkeypatch.setattr(engine, "decode", lambda decoder, source, prepared: decoder.translate(prepared.request))
    lines = [line for line in lines if Parts(parse(line), ("de", "en")).segments == [parse(line)]]
    assert len(lines) > 45
    flags, ini = ["--engine", sample_engine, "--xml-input"], sample_engine / "model" / "moses.ini"
    output = pipe(tmp_path, flags, [*COMMAND, "decode"], ini, "\n".join(lines) + "\n")
    with mtrain_markup.load(sample_engine) as translator:
        assert output.split("\n")[:-1] == [result.text for result in translator.translate_all(lines)]


@pytest.fixture
def halves(tmp_path):
    saved = tmp_path / "tags.jsonl"

    def first(lines, strategy="hybrid-reinsertion", xml_input=False, force_masks=False):
        chosen = STRATEGIES[strategy](Handling(), force_masks)
        preparer = Conventions(lowercase=True).preparer(EngineOptions("de", "en"), chosen, None)
        return list(prepare(lines, preparer, SavedSettings("en", strategy, force_masks, None), saved, xml_input))

    return first, lambda outputs: list(restore(outputs, saved, Handling())[1])


def test_recorded_output_gets_its_tags(halves):
    assert halves[0]([SOURCE]) == ["ich habe das fenster gesehen ."]
    assert halves[1]([RECORDED])[0].text == TARGET


def test_masks_are_written_forced_and_read_back(halves):
    assert 'habe <n translation="__xml__"> __xml__ </n> das' in halves[0]([SOURCE], "alignment-masking", True, True)[0]
    assert halves[0]([SOURCE], "identity-masking") == ["ich habe __xml_0__ das fenster __xml_1__ gesehen ."]
    assert halves[1](["i have seen __xml_0__ the window __xml_1__ . "])[0].text == TARGET


def test_plain_input_hides_text_to_copy_from_the_decoder(halves):
    source = 'Das <a translate="no">Haus <b>ist</b> alt</a> | www.example.org'
    assert halves[0]([source]) == ["das __copy__ __copy__ __url__"]
    output = "the |0-0| __copy__ |1-1| __copy__ |2-2| __url__ |3-3| ||| 0-0 1-1 2-2 3-3 "
    assert halves[1]([output])[0].text == source.replace("Das", "The")


@pytest.mark.parametrize(
    ("source", "strategy", "output", "expected"),
    [
        (
            "rot gross\\nhaus",
            "hybrid-reinsertion",
            "big |1-1| house |3-3| __placeholder__ |2-2| red |0-0| ||| 1-0 3-1 2-2 0-3",
            "big red\\nhouse",
        ),
        (
            "<li>rot gross</li><li>haus</li>",
            "hybrid-reinsertion",
            "big |1-1| house |2-2| red |0-0| ||| 1-0 2-1 0-2",
            "<li>big red</li><li>house</li>",
        ),
        (
            "rot<hr/>haus",
            "identity-masking",
            "house |2-2| red |0-0| __xml_0__ |1-1| ||| 2-0 0-1 1-2",
            "red<hr/>house",
        ),
    ],
)
def test_a_phrase_that_crossed_a_boundary_goes_back(halves, source, strategy, output, expected):
    halves[0]([source], strategy)
    assert halves[1]([output])[0].text == expected


def test_an_icu_message_fails_instead_of_passing_for_translated(halves):
    source = "Das Haus hat {n, plural, one {ein Fenster} other {# Fenster}}."
    assert halves[0]([source]) == [""]
    (result,) = halves[1]([""])
    assert result.text == source
    assert "ICU message" in result.error


def test_a_segment_without_a_translation_is_kept(halves):
    too_deep = "<b>" * 300 + "x" + "</b>" * 300
    assert halves[0]([too_deep, SOURCE])[0] == ""
    results = halves[1](["||| ", ""])
    assert [tag_bag(result.text) for result in results] == [tag_bag(too_deep), tag_bag(SOURCE)]
    assert "nest deeper" in results[0].error and "no translation" in results[1].error


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        ([], "ends after 0 lines"),
        ([RECORDED] * 2, "more than the 1 lines"),
        (["i have seen the window . ||| 0-0"], "line 1: .*segmentation.* -t"),
        ([RECORDED.partition("|||")[0]], "line 1: .*word alignment.*-print-alignment-info"),
        (["house |0-0| ||| 0-0"], "line 1: it is no translation of the 6 words"),
        (["house |0-5| ||| 0-x"], "line 1: expected a link"),
    ],
)
def test_output_that_does_not_fit_is_refused(halves, outputs, message):
    halves[0]([SOURCE])
    with pytest.raises(InputError, match=message):
        halves[1](outputs)


@pytest.mark.parametrize("content", ["", "Hallo\n", "[1]\n", '{"format": "other"}\n'])
def test_another_file_is_refused(halves, tmp_path, content):
    (tmp_path / "tags.jsonl").write_text(content)
    with pytest.raises(InputError, match=r"tags\.jsonl, line 1: not what"):
        halves[1]([RECORDED])


def test_prepare_asks_for_the_languages(tmp_path):
    done = run("prepare", "--save", tmp_path / "tags.jsonl")
    assert done.returncode == 2 and "--langs de en" in done.stderr
