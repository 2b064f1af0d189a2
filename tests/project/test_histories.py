"""Random changes to a source and its translation, in each format: no entry goes stale, and no edit is lost."""

import json
import os
import random
from itertools import count, product
from typing import NamedTuple

import pytest

from mtrain_markup.project.glance import Glancer
from mtrain_markup.project.project_file import Project
from mtrain_markup.project.status import status_of
from tests.faults.commands import run
from tests.formats.documents import xliff1, xliff2
from tests.project.support import edit, entries, machine, project, read, record, snapshot, write

SEEDS = int(os.environ.get("HISTORY_SEEDS", "1"))
ROUNDS = 8
WORDS = ["".join(letters) for letters in product("bdfgklmnprst", "aeiou", "bdfgklmnprst", "aiou")]


class Item(NamedTuple):
    key: str
    words: str
    placeholder: str

    @property
    def text(self):
        return f"{self.words} {{{self.placeholder}}}"


def _each(pattern, items):
    return "".join(pattern.format(key=item.key, text=item.text) for item in items)


FORMATS = {
    "keys.json": lambda items: json.dumps({"group": {item.key: item.text for item in items}}, indent=1),
    "list.json": lambda items: json.dumps({"steps": [{"id": 1, "title": item.text} for item in items]}, indent=1),
    "strings.xml": lambda items: (
        "<resources>\n" + _each(' <string name="{key}">{text}</string>\n', items) + "</resources>"
    ),
    "array.xml": lambda items: (
        '<resources><string-array name="a">' + _each("\n<item>{text}</item>", items) + "</string-array></resources>"
    ),
    "app.po": lambda items: _each('msgctxt "{key}"\nmsgid "{text}"\nmsgstr ""\n\n', items),
    "one.xlf": lambda items: xliff1(
        _each('\n<trans-unit id="{key}"><source>{text}</source></trans-unit>', items), languages='source-language="en"'
    ),
    "two.xlf": lambda items: xliff2(
        _each('\n<unit id="{key}"><segment><source>{text}</source></segment></unit>', items), 'srcLang="en"'
    ),
    "page.md": lambda items: _each("{text}\n\n```\n{key}\n```\n\n", items),
    "page.html": lambda items: _each('<p id="{key}">{text}</p>\n', items),
    "keys.yml": lambda items: "group:\n" + _each('  {key}: "{text}"\n', items),
    "app.properties": lambda items: _each("{key} = {text}\n", items),
    "app.strings": lambda items: _each('/* A note */\n"{key}" = "{text}";\n', items),
    "app.resx": lambda items: "<root>" + _each('\n<data name="{key}"><value>{text}</value></data>', items) + "</root>",
    "topic.dita": lambda items: "<topic><body>" + _each('\n<p id="{key}">{text}</p>', items) + "</body></topic>",
    "lines.txt": lambda items: _each("{text}\n", items),
}


class History:
    """What the source says, and the last word that a person has added to the translation of each wording."""

    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), count()
        self.words = iter(self.random.sample(WORDS, len(WORDS)))
        self.items, self.gone, self.signatures = [self.new_item() for _ in range(5)], [], {}

    def new_item(self):
        return Item(f"k{next(self.numbers)}", " ".join(next(self.words) for _ in range(3)), "name")

    def edit_target(self, name):
        """Gives the words whose translation was edited."""
        words, signature = self.random.choice(self.items).words, f"{next(self.words)}ß"
        old = f"{machine(words)} {self.signatures[words]}" if words in self.signatures else machine(words)
        if name.endswith(".properties"):  # The editor shows escapes as letters, and saves them so.
            write(name, read(name).replace("\\u00e9", "é"))
        edit(name, old, f"{machine(words)} {signature}")
        self.signatures[words] = signature
        return words

    def change_source(self, edited):
        """A text that changes together with its own source counts as a person's, so those sources only move."""
        items, at = self.items, self.random.randrange(len(self.items))
        change = self.random.choice(
            [
                "add",
                "rename",
                "move",
                *(() if items[at].words in edited else ["reword", "markup"]),
                *(() if edited else ["remove", "restore"]),
            ]
        )
        if change == "add":
            items.insert(at, self.new_item())
        elif change == "rename":
            items[at] = items[at]._replace(key=f"k{next(self.numbers)}")
        elif change == "move":
            items.insert(self.random.randrange(len(items)), items.pop(at))
        elif change == "markup":
            items[at] = items[at]._replace(placeholder=next(self.words))
        elif change == "reword":
            self.gone.append(items[at])
            items[at] = items[at]._replace(words=f"{items[at].words.rpartition(' ')[0]} {next(self.words)}")
        elif change == "remove" and len(items) > 2:
            self.gone.append(items.pop(at))
        elif change == "restore" and self.gone:
            old = self.gone.pop(self.random.randrange(len(self.gone)))
            self.items = [*(item for item in items if item.key != old.key), old]
            self.gone += [item for item in items if item.key == old.key]

    def expected(self, item):
        signature = self.signatures.get(item.words)
        words = f"{machine(item.words)} {signature}" if signature else machine(item.words)
        return "person" if signature else "machine", f"{words} {{{item.placeholder}}}"


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("name", FORMATS)
def test_no_entry_goes_stale_and_no_edit_is_lost(engine, name, seed):
    history, source, target = History(f"{name} {seed}"), f"en/{name}", f"de/{name}"
    project(source, f"{{lang}}/{name}")
    for _ in range(ROUNDS):
        write(source, FORMATS[name](history.items))
        here = Project.here()
        assert +status_of(here, "de", Glancer()).counts == +status_of(here, "de", None).counts
        assert engine.sync() == 0
        found = [(each.state, each.entry.written_target) for each in entries()]
        order = sorted if name.endswith((".xlf", ".po")) else list  # A new order alone does not change these.
        assert order(found) == order(map(history.expected, history.items))
        everything = str(read(target)) + record()
        assert [each for each in history.signatures.values() if each not in everything] == []
        assert not any(item.words in record() for item in history.items)
        if name.startswith("page"):
            assert all(f"{item.key}" in read(target) for item in history.items)
        before = snapshot()
        assert (run("status"), engine.sync(), engine.starts, snapshot()) == (0, 0, 0, before)
        edited = {history.edit_target(target) for _ in range(history.random.randrange(3))}
        if edited and history.random.random() < 0.5:
            assert engine.sync() == 0 and not engine.starts
            edited = set()
        for _ in range(history.random.randint(1, 3)):
            history.change_source(edited)
