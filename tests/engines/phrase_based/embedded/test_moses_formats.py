from pathlib import Path

import pytest

from mtrain_markup.alignment.links import Phrase
from mtrain_markup.engines.phrase_based.base import DecoderOutput, Forced, Request
from mtrain_markup.engines.phrase_based.embedded.configuration import LANGUAGE, PHRASES, Configuration
from mtrain_markup.engines.phrase_based.moses_formats.ini import parse_ini, read_ini, untuned_ini
from mtrain_markup.engines.phrase_based.moses_formats.input import (
    MosesInput,
    OfferedTranslation,
    format_request,
    from_request,
    parse_input,
)
from mtrain_markup.engines.phrase_based.moses_formats.output import format_translation, parse_translation
from mtrain_markup.errors import EngineError, InputError


def test_an_ini_survives_writing(tiny):
    ini = read_ini(tiny / "moses.ini")
    assert [feature.name for feature in ini.features][2:4] == ["PhrasePenalty0", "TranslationModel0"]
    assert ini.settings["distortion-limit"] == ("6",)
    assert parse_ini(ini.render(), ini.path) == ini


def test_the_untuned_weights_are_those_of_moses(tiny):
    assert untuned_ini(Path(), 3).weights == read_ini(tiny / "moses.ini").weights


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[input-factors]", "stray", "line 1: expected a section"),
        ("[feature]", "[ttable-file]", r"no \[feature\] section"),
        ("LM0= 0.5", "LM0= nan", "found 'nan'"),
        ("LM0= 0.5", "LM0= 0.5 0.5", "LM0 has 2 weights instead of 1"),
        ("Distortion\n", "OpSequenceModel\n", "does not support the feature OpSequenceModel"),
        ("Distortion\n", "KENLM name=LM0\n", "does not support a second KENLM"),
        ("wbe-msd", "hier-msd", "reordering of type hier-msd"),
        ("num-features=4", "num-features=5", "with 5 scores"),
        ("LM0 factor=0", "LM0 factor=1", "factors of LM0"),
        ("0 T 0", "0 T 0\n1 T 1", "mapping"),
        ("[stack]", "[phrase-drop-allowed]\ntrue\n[stack]", "does not support phrase-drop-allowed"),
        ("[stack]", "[feature-overwrite]\nTranslationModel0 table-limit=1\n[stack]", "support feature-overwrite"),
        ("[distortion-limit]", "[distortion-limt]", "does not support distortion-limt 6"),
        ("LM0 factor=0", "LM0 oov-feature=1", "oov-feature=1 in LM0"),
        ("type=wbe", "default-scores=1,1,1,1,1,1 type=wbe", "default-scores=.* in LexicalReordering0"),
    ],
)
def test_an_unusable_ini_gets_one_message(old, new, message):
    with pytest.raises(EngineError, match=message):
        Configuration(parse_ini(untuned_ini(Path(), 3).render().replace(old, new), Path("moses.ini")))


def test_only_sections_that_could_change_a_translation_are_remarked_on(caplog):
    quiet = {"drop-unknown": ("false",), "verbose": ("2",), "print-id": ("true",), "stack-diversity": ("0",)}
    Configuration(untuned_ini(Path(), 3).with_settings(quiet))
    assert not caplog.text
    Configuration(untuned_ini(Path(), 3).with_settings({"cube-pruning-diversity": ("5",)}))
    assert "ignores [cube-pruning-diversity]" in caplog.text


def test_an_ini_may_overwrite_its_weights():
    configuration = Configuration(untuned_ini(Path(), 3).with_settings({"weight-overwrite": ("LM0= 0.25",)}))
    assert configuration.by_name(configuration.weights())["LM0"] == (0.25,)


def test_binary_models_give_way_to_the_text_beside_them(tiny):
    text = (tiny / "moses.ini").read_text().replace("Memory", "Compact").replace("lm.arpa", "lm.binary")
    configuration = Configuration(parse_ini(text.replace("phrase-table", "phrase-table.minphr"), tiny / "x.ini"))
    assert configuration.text_model(PHRASES) == tiny / "phrase-table"
    assert configuration.text_model(LANGUAGE) == tiny / "lm.arpa"


def test_xml_input_is_read():
    line = "a<zone>b <n translation='x &amp;  y||z' prob=\"0.5\">c d</n><wall />e</zone> f\u00a0g\r\n"
    assert parse_input(line, "inclusive") == MosesInput(
        ("a", "b", "c", "d", "e", "f\u00a0g"),
        (OfferedTranslation(2, 4, "x &amp; y", 0.5), OfferedTranslation(2, 4, "z", 1.0)),
        zones=((1, 5),),
        walls=(4,),
        xml_mode="inclusive",
    )
    assert parse_input("<b>a</b> <").words == ("<b>a</b>", "<")


@pytest.mark.parametrize(
    "line",
    [
        "<n> a",
        "a </n>",
        "<a> <b> x </a> </b>",
        "a < b",
        "<zone></zone> a",
        '<n translation="x" prob="high">a</n>',
        '<n translation="x" span="0-4"/> a',
        '<n translation="x">a <n translation="y">b</n></n>',
    ],
)
def test_ill_formed_xml_input_is_refused(line):
    with pytest.raises(InputError):
        parse_input(line, "exclusive")


def test_a_request_is_written_as_xml_input():
    request = Request(("<", "b", "c"), (Forced(1, 2, ('"x"', "|")),), zones=((1, 2), (0, 3)))
    line = format_request(request)
    assert line == '<zone> &lt; <zone> <n translation="&quot;x&quot; &#124;"> b </n> </zone> c </zone>'
    assert parse_input(line, "exclusive") == from_request(request)


def test_output_is_read_and_written_back(recorded):
    assert parse_translation("a b |1-1| c |0-0| ||| 1-0 0-2 \n") == DecoderOutput(
        ("a", "b", "c"), ((1, 0), (0, 2)), (Phrase(1, 2, 0, 2), Phrase(0, 1, 2, 3))
    )
    for line in recorded("output.en"):
        assert format_translation(parse_translation(line), segmentation=True, alignment=True) == line
