"""Java's .properties and .NET's .resx."""

import pytest

import mtrain_markup
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.table import format_of
from mtrain_markup.workflows.folders import destinations
from tests.formats.developer import replacing, translation
from tests.formats.documents import saved


def properties(folder, content, new, existing=None):
    return translation(folder, "messages.properties", content, existing, using=replacing("file", new))


def entries(path):
    return format_of(Input(path)).open(Input(path), None, OpenOptions()).entries()


def test_properties_are_read_as_java_reads_them(tmp_path):
    content = (
        "# no entry \\\na = one \\\n    two\\u0020\\uD83D\\uDE00\n! nor this\n  b\\ c:\\=x\\ty\r\nd   e f\n"
        "g\\\n  h=\\\n  # text\ni=ends\\\\\nj\nk=cut\\"
    )
    found = {each.unit: each.source.render() for each in entries(saved(tmp_path, content, "a.properties"))}
    assert found == {"a": "one two 😀", "b c": "=x\ty", "d": "e f", "gh": "# text", "i": "ends\\", "j": "", "k": "cut"}


@pytest.mark.parametrize(
    ("others", "written"),
    [
        (b"", rb"T\u00fcr \u0416"),
        ("# Zoë\n".encode(), rb"T\u00fcr \u0416"),
        (b"b=\\u00C9\n", rb"T\u00FCr \u0416"),
        ("b=É\n".encode(), "Tür Ж".encode()),
        (b"b=\xc9\n", b"T\xfcr \\u0416"),
    ],
)
def test_new_characters_are_written_as_the_file_has_its_own(tmp_path, others, written):
    assert properties(tmp_path, others + b"a=my file\n", "Tür Ж") == others + b"a=my " + written + b"\n"


def test_new_entries_get_lines_of_their_own_in_the_translations_encoding(tmp_path):
    source = "a=my file\nb=É\nc=my file\n".encode()
    assert properties(tmp_path, source, "Ж", existing=b"b=\xe9") == b"a=my \\u0416\nb=\xe9\nc=my \\u0416"


@pytest.mark.parametrize(
    "expected",
    [
        "a=Open l''eau {0}\nb=Open l'eau\n",
        "a=Open l''eau\nb=It isn''t\n",
        "a={0,choice,0#no water|1#one water} in l''eau\n",
    ],
)
def test_an_apostrophe_is_doubled_where_message_format_reads_it(tmp_path, expected):
    source = expected.replace("l''eau", "file").replace("l'eau", "file")
    assert properties(tmp_path, source, "l'eau") == expected


@pytest.mark.parametrize(
    ("suffix", "source", "target"),
    [
        (".properties", "a=Open {0}", "a=Ouvrir l'objet {0}"),
        (".resx", *(f'<root><data name="a"><value>{text}</value></data></root>' for text in ("Open {0}", "Auf {0} }"))),
    ],
)
def test_check_finds_what_cannot_be_formatted(tmp_path, suffix, source, target):
    (found,) = mtrain_markup.check_files(saved(tmp_path, source, f"en{suffix}"), saved(tmp_path, target, f"fr{suffix}"))
    assert [each.severity for each in found.result.problems] == ["error"]


def test_only_the_strings_of_a_resx_are_translated(tmp_path):
    expected = """<root>
  <!-- <data name="Example"><value>a file</value></data> -->
  <resheader name="resmimetype"><value>a file</value></resheader>
  <metadata name="m"><value>a file</value></metadata>
  <data name="a" xml:space="preserve"><value>A &lt;b&gt;R&amp;D&lt;/b&gt; {0}</value></data>
  <data name="b" type="System.String, mscorlib"><value><![CDATA[My R&D]]></value><comment>A file</comment></data>
  <data name="c" type="System.Resources.ResXFileRef, System.Windows.Forms"><value>a file</value></data>
  <data name="d" mimetype="application/x-microsoft.net.object.binary.base64"><value>file</value></data>
  <data name="&gt;&gt;button.Name"><value>file</value></data>
  <data name="button.ImageKey"><value>file</value></data>
  <data name="e"><value>A file</value><comment>{Locked}</comment></data>
  <data name="f"><value>A file type and R&amp;D</value><comment>{Locked="file type"}</comment></data>
</root>"""
    source = expected.replace("R&amp;D", "file").replace("R&D", "file")
    written = translation(tmp_path, "Strings.resx", source, using=replacing("file", "R&D"))
    assert written == expected.replace("&lt;b&gt;R&amp;D", "&lt;b&gt;R&amp;amp;D")  # It is HTML there.
    assert entries(tmp_path / "Strings.resx")[1].notes.comment == "A file"


def test_settings_in_a_folder_are_not_translated(tmp_path):
    root = tmp_path / "project" / "src"
    files = {"en/mkdocs.yml": "site_name: My docs", "gradle.properties": "a=b c", "Form.resx": "<root></root>"}
    wanted = {"app.yml": "en:\n  a: b", "i18n/app.yaml": "a: b", "messages.properties": "a=b", "Ui.properties": "a=b"}
    for name, content in (files | wanted | {"Ui_de.properties": "a=c"}).items():
        file = root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content)
    assert {each.relative_to(root).as_posix() for each in destinations([root], tmp_path / "out", "en", None)} == {
        *wanted
    }


def test_a_message_whose_key_ends_like_a_property_is_translated(tmp_path):
    expected = """<root><data name="Error.Source"><value>No such Datei</value></data>
<data name="Logo.Source"><value>file</value></data></root>"""
    source = expected.replace("Datei", "file")
    assert translation(tmp_path, "Strings.resx", source, using=replacing("file", "Datei")) == expected


def test_names_of_classes_and_addresses_in_a_bundle_stay(tmp_path):
    kept = "a=org.example.Profile\nb=jdbc:h2:mem:file\n"
    assert properties(tmp_path, f"{kept}c=A file\n", "Datei") == f"{kept}c=A Datei\n"
