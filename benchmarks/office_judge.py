"""Whether a translated Word or PowerPoint file has all that its source has. It shares no code with the product."""

import zipfile
from collections import Counter

import docx
import pptx
from lxml import etree

# A translation has other runs, and these come and go with them.
_OF_RUNS = {"r", "t", "proofErr", "lastRenderedPageBreak", "softHyphen", "noBreakHyphen"}
_OF_DIRECTION = {"pPr", "endParaRPr", "tblPr", "bidi", "bidiVisual"}
_TRANSLATED = {"descr", "title", "alt", "tooltip", "string", "displayText"}
_WITH_FIXED_TEXT = {"instrText", "delText", "delInstrText", "f"}
_UNSEEN = {"lang", "altLang", "noProof", "dirty", "err", "smtClean", "rtl", "cs", "bCs", "iCs", "szCs", "webHidden"}
_READERS = {".docx": docx.Document, ".pptx": pptx.Presentation}


def _name(tag):
    return tag.rpartition("}")[2]


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _opens(path):
    try:
        _READERS[path.suffix](str(path))
    except Exception:  # Each reader has faults of its own kinds, and neither reads strict files.
        return False
    return True


def _inventory(element, found):
    """Counts each element with its attributes, except runs and their formatting."""
    name = _name(element.tag)
    if name == "rPr":
        return found
    if name not in _OF_RUNS | _OF_DIRECTION:
        fixed = sorted(each for each in element.items() if _name(each[0]) not in _TRANSLATED)
        is_free = name in ("tblCaption", "tblDescription")
        found[name, () if is_free else tuple(fixed), element.text if name in _WITH_FIXED_TEXT else None] += 1
    for child in element.iterchildren("*"):
        _inventory(child, found)
    return found


def _disorder(root):
    """Counts the ends that come before their starts, of fields and of ranges."""
    depth, started, faults = 0, set(), 0
    for element in root.iter("*"):
        name, values = _name(element.tag), {_name(key): value for key, value in element.items()}
        if name == "fldChar":
            faults += values.get("fldCharType") != "begin" and not depth
            depth += {"begin": 1, "end": -1}.get(values.get("fldCharType"), 0)
        elif name == "instrText":
            faults += not depth
        elif name.endswith("Start"):
            started.add((name[:-5], values.get("id")))
        elif name.endswith("End") and "id" in values:
            faults += (name[:-3], values["id"]) not in started
    return faults


def office(source, target):
    ours, theirs = parts(source), parts(target)
    complaints = [f"{name} is lost" for name in ours if name not in theirs]
    if _opens(source) and not _opens(target):
        complaints.append("its reader does not open it")
    for name in (name for name in ours if theirs.get(name, ours[name]) != ours[name]):
        roots = [etree.fromstring(side[name]) for side in (ours, theirs)]
        before, after = (_inventory(root, Counter()) for root in roots)
        complaints += [f"{name} lacks {each}" for each in before - after]
        complaints += [f"{name} has gained {each}" for each in after - before]
        if _disorder(roots[1]) > _disorder(roots[0]):
            complaints.append(f"{name} has a field or a range that ends before it starts")
    return complaints


def formatted_letters(path):
    """Each character but spaces, with its part and the properties that its run states and a reader could see."""
    found = []
    for name, data in parts(path).items():
        for text in etree.fromstring(data).iter("{*}t") if name.endswith(".xml") and b":t" in data else ():
            properties = text.getparent().find("{*}rPr")
            stated = set() if properties is None else {(key, value) for key, value in properties.items()}
            for each in () if properties is None else properties.iterchildren("*"):
                stated.add((_name(each.tag), tuple(sorted(each.attrib.values()))))
            seen = frozenset(each for each in stated if each[0] not in _UNSEEN)
            found += ((name, letter, seen) for letter in text.text or "" if not letter.isspace())
    return found
