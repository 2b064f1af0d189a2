"""Engines of every kind that give a text another's answer. The German is model-written."""

import inspect
import json
import sys
from pathlib import Path

import pytest

import mtrain_markup
from mtrain_markup import EngineError, system
from tests.engines.outside.test_services import address, chat, items_of, server  # noqa: F401

GERMAN = {
    "Open the file in the editor.": "Öffnen Sie die Datei im Editor.",
    "Delete all of your backups before you hand the computer on.": "Löschen Sie vor der Weitergabe alle Sicherungen.",
    "Really quit?": "Wirklich beenden?",
    "Cancel the running download.": "Brechen Sie den Download ab.",
    "Restart": "Neu starten",
    "Do not unplug the device.": "Ziehen Sie das Gerät nicht ab.",
    "Choose a password of at least 12 characters.": "Wählen Sie ein Passwort mit mindestens 12 Zeichen.",
    "Print the selection": "Auswahl drucken",
}


def careless(fault, answers):
    if len(answers) < 3:
        return answers
    first, second, third, *rest = answers
    return {
        "skips": [first, third, *rest, ""],
        "merges": [first, f"{second} {third}", "", *rest],
        "swaps": [first, third, second, *rest],
        "greets": ["Modell geladen.", *answers[:-1]],
        "refuses": [first, "Das kann ich leider nicht übersetzen.", third, *rest],
    }[fault]


def command(tmp_path, code):
    head = f"import sys\nGERMAN = {GERMAN!a}\n{inspect.getsource(careless)}\nsys.stdout.reconfigure(encoding='utf-8')\n"
    head += "answers = [GERMAN[line] for line in sys.stdin.read().split('\\n') if line]\n"
    (script := tmp_path / "engine.py").write_text(head + code, encoding="utf-8")
    return f"command:{system.shell_word(Path(sys.executable))} -S {system.shell_word(script)}"


def translated(engine, sources=GERMAN, answers=None, **options):
    with mtrain_markup.load(engine, languages=("en", "de"), answers=answers, engine_options=options) as translator:
        return [None if result.error else result.text for result in translator.translate_all(list(sources))]


@pytest.mark.parametrize("fault", ["skips", "merges", "swaps", "greets", "refuses"])
@pytest.mark.parametrize("kind", ["function", "command", "deepl", "libretranslate", "openai"])
def test_each_text_gets_its_own_answer(kind, fault, tmp_path, request):
    def function(texts):
        return careless(fault, [GERMAN[text] for text in texts])

    def reply(call):
        if kind == "deepl":
            return 200, {"translations": [{"text": text} for text in function(call.body["text"])]}
        if kind == "libretranslate":
            return 200, {"translatedText": function(call.body["q"])}
        if (text := call.body["messages"][-1]["content"]) in GERMAN:
            return chat(GERMAN[text])
        return chat(json.dumps(dict(enumerate(function(each["text"] for each in items_of(call).values()), 1))))

    if kind == "function":
        engine = function
    elif kind == "command":
        engine = command(tmp_path, f"print('\\n\\n'.join(careless({fault!r}, answers)))")
    else:
        (service := request.getfixturevalue("server")).reply = reply
        engine = address(service, kind)
    for _ in ("asked", "saved"):
        assert translated(engine, answers=tmp_path / "answers", batch=8) == list(GERMAN.values())


def test_an_unnoticed_swap_is_mended_once_the_engine_is_found_out():
    german = {"Red": "Rot", "Blue": "Blau", "Gray": "Grau", "Pink": "Rosa", **GERMAN}
    engine = lambda texts: careless("swaps", [german[text] for text in texts])  # noqa: E731
    assert translated(engine, german, batch=4) == list(german.values())


def test_a_banner_that_pushes_out_the_last_answer_ends_the_run(tmp_path):
    with pytest.raises(EngineError, match="3 lines for 1"):
        translated(command(tmp_path, "print('\\n\\n'.join(['Modell geladen.', *(answers[:-1] or answers)]))"))


def test_output_that_is_cut_off_costs_no_word(tmp_path):
    assert translated(command(tmp_path, "print('\\n\\n'.join(answers)[:-3], end='')")) == list(GERMAN.values())


def test_shifted_answers_before_a_crash_are_not_kept(tmp_path):
    crash = "print('\\n\\n'.join(answers[1:]) + '\\n'); sys.exit(1)"
    engine = command(tmp_path, f"import os\nif os.environ['CRASHES']: {crash}\nprint('\\n\\n'.join(answers))")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CRASHES", "yes")
        with pytest.raises(EngineError):
            translated(engine, answers=tmp_path / "answers")
        patch.setenv("CRASHES", "")
        assert translated(engine, answers=tmp_path / "answers") == list(GERMAN.values())


@pytest.mark.parametrize("batch", [1, 8])
@pytest.mark.parametrize("message", ["Bitte versuchen Sie es morgen wieder.", "Fehler"])
def test_one_answer_for_unlike_texts_fails_and_is_not_kept(tmp_path, message, batch):
    is_down = [True]

    def engine(texts):
        return [message if is_down and number > 1 else GERMAN[text] for text in texts for number in [order(text)]]

    order, german = list(GERMAN).index, list(GERMAN.values())
    assert translated(engine, answers=tmp_path / "answers", batch=batch) == [*german[:2], *[None] * 6]
    is_down.clear()
    assert translated(engine, answers=tmp_path / "answers", batch=batch) == german


def test_an_honest_engine_is_asked_once_though_texts_share_a_translation():
    german = GERMAN | dict.fromkeys(["Delete", "Erase", "Clear", "Remove"], "Löschen")
    german |= dict.fromkeys(
        ["Could not open the file", "Cannot open the file", "Unable to open file", "Failed to open the file"],
        "Die Datei lässt sich nicht öffnen",
    )
    asked = []

    def engine(texts):
        asked.extend(texts)
        return [german[text] for text in texts]

    assert (translated(engine, german), asked) == (list(german.values()), list(german))
