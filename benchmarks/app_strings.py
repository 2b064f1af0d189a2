"""Apps' translated strings with an empty tag for each placeholder, as a CAT tool has them."""

import json
import random
import re
from html import escape
from itertools import count

import polib
from lxml import etree

# For each project: its English file, if it has one, and a pattern for the files of a language.
_ANDROID = "**/res/values/strings.xml", "**/res/values-{}*/strings.xml"
_GETTEXT = None, "po/{}*.po"
_JSON = "**/en.json", "**/{}*.json"
PROJECTS = {
    "fit": {
        "amaze": _ANDROID,
        "tusky": _ANDROID,
        "gpodder": _GETTEXT,
        "nautilus": _GETTEXT,
        "kuma": _JSON,
        "overseerr": _JSON,
        "excalidraw": _JSON,
        "antennapod": _ANDROID,
        "newpipe": _ANDROID,
        "quodlibet": _GETTEXT,
        "sphinx": (None, "**/{}*/LC_MESSAGES/sphinx.po"),
        "elk": _JSON,
        "piped": _JSON,
        "mealie": ("**/en-US.json", "**/{}*.json"),
    },
    "check": {
        "django": (None, "**/admin/locale/{}*/LC_MESSAGES/django.po"),
        "po4a": (None, "po/bin/{}*.po"),
        "terminal": _GETTEXT,
        "zulip": ("**/messages_en.json", "**/messages_{}*.json"),
    },
}

_PLACEHOLDER = re.compile(r"%(?:(\d)\$|\((\w+)\))?[.'\d]*l?[sdufir]|\{\{? ?(\w*) ?\}\}?")
_OTHER_MARKUP = re.compile(r"[<>{}%|\\\n_]")


def pairs_of(folder, half, language):
    """The English strings that have placeholders and no other markup, with their translations, in a random order."""
    found = {}
    for project, (english, pattern) in PROJECTS[half].items():
        for path in sorted((folder / project).glob(pattern.format(language)))[:1]:
            if english:
                ours, theirs = _strings(min((folder / project).glob(english))), _strings(path)
                texts = [(text, theirs[key]) for key, text in ours.items() if key in theirs]
            else:
                texts = [(each.msgid, each.msgstr) for each in polib.pofile(str(path)).translated_entries()]
            found.update(pair for each in texts if (pair := _tagged_pair(*each)))
    return random.Random(1).sample(sorted(found.items()), len(found))


def _strings(path):
    if path.suffix == ".json":
        return dict(_leaves(json.loads(path.read_bytes())))
    strings = etree.parse(path).findall("string")
    return {each.get("name"): re.sub(r"""\\(['"])""", r"\1", each.text or "") for each in strings if not len(each)}


def _leaves(tree, key=""):
    if isinstance(tree, dict):
        return [leaf for name, branch in tree.items() for leaf in _leaves(branch, f"{key}.{name}")]
    return [(key, tree)] if isinstance(tree, str) else []


def _tagged_pair(source, target):
    if source == target or any(_OTHER_MARKUP.search(_PLACEHOLDER.sub("x", side)) for side in (source, target)):
        return None
    pair = _tagged(source), _tagged(target)
    ours, theirs = (sorted(re.findall("<.*?>", side)) for side in pair)
    has_words = all(re.search(r"[^\W\d]", re.sub("<.*?>", "", side)) for side in pair)
    return pair if ours and ours == theirs and has_words else None


def _tagged(text):
    positions = count(1)
    return _PLACEHOLDER.sub(
        lambda match: f'<x id="{match[1] or match[2] or match[3] or next(positions)}"/>', escape(text, False)
    )
