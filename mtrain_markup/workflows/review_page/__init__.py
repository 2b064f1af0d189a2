"""One self-contained page that shows translations, the worst first. The server's editor uses the same modules."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Collection, Iterable, Sequence
from importlib.resources import files
from string import Template

from mtrain_markup.markup.result import Problem, Result
from mtrain_markup.workflows.review_page.rows import Row, row

__all__ = ["ReviewPage", "Row", "render", "row"]

_ROW_MODULES = ("dom.js", "rows.js")
_LIST_MODULES = (*_ROW_MODULES, "list.js")
_MODULE_SYNTAX = re.compile(r"^import .*\n|^export ", re.MULTILINE)


class ReviewPage:
    """The page that `--html` writes. It may start with the `rows` of a `Review`."""

    def __init__(self, title: str = "Review", *, syntaxes: Collection[str] = (), rows: Iterable[Row] = ()) -> None:
        self._title, self._syntaxes = title, syntaxes
        self._rows = list(rows)

    def add(self, place: str, result: Result, mended: Sequence[Problem] = ()) -> Row:
        """Add a segment. Its row comes back as plain data, for the function `tableRow` of `script`."""
        self._rows.append(added := row(place, result, self._syntaxes, mended))
        return dict(added)

    def html(self) -> str:
        return render(self._rows, self._title)

    @staticmethod
    def style() -> str:
        """The CSS for showing rows in another page."""
        return _asset("rows.css")

    @staticmethod
    def script() -> str:
        """The JavaScript for that."""
        return _joined(_ROW_MODULES)

    @staticmethod
    def modules() -> dict[str, str]:
        """The same code as JavaScript modules, with one for the list and its filters, by their file names."""
        return {name: _asset(name) for name in _LIST_MODULES}


def render(rows: Iterable[Row], title: str) -> str:
    """The browser builds only the rows that are looked at, so a page of any length opens quickly."""
    ordered = sorted(rows, key=lambda each: each["rank"])
    data = json.dumps(ordered, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    style, script = ReviewPage.style(), _joined((*_LIST_MODULES, "report.js"))
    policy = f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'"
    page = Template(_asset("page.html"))
    return page.substitute(title=html.escape(title), policy=policy, style=style, script=script, rows=data)


def _asset(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")


def _joined(modules: Iterable[str]) -> str:
    """A page that is one file cannot import, so it has its modules one after another."""
    return '"use strict";\n' + "\n".join(_MODULE_SYNTAX.sub("", _asset(name)) for name in modules)


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
