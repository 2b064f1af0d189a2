"""DITA, DocBook, and XML with ITS rules or lists of elements."""

import re

import pytest
from lxml import etree

import mtrain_markup
from mtrain_markup.formats.corpus import open_corpus
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.table import format_of
from tests.faults.commands import run
from tests.formats.developer import replacing, translation
from tests.formats.documents import saved

ITS = 'xmlns:its="http://www.w3.org/2005/11/its"'
XLINK = 'xmlns:xlink="http://www.w3.org/1999/xlink"'


def topic(body, attributes=' xml:lang="en"'):
    doctype = '<!DOCTYPE topic PUBLIC "-//OASIS//DTD DITA Topic//EN" "topic.dtd">'
    return f'{doctype}\n<topic{attributes} id="t"><body>{body}</body></topic>\n'


def entries(folder, content, name="a.xml", format=None, languages=None):
    file = Input(saved(folder, content, name), stated_format=format)
    return format_of(file).open(file, None, OpenOptions(languages)).entries()


def texts(*arguments, **options):
    return [each.source.render() for each in entries(*arguments, **options)]


def marked(folder, content, name="a.xml", **options):
    """The document with `FILE` wherever an engine was shown the word `file`."""
    return translation(folder, name, content, using=replacing("file", "FILE"), **options)


@pytest.mark.parametrize(
    "expected",
    [
        "<p>Open the <b>FILE</b> with <codeph>open file</codeph> or <filepath>file</filepath> now.</p>",
        '<p>A FILE <ph id="x" audience="a">in a FILE</ph> and <ph translate="no">no file</ph>.</p>',
        '<ul translate="no"><li>a file</li><li translate="yes">a FILE</li></ul>',
        '<p translate="no">a file <ph translate="yes">a FILE</ph></p>',
        '<p conref="a.dita#a/b">a file</p><p>A FILE and <ph conkeyref="a/b">a file</ph> here.</p>',
        '<p conref="a.dita#a/b" conaction="pushreplace">a FILE</p>',
        '<p>The <keyword keyref="file"/> FILE, see <xref keyref="file">the FILE</xref>.</p>',
        "<p>A FILE<fn>One more <b>FILE</b>.</fn> is here.<draft-comment>a file</draft-comment></p>",
        "<p>Choose <menucascade><uicontrol>My FILE</uicontrol><uicontrol>New FILE</uicontrol></menucascade> now.</p>",
        '<p>The FILE <image href="file.png" alt="A FILE"><alt>The FILE</alt></image> shows it.</p>',
        "<codeblock>open file</codeblock><lines>a FILE\n  and a FILE</lines>",
        '<p xml:space="preserve">a   FILE\n\tand a FILE</p>',
        '<p>The FILE is <q xml:lang="fr">une file</q> here.</p>',
        '<p>A FILE <mine class="+ topic/ph pr-d/codeph my/mine ">a file</mine> here.</p>',
        "<p>A FILE <!-- a file --> is <?my file?>here.</p>",
        "<p><![CDATA[A FILE & a <thing]]></p><p>A FILE <codeph><![CDATA[<file>]]></codeph></p>",
        "<p>A FILE of &prod; and &product;&nbsp;by &file; &amp; co.</p>",
    ],
)
def test_only_what_dita_shows_as_prose_is_translated(tmp_path, expected):
    assert marked(tmp_path, topic(expected.replace("FILE", "file")), "a.dita") == topic(expected, ' xml:lang="de"')


def test_a_sentence_is_whole_across_lines_and_notes_and_ends_at_a_block(tmp_path):
    body = "<li>\n  Open the\n  <b>new</b><fn>Or old.</fn> one:\n  <ul><li>this</li></ul>\n  Done.</li>"
    assert texts(tmp_path, topic(body)) == ["Open the <b>new</b><fn>Or old.</fn> one:", "this", "Done."]


def test_each_keyword_and_each_level_of_the_index_is_a_text(tmp_path):
    body = "<keywords><keyword>one</keyword><keyword>two</keyword><indexterm>a<indexterm>b</indexterm></indexterm>"
    assert texts(tmp_path, topic(f"{body}</keywords>")) == ["one", "two", "a", "b"]


def test_a_map_has_its_titles_translated_and_gains_the_language(tmp_path):
    expected = (
        '<map xml:lang="de" title="A FILE"><topicref href="file.dita" navtitle="The FILE" keys="file"/>'
        '<keydef keys="k"><topicmeta><keywords><keyword>My FILE</keyword></keywords></topicmeta></keydef></map>'
    )
    assert marked(tmp_path, expected.replace("FILE", "file").replace(' xml:lang="de"', ""), "a.ditamap") == expected


@pytest.mark.parametrize(
    ("root", "language"),
    [("<chapter", ' lang="de"'), ('<chapter xmlns="http://docbook.org/ns/docbook"', ' xml:lang="de"')],
)
def test_docbook_is_known_without_a_doctype_and_names_its_language_by_version(tmp_path, root, language):
    body = (
        "><title>The FILE</title><para>Run <command>file <option>-a</option></command> on &app;'s FILE"
        "<footnote><para>Any FILE.</para></footnote>.<screen>$ file</screen></para></chapter>"
    )
    expected = root.replace("<chapter", f"<chapter{language}") + body
    assert marked(tmp_path, root + body.replace("FILE", "file")) == expected


def test_no_entity_is_read_or_expanded(tmp_path):
    saved(tmp_path, "a secret file", "secret.txt")
    head = (
        '<!DOCTYPE book [<!ENTITY % more SYSTEM "more.ent"><!ENTITY s SYSTEM "secret.txt">'
        '<!ENTITY long "&mdash; a file"><!ENTITY mdash "a file">]><book lang="de">'
    )
    expected = f"{head}<para>The FILE &s; is &long; or &mdash; here.</para></book>"
    assert marked(tmp_path, expected.replace("FILE", "file").replace('"de"', '"en"')) == expected


@pytest.mark.parametrize("answer", ["a & b", "a < b", "&new;", "]]>", "&amp;"])
def test_an_engines_answer_stays_text(tmp_path, answer):
    source = topic('<p>The <b>file</b> is here.</p><image alt="The file is here"/>')
    written = translation(tmp_path, "a.dita", source, using=replacing("here", f'"{answer}"'))
    assert len(etree.fromstring(written).findall(".//*")) == 4


def test_its_rules_count_in_their_order_and_less_than_local_markup(tmp_path):
    rules = (
        f'<its:rules version="2.0" {ITS}><its:translateRule selector="//code|//id" translate="no"/>'
        '<its:translateRule selector="//img/@text" translate="yes"/></its:rules>'
    )
    saved(tmp_path, rules, "rules/base.its")
    expected = (
        f'<doc {ITS} {XLINK} xmlns:m="urn:m"><its:rules version="2.0" xlink:href="rules/base.its">'
        '<its:param name="kind">shown</its:param><its:translateRule selector="//id[@kind=$kind]" translate="yes"/>'
        '<its:withinTextRule selector="//m:note" withinText="nested"/></its:rules>'
        '<id>a file</id><id kind="shown">a FILE</id><id its:translate="yes">a FILE</id>'
        '<p>A FILE <code>a file</code> <m:note>a FILE</m:note> <img text="a FILE" src="file"/> and '
        '<its:span translate="no">a file</its:span></p><p its:localeFilterList="fr, *-CH">a file</p></doc>'
    )
    source = expected.replace("FILE", "file")
    assert marked(tmp_path, source) == expected
    assert not any(
        each.result.problems for each in mtrain_markup.check_files(tmp_path / "a.xml", tmp_path / "out/a.xml")
    )


def test_a_note_for_translators_is_context(tmp_path):
    rule = '<its:locNoteRule selector="//t" locNotePointer="../@why" locNoteType="description"/>'
    content = f'<r {ITS}><its:rules>{rule}</its:rules><m why="A verb"><t>Open</t></m><u its:locNote="Short">Go</u></r>'
    assert [each.notes.comment for each in entries(tmp_path, content)] == ["A verb", "Short"]


def test_other_xml_needs_rules_or_a_list(tmp_path):
    content = '<?xml version="1.0"?><r><t><a>Big</a> <b>dog</b></t><t>Cat</t><key>k</key></r>'
    with pytest.raises(mtrain_markup.InputError, match="--format xml:inline="):
        marked(tmp_path, content)
    assert texts(tmp_path, content, format="xml") == ["Big", "dog", "Cat", "k"]
    assert texts(tmp_path, content, format="xml:inline=a,b,untranslated=key") == ["<a>Big</a> <b>dog</b>", "Cat"]
    rules = saved(tmp_path, f'<its:rules {ITS}><its:translateRule selector="//t" translate="no"/></its:rules>', "r.its")
    assert texts(tmp_path, content, format=f"xml:{rules}") == ["k"]


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (' xlink:href="http://example.invalid/r.its">', "not at hand"),
        (' xlink:href="missing.its">', "not at hand"),
        (' xlink:href="a.xml">', "circle"),
        (' queryLanguage="css">', "XPath 1.0"),
        ('><its:translateRule selector="//p[" translate="no"/>', "no XPath"),
        ('><its:translateRule selector="//p" translate="maybe"/>', "yes or no"),
        ('><its:targetPointerRule selector="//p" targetPointer="../q"/>', "beside their sources"),
    ],
)
def test_rules_that_cannot_be_obeyed_are_refused_with_their_line(tmp_path, rules, cause):
    with pytest.raises(mtrain_markup.InputError, match=f"a.xml, line 2: .*{cause}"):
        marked(tmp_path, f"<r {ITS} {XLINK}>\n<its:rules{rules}</its:rules><p>A file</p></r>")


def test_check_sees_the_tags_inside_a_footnote(tmp_path, capsys):
    source = saved(tmp_path, topic("<p>Open it<fn>See <xref href='a.dita'>the list</xref>.</fn> now.</p>"), "en.dita")
    target = saved(tmp_path, topic("<p>Öffne es<fn>Siehe die Liste.</fn> jetzt.</p>", ' xml:lang="de"'), "de.dita")
    assert run("check", source, target) == 3
    assert re.search("de.dita:2: error.*xref", capsys.readouterr().out)


def test_a_lost_footnote_is_an_error_and_transfer_says_that_it_is_untranslated(tmp_path):
    source = saved(tmp_path, topic("<p>Open it now.<fn>Or later.</fn></p>"), "en.dita")
    target = saved(tmp_path, topic("<p>Öffne es jetzt.</p>", ' xml:lang="de"'), "de.dita")
    assert run("check", source, target) == 3
    run("transfer", source, target, "--langs", "en", "de", "-o", target, "--report", tmp_path / "report")
    assert "<fn>Or later.</fn>" in target.read_text("utf-8")
    assert '"untranslated"' in (tmp_path / "report").read_text("utf-8")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            '<!DOCTYPE book [<!-- <!ENTITY old "An old one"> --><!ENTITY v "1.2">\n'
            '<!ENTITY w "<para>Be careful</para>">]>'
            "<book><para>A file &v;</para>&w;</book>",
            "declaration of an entity",
        ),
        (
            topic('<p>The file is the longer text of the two</p><p xml:lang="en-US">Be careful</p>', ""),
            "marked as en-US",
        ),
        (f'<doc {ITS}>\n<line id="a" hint="Be careful" its:locNote="Keep it short">A file</line></doc>', "'hint'"),
    ],
    ids=["entity", "language", "attribute"],
)
def test_prose_that_is_passed_over_is_named(tmp_path, caplog, content, cause):
    assert "Be careful" in marked(tmp_path, content)
    assert re.search(f"line 2: 'Be careful' is left untranslated: .*{cause}", caplog.text)
    assert caplog.text.count("left untranslated") == 1


def test_an_undetermined_language_is_no_other_language(tmp_path):
    assert "A FILE" in marked(tmp_path, topic("<p>A file</p>", ' xml:lang="und"'))


def test_folders_of_topics_serve_as_a_corpus(tmp_path):
    body = "<p>{} <b>{}</b><fn>1</fn> &x;.</p><codeblock>ls</codeblock><p>{}\n  2</p>"
    for language, words in {"en": ("Open the", "file", "Step"), "de": ("Öffne die", "Datei", "Schritt")}.items():
        saved(tmp_path / language, topic(body.format(*words), f' xml:lang="{language}"'), "a.dita")
    corpus = open_corpus(tmp_path, "en", "de")
    assert [(source.render(), target.render()) for source, target in corpus.pairs()] == [
        ("Open the <b>file</b><fn>1</fn> &x;.", "Öffne die <b>Datei</b><fn>1</fn> &x;."),
        ("Step 2", "Schritt 2"),
    ]


def test_prose_inside_a_name_or_a_listing_is_translated_unless_that_is_forbidden(tmp_path):
    author = "<author><surname>file</surname><contrib>the {}</contrib></author>"
    expected = (
        f"<article {ITS}><info>{author.format('FILE')}</info><info its:translate='no'>{author.format('file')}</info>"
        "<para>A FILE</para><screen>ls file <lineannotation>shows a FILE</lineannotation></screen></article>"
    )
    assert marked(tmp_path, expected.replace("FILE", "file")).replace(' lang="de"', "") == expected
