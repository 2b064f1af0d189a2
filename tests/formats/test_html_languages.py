"""What a page of HTML says of its language, and what stays in it though it is spelled as words."""

import pytest

from tests.formats.accenting import accenting, assert_translates
from tests.formats.developer import translation


@pytest.mark.parametrize(
    "page",
    [
        '<svg><title>«Sales»</title><g><text x="2">«Sold»</text></g><style>.big{fill:red}</style></svg>',
        '<p><i class="material-symbols-outlined">home</i> «Go back» <mat-icon>search</mat-icon>',
        '<p>«Say» <span lang="fr" title="Salut">bonjour</span> «now»<p lang="fr">Bonjour<p lang="en-GB">«Hello»',
        "<p <#if (a > b)>hidden</#if>>«Many»",
        '<li><a lang="en" href="/en">English</a>',
        '<a {% if a > b %}class="on"{% endif %} title="«Home»">«Go»</a><div <?php echo $a->b ?>>«Text»</div>',
        '<link rel="alternate" title="«News»" href="a.xml"><link rel="alternate stylesheet" title="Dark" href="a">',
        '<img alt="«Photo of» {{ name | default("someone") }}" title="{% trans "Hello" %}"><p>«Text»',
        '<img alt="<?php echo "someone" ?>" title="«Photo of» <?= $name ?>"><p>«Text»',
        "<p>«If» \\(mass + it\\) «or» $size^2$ «is small»",
    ],
)
def test_what_is_translated(tmp_path, page):
    assert_translates(tmp_path, "a.html", page)


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("he", '<html lang="en">', '<html dir="rtl" lang="he">'),
        ("ar", '<html lang="en" dir="ltr"><body dir="ltr">', '<html lang="ar" dir="rtl"><body dir="rtl">'),
        ("de", '<html lang="en" dir="ltr">', '<html lang="de" dir="ltr">'),
        ("de", '<html><body lang="en">', '<html lang="de"><body lang="de">'),
        ("de", '<meta property="og:locale" content="en_US">', '<meta property="og:locale" content="de_DE">'),
        ("de", '<meta name="language" content="en">', '<meta name="language" content="de">'),
        ("pt-PT", '<meta content="en_US" property="og:locale">', '<meta content="pt_PT" property="og:locale">'),
    ],
)
def test_the_direction_and_the_locale_follow_the_language(tmp_path, language, source, expected):
    assert translation(tmp_path, "a.html", f"{source}<p>Go", using=accenting(language)) == f"{expected}<p>Gó"


def test_a_word_that_may_be_a_shortcode_is_named(tmp_path, caplog):
    assert_translates(tmp_path, "a.html", "<p>«Go»\n<p>«See the» [gallery] «here»")
    assert "(line 2): Translate the words in [gallery]" in caplog.text
