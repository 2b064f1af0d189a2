"""Whether each format's own tools accept a translated file. A judge gives its complaints, or nothing."""

import json
import plistlib
import re
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import html5lib
import javaproperties
import openstep_plist
import yaml
from markdown_it import MarkdownIt
from pyicumessageformat import Parser

PROGRAMS = {"PO": "msgfmt", "Android": "aapt2"}

_TRANSLATED = {"title", "alt", "placeholder", "aria-label", "aria-description", "summary", "label", "abbr"}
_VERBATIM = {"pre", "code", "kbd", "samp", "var", "tt", "script", "style", "textarea"}
_INLINE = re.compile("a|abbr|acronym|b|big|br|cite|code|em|font|i|img|kbd|q|s|samp|small|span|strong|su[bp]|tt|u|var")
_PLURAL_FORMS = ("zero", "one", "two", "few", "many")
_FRONT_MATTER = re.compile(r"\A---\r?\n(.*?)\n---", re.DOTALL)
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def _run(*command):
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    return [done.stderr] if done.returncode else []


def po(source, target):
    with tempfile.TemporaryDirectory() as scratch:
        return _run("msgfmt", "--check", "--use-fuzzy", "-o", Path(scratch, "out.mo"), target)


def android(source, target):
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "res", "values-de", "strings.xml")
        file.parent.mkdir(parents=True)
        file.write_bytes(target.read_bytes())
        return _run("aapt2", "compile", "-o", scratch, file)


def messages(source, target):
    """Every key is there, what is no string is equal, and what was valid ICU still is, with the same arguments."""
    ours, theirs = (dict(_leaves(json.loads(file.read_bytes()))) for file in (source, target))
    complaints = []
    for key, value in ours.items():
        if key not in theirs or (not isinstance(value, str) and theirs[key] != value):
            complaints.append(f"{key} is lost")
        elif isinstance(value, str) and (arguments := _arguments(value)) not in (None, _arguments(theirs[key])):
            complaints.append(f"{key} should have {arguments}: {theirs[key]}")
    return complaints


def _keyed(load):
    """A judge for whom every key is there, a string stays a string, and any other value is equal."""

    def judge(source, target):
        ours, theirs = (dict(_leaves(load(file.read_bytes()))) for file in (source, target))
        return [
            f"{key} is lost"
            for key, value in ours.items()
            if not (isinstance(theirs.get(key), str) if isinstance(value, str) else theirs.get(key) == value)
        ] + [f"{key} is new" for key in theirs.keys() - ours.keys() if key[-1] not in _PLURAL_FORMS]

    return judge


def _yaml(data):
    """Rails's top key is the language, which changes."""
    tree = yaml.safe_load(data) or {}
    is_rails = len(tree) == 1 and re.fullmatch(r"[a-z]{2}(?:[-_]\w+)?", str(*tree))
    return next(iter(tree.values())) if is_rails else tree


def _strings(data):
    text = data.decode("utf-16" if data.startswith((b"\xff", b"\xfe")) else "utf-8-sig")
    return openstep_plist.loads("{" + text + "\n}")


def _resx(data):
    return {each.get("name"): each.findtext("value") for each in ElementTree.fromstring(data).iter("data")}


def _leaves(value, path=()):
    if not isinstance(value, dict | list):
        yield path, value
        return
    for key, member in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _leaves(member, (*path, key))


def _arguments(message):
    def named(nodes):
        for node in nodes:
            if isinstance(node, dict):
                if not node.get("hash"):
                    yield node["name"], node.get("type", ""), node.get("format", "")
                for inner in (node.get("contents", ()), *node.get("options", {}).values()):
                    yield from named(inner)

    try:
        return set(named(Parser({"allow_tags": True}).parse(message)))
    except SyntaxError:
        return None


def html(source, target):
    return _differences(
        *(_tree(html5lib.parse(each.read_bytes(), default_encoding="utf-8")) for each in (source, target))
    )


def xml_document(source, target):
    """It is well-formed, and has the same elements, each in the same parent."""

    def structure(file):
        root = ElementTree.fromstring(file.read_bytes())
        return sorted((parent.tag, child.tag, sorted(child.keys())) for parent in root.iter() for child in parent)

    return _differences(structure(source), structure(target))


def markdown(source, target):
    """The same blocks, the same HTML made of them, and the same keys in the front matter."""

    def structure(file):
        text = file.read_text("utf-8-sig")
        keys = [re.findall(r"(?m)^\s*[\w-]+:", matter) for matter in _FRONT_MATTER.findall(text)]
        body = _FRONT_MATTER.sub("", text)
        blocks = [(token.type, token.tag, token.info) for token in _MARKDOWN.parse(body)]
        return [*keys, *blocks, *_tree(html5lib.parse(_MARKDOWN.render(body)))]

    return _differences(structure(source), structure(target))


def _tree(element):
    """Less what is translated. The inline elements of a sentence may change places."""
    if not isinstance(element.tag, str):
        return [f"<!--{element.text}-->"]
    name, attributes = _name(element), dict(element.attrib)
    is_kept = name in _VERBATIM or attributes.get("translate") == "no"
    translated = {*_TRANSLATED, "lang", "xml:lang", {"meta": "content", "input": "value"}.get(name)}
    shown = sorted((key, "" if key in translated else value) for key, value in attributes.items() if key != "lang")
    nodes, sentence = [f"<{name} {shown}>{' '.join(''.join(element.itertext()).split()) * is_kept}"], []
    for child in element:
        if not isinstance(child.tag, str) or _INLINE.fullmatch(_name(child)):
            sentence.append("".join(_tree(child)))
        else:
            nodes += [*sorted(sentence), *_tree(child)]
            sentence = []
    return [*nodes, *sorted(sentence), f"</{name}>"]


def _name(element):
    return element.tag.rpartition("}")[2]


def _differences(ours, theirs):
    pairs = zip([*ours, None], [*theirs, None], strict=False)
    return [f"{one} became {other}" for one, other in pairs if one != other][:1]


JUDGES = {"PO": po, "Android": android, "JSON": messages, "HTML": html, "Markdown": markdown}
JUDGES |= {"YAML": _keyed(_yaml), "Stringsdict": _keyed(plistlib.loads), "ResX": _keyed(_resx)}
JUDGES |= {"Strings": _keyed(_strings), "Properties": _keyed(javaproperties.loads)}
JUDGES |= dict.fromkeys(("DITA", "DocBook"), xml_document)
