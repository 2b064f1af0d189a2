import pytest

from mtrain_markup.formats.usual_spelling import usual_spelling


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ein *Wort* und **zwei**", "ein _Wort_ und __zwei__"),
        ("***beides***", "**_beides_**"),
        ("a_b * c", r"a\_b \* c"),
        ("Satz. Satz.", "Satz.  Satz."),
        ("eins  \nzwei", "eins\\\nzwei"),
        ('[a](u "T")', "[a](<u> 'T')"),
        ("[a](u_(v))", "[a](<u_(v)>)"),
        ('<a href="u" class="x y">a</a>', "<A\n  class='x\n y'\n  href=u\n  >a</a\n>"),
        ("a<br>b", "a<br /> b"),
        ('<i style="a:b">x</i>', '<i style="a: b;">x</i>'),
        ('<x id="1"/>', '<x xmlns="urn:x" id="1"></x>'),
        ("it's", "it&#39;s"),
        ("日本語の文章です。", "日本語の 文章です。"),
    ],
)
def test_spellings_of_one_text_are_the_same(one, other):
    assert usual_spelling(one) == usual_spelling(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ein *Wort* hier", "ein Wort *hier*"),
        ("*Wort*", "**Wort**"),
        ("[a](u)", "[a](v)"),
        ('[a](u "T")', '[a](u "Titel")'),
        ('<img alt="Bild">', '<img alt="bild">'),
        ("a b", "a\u00a0b"),
        ("a b", "a\nb"),
        ("<b>a</b> b", "<b>a</b>b"),
        ("한국 어", "한국어"),
        ("ไทย ไทย", "ไทยไทย"),
    ],
)
def test_an_edit_is_no_spelling(one, other):
    assert usual_spelling(one) != usual_spelling(other)
