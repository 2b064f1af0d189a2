"""Each file has its own encoding, and following a message's advice gives the right text."""

import re

import pytest

from mtrain_markup import InputError
from mtrain_markup.formats.corpus import open_corpus
from mtrain_markup.formats.encoding import Encoding, Encodings
from mtrain_markup.formats.lines import read_lines
from tests.faults.commands import run
from tests.formats.documents import saved

SOURCE, TARGET = "<b>Tür</b>\nÖl\n", "Café\noil\n"


def following_advice(capsys, *arguments):
    """The flags that messages asked for, one after the other, until the command succeeded."""
    flags = []
    while run(*arguments, *flags) == 2 and len(flags) < 10:
        flags += re.search(r"as in (--\S+) (\S+)\.", capsys.readouterr().err).groups()
    return " ".join(flags)


@pytest.mark.parametrize(
    ("source", "target", "given", "advised"),
    [
        ("cp1252", "utf-8", [], "--source-encoding cp1252"),
        ("utf-8", "cp1252", [], "--target-encoding cp1252"),
        ("cp1252", "utf-16-be", [], "--source-encoding cp1252 --target-encoding utf-16-be"),
        ("cp1252", "cp1252", ["--encoding", "cp1252"], ""),
        ("cp1252", "utf-8-sig", ["--encoding", "cp1252"], ""),
        ("cp1252", "utf-8", ["--encoding", "cp1252"], "--target-encoding utf-8"),
    ],
)
def test_the_advice_leads_to_the_right_translation(tmp_path, capsys, source, target, given, advised):
    files = saved(tmp_path, SOURCE.encode(source), "a.de"), saved(tmp_path, TARGET.encode(target), "a.en")
    links = saved(tmp_path, "0-0\n0-0\n", "links")
    assert following_advice(capsys, "transfer", *files, "--aligner", links, "-o", tmp_path / "out", *given) == advised
    assert (tmp_path / "out").read_bytes().decode() == "<b>Café</b>\noil\n"


def test_evaluate_names_the_flag_of_each_file(tmp_path, capsys):
    files = []
    for role, encoding in {"source": "utf-8", "reference": "cp1252", "hypothesis": "utf-16-le"}.items():
        files += f"--{role}", saved(tmp_path, SOURCE.encode(encoding), role)
    advised = following_advice(capsys, "evaluate", *files)
    assert advised == "--reference-encoding cp1252 --hypothesis-encoding utf-16-le"
    assert re.search(r"chrF\S* +100", capsys.readouterr().out)


def test_a_tuning_set_has_flags_of_its_own(tmp_path, capsys):
    for name, encoding in {"a.de": "cp1252", "a.en": "utf-8", "b.de": "utf-8", "b.en": "cp1252"}.items():
        saved(tmp_path, (SOURCE if name.endswith("de") else TARGET).encode(encoding), name)
    arguments = "train", tmp_path / "a", "de", "en", "--tune", tmp_path / "b", "-o", tmp_path / "engine"
    advised = following_advice(capsys, *arguments, "--threads", 1, "--strategy", "strip")
    assert advised == "--source-encoding cp1252 --tune-target-encoding cp1252"
    assert "café" in (tmp_path / "engine/model/lm.arpa").read_bytes().decode().lower()


def test_one_flag_for_several_corpora_garbles_none(tmp_path):
    for name, encoding in {"a.de": "cp1252", "a.en": "utf-8", "b.de": "utf-8", "b.en": "utf-8"}.items():
        saved(tmp_path, SOURCE.encode(encoding), name)
    with pytest.raises(InputError, match=r"b\.de is valid UTF-8"):
        open_corpus([tmp_path / "a", tmp_path / "b"], "de", "en", Encodings(own={"source": "cp1252"}).of_corpus())


def test_a_files_own_flag_is_obeyed(tmp_path):
    assert list(read_lines(saved(tmp_path, "é"), Encoding("cp1252"))) == ["Ã©"]


def test_utf16_without_a_mark_is_refused_in_any_script(tmp_path):
    with pytest.raises(InputError, match=r"UTF-16 without a byte order mark\. Save it as UTF-8"):
        list(read_lines(saved(tmp_path, "Откройте\nСохраните\n".encode("utf-16-le"))))


def test_one_stray_byte_draws_no_advice_that_would_garble_the_rest(tmp_path):
    path = saved(tmp_path, "Café\n".encode() + "Tür\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"line 2: not utf-8 text.*mixes encodings\. Correct that line\.$"):
        list(read_lines(path, Encodings().of("target")))


@pytest.mark.parametrize("text", ["plain", "Café", "Tür\n"])
def test_a_shared_encoding_holds_for_what_is_not_utf8(tmp_path, text):
    assert list(read_lines(saved(tmp_path, text.encode("cp1252")), Encodings("cp1252").of("source"))) == text.split()
