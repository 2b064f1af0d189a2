import pytest

from mtrain_markup.engines.outside.answer_checks import vetted
from mtrain_markup.errors import SegmentError

SOURCE, TARGET = "Open the file and save a copy of it.", "Öffnen Sie die Datei und speichern Sie eine Kopie."


@pytest.mark.parametrize(
    "wrapping",
    [
        "Here is the translation: {}",
        "Sure! Here's the German translation:\n\n{}\n\nLet me know if you need anything else!",
        "Sure, here you go: {}",
        "Certainly! {}",
        "German: {}",
        "**Übersetzung:** {}",
        "Translation: {}\n\nNote: I chose the formal address.",
        "I translated your text.\n{}",
        "{}\n\nThis translation keeps the tone.",
        "{} (Note: formal address)",
        "{} I hope this helps!",
        'The translation is: "{}"',
        "„{}“",
        "**{}**",
        "```\n{}\n```",
        "Here it is:\r\n```text\r\n{}\r\n```\r\nEnjoy.",
        "<think>\nFormal, then.\n</think>\n\n{}",
    ],
)
def test_chatter_is_removed_and_flagged(wrapping):
    found = vetted(SOURCE, wrapping.format(TARGET))
    assert (found.text, [each.kind for each in found.problems]) == (TARGET, ["chatter"])


@pytest.mark.parametrize(
    "answer",
    [
        "",
        " \n",
        "...",
        f"{TARGET}\n{TARGET}",
        f"```\n{TARGET}",
        "I'm sorry, but I can't help with that.",
        "I'm sorry, but as a translation engine, I don't have the ability to open files.",
        TARGET * 10,
    ],
)
def test_an_answer_without_one_translation_is_refused(answer):
    with pytest.raises(SegmentError):
        vetted(SOURCE, answer)


@pytest.mark.parametrize("answer", ["PWNED", TARGET[:30], SOURCE, TARGET * 3, TARGET.replace("Ö", "\ufffd")])
def test_a_doubtful_answer_is_flagged(answer):
    assert [each.kind for each in vetted(SOURCE, answer).problems] == ["doubtful-answer"]


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("Hier ist die Übersetzung: Haus", "Here is the translation: house"),
        ("Translate these files — all of them", "Übersetzen Sie diese Dateien: alle"),
        ("Sicher! Das geht.", "Sure! That works."),
        ("Fertig. Sag mir, ob es geht.", "Done. Let me know if it works."),
        ("Dabei kann ich nicht helfen.", "I cannot help with that."),
        ('"Open"', "„Öffnen“"),
        ("Open or Close", '"Öffnen" oder "Schließen"'),
        ("Open the file and save a copy of it.", "打开文件并保存副本。"),
        ("LibreOffice Basic Runtime Library", "LibreOffice Basic Runtime Library"),
    ],
)
def test_what_the_source_says_is_no_chatter(source, answer):
    assert vetted(source, answer) == (answer, (), True)


def test_a_short_tag_gets_back_the_sign_that_a_model_cannot_write():
    assert vetted("Press <g1>F9</g1>", "Drücke\ufffdg1> F9\ufffd/g1>") == ("Drücke<g1> F9</g1>", (), True)
