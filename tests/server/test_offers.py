"""Several engines on one command line, and outside ones among them."""

import sys
from pathlib import Path

import pytest

from mtrain_markup import InputError
from mtrain_markup.cli.commands.serve import parser
from mtrain_markup.cli.offers import offers
from tests.server.support import SOURCE, running


def chosen(*arguments):
    return [(offer.load.keywords, offer.model) for offer in offers(parser().parse_args(list(map(str, arguments))))]


def test_one_outside_engine_serves_several_pairs_each_with_its_model(sample_engine):
    found = chosen("command:cat", "--langs", "en", "de", "--langs", "de", "en-US", "--model", sample_engine)
    assert [(options["languages"], model) for options, model in found] == [
        (("en", "de"), None),
        (("de", "en-US"), sample_engine),
    ]


def test_memories_and_terms_go_to_the_engine_that_they_are_for():
    languages = "--langs", "en", "pt-BR", "--langs", "en", "pt-PT", "--langs", "en", "de"
    files = "--memory-for", "en", "pt", "a.tmx", "--memory-for", "en", "pt_BR", "b.tmx", "--terms-for", "en", "de", "c"
    found = chosen("command:cat", *languages, *files, "--no-memory")
    assert [(options["memories"], options["terms"], options["own_memory"]) for options, _ in found] == [
        ([Path("a.tmx"), Path("b.tmx")], None, False),
        ([Path("a.tmx")], None, False),
        ([], Path("c"), False),
    ]


def test_an_option_goes_to_the_kind_that_has_it():
    languages = "--langs", "en", "de", "--langs", "en", "fr"
    found = chosen("command:cat", "openai:http://127.0.0.1:1", *languages, "--engine-option", "model=small")
    assert [options["engine_options"].get("model") for options, _ in found] == [None, "small"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["command:cat"], "needs its languages"),
        (["ENGINE", "--langs", "de", "en"], "knows its languages"),
        (["command:cat", "--langs", "en", "de", "--model", "ENGINE"], "no engine needs that"),
        (["ENGINE", "command:cat", "--langs", "en", "de", "--terms", "t.csv"], "as in --terms-for de en t.csv"),
        (["ENGINE", "--memory-for", "en", "de", "m.tmx"], "the engines translate from de to en"),
        (["ENGINE", "--terms", "a.csv", "--terms-for", "de", "en", "b.csv"], "several files of terms"),
    ],
)
def test_mistakes(sample_engine, arguments, message):
    with pytest.raises(InputError, match=message):
        chosen(*(sample_engine if each == "ENGINE" else each for each in arguments))


@pytest.mark.posix
def test_in_front_of_an_engine_that_knows_no_tags(sample_engine, tmp_path):
    program = tmp_path / "engine.py"
    program.write_text("import sys\nfor line in sys.stdin: print(line.strip() and 'Please open the file.')")
    engine = f"command:{sys.executable} -S {program}", "--langs", "de", "en", "--model", sample_engine
    with running(tmp_path, "-m", "mtrain_markup", "serve", *engine, "--port", 0, "--threads", 1) as server:
        reply = server.translate([SOURCE, "Öffnen Sie die [X15X]Datei[X23X]."]).json()
    assert reply == {"translatedText": ["Please open the <b>file</b>.", "Please open the [X15X]file[X23X]."]}
