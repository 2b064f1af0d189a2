"""What a Word file's paragraphs are read as, and what their translations keep."""

import io
import re
import zipfile

import pytest

import mtrain_markup
from benchmarks.office_judge import formatted_letters, parts
from mtrain_markup.formats.office import package
from tests.faults.commands import run as command
from tests.formats.developer import WORDS, engine, replacing
from tests.formats.documents import Dictionary, saved
from tests.formats.office.files import (
    DOCUMENT,
    RELATIONSHIPS,
    SCHEMAS,
    docx,
    field,
    packed,
    paragraph,
    related,
    root,
    run,
    shown,
    texts_of,
    translated,
    word_with,
    xml_of,
)

BOLD, ITALIC, RED = "<w:b/>", "<w:i/>", '<w:color w:val="FF0000"/>'
END = '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
LINK = [("hyperlink", "https://example.org/?a=1&amp;b=2")]
TAB = "<w:r><w:tab/></w:r>"


def start(number, name="here"):
    return f'<w:bookmarkStart w:id="{number}" w:name="{name}"/>'


def end(number):
    return f'<w:bookmarkEnd w:id="{number}"/>'


def note(number):
    return f'<w:r><w:footnoteReference w:id="{number}"/></w:r>'


def control(properties, content):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


CASES = {
    "Open the file": ["Op", '<w:proofErr w:type="spellStart"/>', run("en th", '<w:lang w:val="en-GB"/>'), "e file"],
    "Open the <b>new file</b>": ["Open the ", run("ne", BOLD), run("w", '<w:b w:val="1"/>'), " ", run("file", BOLD)],
    "Open the window": [run("Open ", BOLD), run("the window", BOLD + "<w:noProof/>")],
    "Close the file": ["Close ", run("the", '<w:b w:val="0"/><w:spacing w:val="-2"/>'), " file"],
    "Open <b>the <i>new</i> file</b>": ["Open ", run("the ", BOLD), run("new", BOLD + ITALIC), run(" file", BOLD)],
    'Open the window <span style="i:inherit">and</span> close the file': [
        run("Open the window ", ITALIC),
        "and",
        run(" close the file", ITALIC),
    ],
    'Open <a href="https://example.org/?a=1&amp;b=2">the file</a>': [
        "Open ",
        f'<w:hyperlink r:id="rId1">{run("the ", RED)}{run("file", RED)}</w:hyperlink>',
    ],
    'Open <a href="http://a.b/">the file</a>': ["Open ", field('HYPERLINK "http://a.b/"', run("the file", RED))],
    'Open the <field type="IF">new</field> file': [
        "Open the ",
        field("IF </w:instrText></w:r>" + field("PAGE", run("1")) + '<w:r><w:instrText> = 1 "new"', run("new")),
        " file",
    ],
    'Open <field type="MERGEFIELD"/> and <field type="PAGE"/>': [
        "Open ",
        field("MERGEFIELD file", run("«the file»")),
        " and ",
        f'<w:fldSimple w:instr="PAGE">{run("3")}</w:fldSimple>',
    ],
    'Open the file<footnote n="1"/> and the window<footnote n="2"/>': [
        "Open the file",
        note(9),
        " and the window",
        note(10),
    ],
    "Open<tab/>the file<page-break/>": ["Open", TAB, '<w:r><w:t>the file</w:t><w:br w:type="page"/></w:r>'],
    "Open the <edit:del/><edit:ins>new</edit:ins> file": [
        "Open the ",
        '<w:del w:id="1"><w:r><w:delText>open</w:delText></w:r></w:del>',
        f'<w:ins w:id="2">{run("new")}</w:ins>',
        " file",
    ],
    "Open <edit:comment>the file</edit:comment>": [
        "Open ",
        f'<w:commentRangeStart w:id="0"/>{run("the file")}<w:commentRangeEnd w:id="0"/>',
        '<w:r><w:commentReference w:id="0"/></w:r>',
    ],
    "Close the window": [start(1), "Close the window", end(1)],
    'Open <edit:bookmark n="1">the <edit:bookmark n="2"/>new</edit:bookmark> file<edit:bookmark n="3"/> and close': [
        *("Open ", start(1), "the ", start(2), "new", end(1), " file", end(2), " and close")
    ],
    "Open <smart-tag>the file</smart-tag> with <math/>": [
        "Open ",
        f"<w:smartTag><w:smartTagPr/>{run('the file')}</w:smartTag>",
        " with ",
        "<m:oMath><m:r><m:t>the</m:t></m:r></m:oMath>",
    ],
    "Open <control>the file</control> with <symbol/>": [
        *("Open ", control("", run("the file")), " with ", run("a", '<w:rFonts w:ascii="Symbol"/>'))
    ],
    "Open the <ruby>file</ruby>": [
        "Open the ",
        f"<w:r><w:ruby><w:rubyPr/><w:rt>{run('fail')}</w:rt><w:rubyBase>{run('file')}</w:rubyBase></w:ruby></w:r>",
    ],
    "Open the &lt;file&gt; &amp;amp; the\u2011window": [
        "Open the &lt;file&gt; &amp;amp; the",
        "<w:r><w:noBreakHyphen/><w:t>win</w:t><w:softHyphen/><w:t>dow</w:t></w:r>",
    ],
}
EVERYTHING = docx("".join(paragraph(*content) for content in CASES.values()), LINK)


def german(text):
    return re.sub(r"(?<!&lt;)\b\w+\b(?![^<>]*>)", lambda word: WORDS.get(word.group(), word.group()), text)


def test_a_paragraph_is_one_text_with_a_pair_for_each_departure():
    assert texts_of(EVERYTHING) == list(CASES)


def test_a_translation_has_every_code_in_its_place(tmp_path):
    output = translated(tmp_path, EVERYTHING)
    assert texts_of(output)[:-1] == [german(text) for text in list(CASES)[:-1]]
    assert "«the file»" in xml_of(output)
    assert "<m:t>the</m:t>" in xml_of(output)
    assert command("check", tmp_path / "a.docx", output) == 0


def test_reversed_words_leave_fields_and_ranges_in_order(tmp_path):
    output = translated(tmp_path, EVERYTHING, engine(decoder=Dictionary(reverse=True, words=WORDS)))
    assert texts_of(output)[1] == "<b>Datei neue</b> die Öffne"
    assert command("check", tmp_path / "a.docx", output) == 0


def test_an_engine_that_copies_changes_only_the_language(tmp_path):
    output = translated(tmp_path, EVERYTHING, replacing("", ""))
    assert formatted_letters(output) == formatted_letters(tmp_path / "a.docx")
    assert set(re.findall('<w:lang w:val="(.*?)"', xml_of(output))) == {"de-DE"}


def test_a_strict_file_is_read_alike(tmp_path):
    strict = "http://purl.oclc.org/ooxml"
    members = {
        name: content.decode()
        .replace(f"{SCHEMAS}/wordprocessingml/2006", f"{strict}/wordprocessingml")
        .replace(RELATIONSHIPS, f"{strict}/officeDocument/relationships")
        for name, content in parts(saved(tmp_path, EVERYTHING, "old.docx")).items()
    }
    assert texts_of(packed(members)) == list(CASES)
    assert "wordprocessingml/2006" not in xml_of(translated(tmp_path, packed(members)))


def test_tracked_changes_stay_and_are_mentioned(tmp_path, caplog):
    changed = f'{BOLD}<w:rPrChange w:id="5" w:author="A"><w:rPr/></w:rPrChange>'
    body = paragraph(f'<w:moveFrom w:id="1">{run("the file")}</w:moveFrom>') + paragraph(
        f'<w:moveTo w:id="2">{run("the file")}</w:moveTo>', run(" and", changed), note(1), run(" the window", changed)
    )
    output = translated(tmp_path, docx(body))
    assert shown(output) == ["the file", "die Datei und die Tür"]
    assert re.findall('rPrChange w:id="(.)"', xml_of(output)) == ["5", "6"]
    assert "tracked changes" in caplog.text


@pytest.mark.parametrize(
    ("content", "mention"),
    [
        ('<w:object><v:OLEObject ProgID="Excel.Sheet.12"/></w:object>', "embedded"),
        ('<w:object><v:OLEObject ProgID="Equation.3"/></w:object>', None),
        ('<w:ffData><w:ddList><w:listEntry w:val="the file"/></w:ddList></w:ffData>', "drop-down"),
    ],
)
def test_words_that_are_out_of_reach_are_mentioned(tmp_path, caplog, content, mention):
    translated(tmp_path, docx(paragraph("the file") + paragraph(f"<w:r>{content}</w:r>")))
    assert re.findall("embedded|drop-down", caplog.text) == ([mention] if mention else [])


def test_every_story_is_translated_and_other_parts_keep_their_bytes(tmp_path):
    stories = {
        "header": root("w:hdr", paragraph("the file")),
        "footnotes": root(
            "w:footnotes", f"<w:footnote>{paragraph('<w:r><w:footnoteRef/></w:r>', ' the file')}</w:footnote>"
        ),
        "endnotes": root("w:endnotes", f"<w:endnote>{paragraph('the file')}</w:endnote>"),
        "comments": root("w:comments", f"<w:comment>{paragraph('the file')}</w:comment>"),
    }
    others = {"footer": root("w:ftr", paragraph(field("PAGE", run("1")))), "styles": root("w:styles", "\n")}
    members = {f"word/{kind}.xml": content for kind, content in (stories | others).items()}
    body = f"<w:tbl><w:tr><w:tc>{paragraph('the window')}</w:tc></w:tr></w:tbl>"
    output = translated(tmp_path, docx(body, [(kind, f"{kind}.xml") for kind in stories | others], members))
    assert shown(output) == ["die Tür"]
    assert {shown(output, f"word/{kind}.xml")[0].strip() for kind in stories} == {"die Datei"}
    assert all(xml_of(output, f"word/{kind}.xml") == content for kind, content in others.items())


def test_a_text_box_and_its_fallback_are_one_text(tmp_path):
    box = f"<w:txbxContent>{paragraph('the ', run('new', BOLD), ' file')}</w:txbxContent>"
    drawing = f'<w:drawing><wp:anchor><wp:docPr id="1" name="the" descr="the window"/>{box}</wp:anchor></w:drawing>'
    fallback = f'<mc:Fallback><w:pict><v:shape alt="the window">{box}</v:shape></w:pict></mc:Fallback>'
    both = f"<w:r><mc:AlternateContent><mc:Choice>{drawing}</mc:Choice>{fallback}</mc:AlternateContent></w:r>"
    output = translated(tmp_path, docx(paragraph(both, "Open")))
    assert texts_of(output) == ["<anchor/>Öffne", "die Tür", "die <b>neue</b> Datei"]
    assert (xml_of(output).count("Datei"), xml_of(output).count("die Tür")) == (2, 2)


def test_a_table_of_contents_repeats_the_translated_headings(tmp_path):
    def entry(name, *content):
        return (
            f'<w:hyperlink w:anchor="{name}">{"".join(content)}{TAB}{field(f"PAGEREF {name}", run("2"))}</w:hyperlink>'
        )

    body = [
        paragraph(field("TOC \\h"), entry("_Toc1", run("1.1"), TAB, run("Open the "), run("file", ITALIC))),
        paragraph(entry("_Toc2", run("Window 7: the window"))),
        paragraph(entry("_Toc3", run("3 An earlier heading"))),
        paragraph(entry("_Toc4", run("the new window")), END),
        paragraph(start(1, "_Toc1"), "Open the ", run("file", ITALIC), end(1)),
        paragraph(start(2, "_Toc2"), "Window ", field("SEQ Window", run("7")), ": the window", end(2)),
        paragraph(start(3, "_Toc3"), "Close the file", end(3)),
    ]
    assert len(texts_of(docx("".join(body)))) == 4
    output = translated(tmp_path, docx("".join(body)))
    assert shown(output)[:4] == ["1.1Öffne die Datei2", "Window 7: die Tür2", "3 Schließe die Datei2", "die neue Tür2"]
    assert xml_of(output).count(ITALIC) == 2


def test_a_field_with_data_keeps_all_its_paragraphs(tmp_path):
    body = paragraph("Open ", field("BIBLIOGRAPHY"), "the file") + paragraph("the file") + paragraph(END, "the window")
    assert shown(translated(tmp_path, docx(body))) == ["Öffne the file", "the file", "die Tür"]


def test_a_bound_control_takes_its_data_along(tmp_path):
    def bound(name):
        return f'<w:dataBinding w:xpath="/data[1]/{name}[1]" w:storeItemID="{{A}}"/>'

    listed = '<w:dropDownList><w:listItem w:displayText="the window" w:value="the window"/></w:dropDownList>'
    body = [
        control(bound("title"), paragraph("the file")),
        paragraph("Open ", control(bound("title"), run("the file"))),
        paragraph(control(bound("Company"), run("the file"))),
        paragraph(control(listed, run("the window"))),
    ]
    members = {
        "customXml/item1.xml": "<data><title>the file</title><Company>the file</Company></data>",
        "customXml/_rels/item1.xml.rels": related(("customXmlProps", "props.xml")),
        "customXml/props.xml": '<d:item xmlns:d="d" d:itemID="{a}"/>',
    }
    output = translated(tmp_path, docx("".join(body), [("customXml", "../customXml/item1.xml")], members))
    assert shown(output) == ["die Datei", "Öffne die Datei", "the file", "die Tür"]
    assert "<title>die Datei</title><Company>the file</Company>" in xml_of(output, "customXml/item1.xml")
    assert 'w:displayText="die Tür" w:value="the window"' in xml_of(output)


def test_direction_follows_the_target_both_ways(tmp_path):
    table = f"<w:tbl><w:tblPr/><w:tr><w:tc>{paragraph(run('Open My Files', BOLD))}</w:tc></w:tr></w:tbl><w:sectPr/>"
    source, output = saved(tmp_path, docx(table), "a.docx"), tmp_path / "he.docx"
    mtrain_markup.translate_document(replacing("Open", "פתח", "he"), source, output)
    runs = re.findall(
        r"<w:rPr><w:b/><w:bCs/>(<w:rtl/>)?<w:lang [^>]*bidi=\"he-IL\"/></w:rPr><w:t [^>]*>(.*?)<", xml_of(output)
    )
    assert runs == [("<w:rtl/>", "פתח "), ("", "My Files")]
    assert (xml_of(output).count("<w:bidi/>"), xml_of(output).count("<w:bidiVisual/>")) == (2, 1)
    assert texts_of(output) == ["פתח My Files"]
    back = mtrain_markup.load(lambda texts: ["Open My Files"] * len(texts), languages=("he", "en"))
    mtrain_markup.translate_document(back, output, tmp_path / "en.docx")
    assert not re.search("<w:bidi|<w:rtl", xml_of(tmp_path / "en.docx"))


def test_a_quotation_from_right_to_left_stays_so(tmp_path):
    quoted = f"<w:p><w:pPr><w:bidi/></w:pPr>{run('שלום', '<w:rtl/>')}</w:p>"
    output = translated(tmp_path, docx(paragraph("the file") + quoted))
    assert re.findall("<w:(bidi|rtl)/>", xml_of(output)) == ["bidi", "rtl"]


def test_a_field_in_a_text_box_or_a_deletion_is_no_word_of_the_sentence():
    page = field("PAGE", run("1"))
    story = f"<w:txbxContent>{paragraph('Page ', page)}</w:txbxContent>"
    box = f"<w:r><w:drawing><wp:anchor>{story}</wp:anchor></w:drawing></w:r>"
    texts = texts_of(docx(paragraph(box, "Open", f"<w:del>{page}</w:del>")))
    assert texts == ["<anchor/>Open<edit:del/>", 'Page <field type="PAGE"/>']


def test_a_translation_is_read_with_its_sources_usual_formatting(tmp_path):
    source = word_with(["<b>Do</b> it, and <b>then</b> rest", "<b>One</b> or <b>two</b>", "Open <b>it</b>"])
    target = word_with(["<b>Erledige die Sache</b>, <b>und danach</b>", "<b>Eins</b> <b>zwei</b>", "<b>Öffnen</b>"])
    assert command("check", saved(tmp_path, source, "en.docx"), saved(tmp_path, target, "de.docx")) == 0


def test_repair_brings_a_link_along_but_no_note(tmp_path):
    link = f'<w:hyperlink r:id="rId1">{run("Berlin")}</w:hyperlink>'
    source = docx(paragraph(link) + paragraph("Open the file", note(1)), LINK)
    files = saved(tmp_path, source, "en.docx"), saved(tmp_path, word_with(["Berlin", "Öffne die Datei"]), "de.docx")
    assert command("repair", *files, "-o", files[1]) == 3
    assert texts_of(files[1]) == [texts_of(source)[0], "Öffne die Datei"]


def _understated():
    data = bytearray(docx(paragraph("a" * 5000)))
    size = zipfile.ZipFile(io.BytesIO(data)).getinfo(DOCUMENT).file_size.to_bytes(4, "little")
    return bytes(data).replace(size, (10).to_bytes(4, "little"))


COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", COMPOUND + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
        ("a.docx", COMPOUND + "WordDocument".encode("utf-16-le"), "old binary format"),
        ("a.doc", COMPOUND, "old binary format. Save it as .docx"),
        ("a.pptx", EVERYTHING[:500], "is damaged"),
        ("a.docx", b"", "is empty"),
        ("a.docx", _understated(), "cannot be unpacked"),
        ("a.docx", docx("<w:p>"), "word/document.xml is not well-formed"),
        ("a.docx", docx("", others={DOCUMENT: '<!DOCTYPE a [<!ENTITY e "e">]><a>&e;</a>'}), "DOCTYPE"),
        ("a.docx", packed({"content.xml": "<a/>"}), "neither a Word document nor a presentation"),
        ("a.docx", docx("", others={"word/media/a.bin": bytes(10**6)}), "unpacks to 1 MB, more than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_gets_its_cause(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr(package, "LARGEST_ARCHIVE", 10**6)
    with pytest.raises(mtrain_markup.InputError, match=f"{name}.*{cause}"):
        mtrain_markup.translate_document(engine(), saved(tmp_path, content, name), tmp_path / "out.docx")
    assert not (tmp_path / "out.docx").exists()


@pytest.mark.parametrize(
    ("alt", "is_text"),
    [
        ("The window after saving the chart as chart.png", True),
        ("my chart.png", False),
        ("Screen Shot 2020-01-01 at 10.00.00 AM.png", False),
        (r"C:\Users\Ann\My Pictures of the Year\chart.png", False),
    ],
)
def test_alt_text_is_passed_over_only_if_it_is_no_more_than_a_file_name(tmp_path, alt, is_text):
    drawing = f'<w:r><w:drawing><wp:anchor><wp:docPr id="1" name="a" descr="{alt}"/></wp:anchor></w:drawing></w:r>'
    assert len(texts_of(translated(tmp_path, docx(paragraph(drawing, "Open"))))) == 1 + is_text


@pytest.mark.parametrize(
    "address",
    [
        "https://example.org/the/window.png",
        "cid:image001.png@01D0",
        r"C:\Users\Ann\Open the window\the window.png",
        r"\\server\the window\the.PNG",
        r"C:\the window\the",
    ],
)
def test_alt_text_after_an_address_is_translated_and_the_address_is_not(tmp_path, address):
    def alt_texts(alt):
        drawing = f'<w:r><w:drawing><wp:anchor><wp:docPr id="1" name="a" descr="{alt}"/></wp:anchor></w:drawing></w:r>'
        return texts_of(translated(tmp_path, docx(paragraph(drawing, "Open"))))[1:]

    assert alt_texts(address) == []
    assert alt_texts(f"{address} the window") == [f"{address} {alt_texts('the window')[0]}"]
