"""The real compilers and parsers are the oracles: on seeded damage, `check` has an error wherever they refuse."""

import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from benchmarks import compilers
from benchmarks.catalog_damage import damaged
from benchmarks.compilers import Excerpt
from mtrain_markup import check_files
from mtrain_markup.formats.json_notations import VUE
from mtrain_markup.formats.po.catalog import quoted
from mtrain_markup.formats.po.header import PluralForms
from mtrain_markup.markup.checking.icu_grammar import icu_fault
from mtrain_markup.markup.segment import Segment

NODE_MODULES = Path(__file__).parents[2] / "build" / "oracles" / "node_modules"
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


def po_message(flags, sources, targets):
    keywords = ["msgstr"] if len(sources) == 1 else [f"msgstr[{form}]" for form in range(len(targets))]
    fields = [*zip(["msgid", "msgid_plural"], sources, strict=False), *zip(keywords, targets, strict=True)]
    return "\n".join([f"#, {flags}", *(f"{keyword} {quoted(text)}" for keyword, text in fields)])


def po_header(plural_forms):
    return f'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n"Plural-Forms: {plural_forms}\\n"'


def assert_agreement_with_msgfmt(messages, plural_forms, path):
    """All messages are in one file, since msgfmt names the line of each that it refuses."""
    blocks = [each.replace("\nmsgid ", f'\nmsgctxt "{number}"\nmsgid ', 1) for number, each in enumerate(messages)]
    path.write_text("\n\n".join([po_header(plural_forms), *blocks]) + "\n", "utf-8")
    owners = [""] * 6 + [block for block in blocks for _ in range(block.count("\n") + 2)]
    log = subprocess.run(["msgfmt", "--check", "-o", os.devnull, path], capture_output=True, check=False).stderr
    refused = {owners[int(line)] for line in re.findall(rb"\.po:(\d+): (?!warning)", log)}
    problems = [(owners[each.line], problem) for each in check_files(path) for problem in each.result.problems]
    assert len(messages) / 10 < len(refused) < len(messages)
    assert refused <= {owner for owner, problem in problems if problem.severity == "error"}
    assert refused >= {owner for owner, problem in problems if problem.kind == "refused"}


def assert_no_miss(oracle, excerpts, copies):
    """The other direction is not compared in full, since each program lets some slips of its syntax pass."""
    verdicts = compilers.damaged_verdicts(oracle, excerpts, copies, random.Random(1))
    assert len(verdicts) == copies * len(excerpts)
    assert len(verdicts) / 10 < sum(each.is_refused for each in verdicts) < len(verdicts)
    assert [each for each in verdicts if each.is_missed] == []
    assert [each for each in verdicts if each.is_falsely_refused and "refused" in [p.kind for p in each.errors]] == []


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
    assert_agreement_with_msgfmt(messages, forms.declaration, tmp_path / "damaged.po")


@needs("msgfmt")
def test_check_agrees_with_msgfmt_on_whole_files():
    plural = po_message("c-format", ["%d file", "%d files"], ["%d plik", "%d pliki", "%d plików"])
    messages = plural, po_message("no-wrap", ['A "b"\n'], ['C "d"\n'])
    header = po_header(PluralForms.of("pl").declaration)
    assert_no_miss(compilers.MSGFMT, [Excerpt(f"{header}\n\n{each}\n") for each in messages], 60)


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
def test_check_agrees_with_aapt2():
    entries = [f'<string name="a">{each}</string>' for each in STRINGS]
    entries.append(
        '<plurals name="a">\n<item quantity="one">%d a</item>\n<item quantity="other">%d b</item>\n</plurals>'
    )
    assert_no_miss(compilers.AAPT2, [Excerpt(*[compilers.resources(each)] * 2) for each in entries], 20)


@needs("chromium")
def test_check_agrees_with_chromium():
    placeholders = {"user": {"content": "$1"}, "end": {"content": "</b>"}}
    entries = {"message": "To $USER$$END$ for $$5", "placeholders": placeholders}, {"message": "Page $1 of $2"}
    assert_no_miss(compilers.CHROMIUM, [Excerpt(*[compilers.messages("a", each)] * 2) for each in entries], 60)


def refused_in_node(package, parse, texts):
    """`parse` is a function in JavaScript that throws for a text which the `library` refuses."""
    script = f"""
        const library = require("{package}"), parse = {parse};
        const fails = text => {{ try {{ parse(text); return false }} catch {{ return true }} }};
        console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).map(fails)))"""
    environment = {"NODE_PATH": str(NODE_MODULES), **os.environ}
    done = subprocess.run(
        ["node", "-e", script], input=json.dumps(texts), capture_output=True, text=True, env=environment, check=False
    )
    if "Cannot find module" in done.stderr:
        pytest.skip(f"needs {package}, which 'make test-programs' installs")
    refused = {text for text, fails in zip(texts, json.loads(done.stdout), strict=True) if fails}
    assert len(texts) / 20 < len(refused) < len(set(texts))
    return refused


def with_slips(messages, signs):
    chance, texts = random.Random(1), []
    for message in chance.choices(messages, k=1500):
        at = chance.randrange(len(message))
        texts.append(message[:at] + chance.choice(["", "", *signs]) + message[at + chance.randrange(2) :])
    return texts


@needs("node")
def test_the_grammar_of_icu_agrees_with_formatjs():
    texts = with_slips(MESSAGES, "{}<>/'#, =x")
    assert refused_in_node("@formatjs/icu-messageformat-parser", "library.parse", texts) == set(
        filter(icu_fault, texts)
    )


@needs("node")
def test_what_the_compiler_of_vue_i18n_refuses_is_refused():
    """The compiler lets some stray braces pass, so the other direction is not compared."""
    texts = with_slips(["No file | {n} files of {0}", "See @:menu.open, @.lower:{'a'} or a{'@'}b"], "{}@|':. äx")
    parse = "text => library.baseCompile(text, {onError: error => { throw error }})"
    refused = refused_in_node("@intlify/message-compiler", parse, texts)
    assert {text for text in refused if not list(VUE.refusals(Segment("A"), Segment(text)))} == set()
