"""The real compilers and parsers are the oracles: on seeded damage, `check` has an error wherever they refuse."""

import json
import os
import random
import shutil
import subprocess

import pytest

from benchmarks.compilers import damaged, is_xml, judged_by_aapt2, judged_by_msgfmt, po_message
from mtrain_markup.formats.po.header import PluralForms
from mtrain_markup.markup.checking.icu_grammar import icu_fault

SAMPLES = {
    "c": ["%d of %s", "%2$s: %1$lu", "%.*f or %5ld%%", "%c %zu %<PRIu64>"],
    "objc": ["%@ has %d"],
    "python": ["%d of %s", "%(n)d in %(place)s", "%.1f%%"],
    "python-brace": ["{n} in {place.name}", "{0:>5} {1}"],
    "java": ["{0} of {1,number}", "{0,choice,0#no|1<{0} in {1}}, it''s {2,date}"],
    "java-printf": ["%(d of %s%n", "%2$s: %1$,d", "%tY %<tm"],
    "csharp": ["{0} of {1:N2}"],
    "javascript": ["%d of %s", "%2$s %1$j"],
    "php": ["%d of %s", "%2$s: %1$05.1f"],
    "perl": ["%d of %s", "%2$s: %1$lu"],
    "perl-brace": ["{n} in {place}"],
    "ruby": ["%d of %s", "%{n} in %<place>s"],
    "sh": ["$n in ${place}"],
    "awk": ["%d of %s"],
    "tcl": ["%d of %s"],
    "lua": ["%d of %q"],
    "elisp": ["%d of %S"],
    "librep": ["%d of %s"],
    "object-pascal": ["%d of %s", "%1:s %0:d"],
    "smalltalk": ["%1 of %2"],
    "ycp": ["%1 of %2"],
    "boost": ["%1% of %2%", "%d of %|5s|"],
    "qt": ["%1ms of %2"],
    "qt-plural": ["%n files"],
    "kde": ["%1 of %2"],
    "kde-kuit": ["%1 of <b>%2</b>"],
    "gcc-internal": ["%qs of %<%d%>"],
    "gfc-internal": ["%s at %L"],
    "scheme": ["~a of ~d"],
    "lisp": ["~A of ~D~%"],
}
STRINGS = [
    "Page %1$d of %2$d",
    "It\\'s %s",
    '"It\'s" <b>%s</b> and %d',
    '<xliff:g id="n">%1$d</xliff:g>%% of %2$s\\n',
    '<![CDATA[<a href=\\"%1$s\\">it\\\'s</a>]]> \\u00e4 %2$s',
    "Plain words",
]
MESSAGES = [
    "{n, plural, offset:1 =0 {no} one {# <b>file</b>} other {# files of {user}}}",
    "{g, select, a {'{'x'}' it''s} other {{n, number} <br/>}} {d, date}",
]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def disagreements(verdicts):
    """What is refused and has no error, or is said to be refused and is not."""
    assert len(verdicts) / 10 < sum(each.is_refused for each in verdicts) < len(verdicts)
    return [each for each in verdicts if (not each.kinds if each.is_refused else "refused" in each.kinds)]


@needs("msgfmt")
@pytest.mark.parametrize("language", ["de", "ru", "ja"])
def test_check_agrees_with_msgfmt_by_each_flag_and_for_every_plural_form(tmp_path, language):
    chance, forms, messages = random.Random(language), PluralForms.of(language), []
    for flag, samples in SAMPLES.items():
        for source in chance.choices(samples, k=int(os.environ.get("DAMAGED_PER_FLAG", 12))):
            is_plural = chance.random() < 0.5
            targets = [source] * (len(forms.numbers) if is_plural else 1)
            targets[chance.randrange(len(targets))] = damaged(source, chance)
            messages.append(po_message(f"{flag}-format", [source] * (1 + is_plural), targets))
    assert disagreements(judged_by_msgfmt(messages, forms.declaration, tmp_path)) == []


@needs("msginit")
@pytest.mark.parametrize(
    "language", ["de", "fr", "pt_BR", "pt_PT", "ja", "tr", "he", "lv", "ga", "ro", "ru", "pl", "sl"]
)
def test_a_new_catalog_has_the_plural_forms_of_msginit(language):
    template = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n' + po_message("", "ab", ["", ""])
    command = ["msginit", "--no-translator", "--no-wrap", "-l", language, "-i", "-", "-o", "-"]
    written = subprocess.run(command, input=template, capture_output=True, text=True, check=True).stdout
    assert f'"Plural-Forms: {PluralForms.of(language).declaration}\\n"' in written


@needs("aapt2")
def test_check_agrees_with_aapt2(tmp_path):
    chance = random.Random(1)
    sources = chance.choices(STRINGS, k=25 * int(os.environ.get("DAMAGED_PER_FLAG", 12)))
    pairs = [(f">{each}", f">{damaged(each, chance)}") for each in sources]
    verdicts = judged_by_aapt2([pair for pair in pairs if is_xml(pair[1])], tmp_path)
    # String.format throws for more than aapt2 refuses, so only that direction is compared.
    assert [each for each in disagreements(verdicts) if each.is_refused] == []


@needs("node")
def test_the_grammar_of_icu_agrees_with_formatjs():
    script = """
        const {parse} = require("@formatjs/icu-messageformat-parser");
        const fails = text => { try { parse(text); return false } catch { return true } };
        console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).map(fails)))"""
    chance, texts = random.Random(1), []
    for message in chance.choices(MESSAGES, k=1500):
        at = chance.randrange(len(message))
        texts.append(message[:at] + chance.choice(["", "", *"{}<>/'#, =x"]) + message[at + chance.randrange(2) :])
    done = subprocess.run(["node", "-e", script], input=json.dumps(texts), capture_output=True, text=True, check=False)
    if "Cannot find module" in done.stderr:
        pytest.skip("needs @formatjs/icu-messageformat-parser on NODE_PATH")
    assert [
        text for text, fails in zip(texts, json.loads(done.stdout), strict=True) if fails != bool(icu_fault(text))
    ] == []
