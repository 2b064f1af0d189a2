"""Edits as the editor in the browser sends them."""

import json
import re


def rows_of(review):
    while review.advance():
        pass
    return json.loads(json.dumps(sorted(review.news(0)["rows"], key=lambda row: row["rank"])))


def spelled(pieces):
    return "".join(each if isinstance(each, str) else each[0] for each in pieces)


def row_with(review, words):
    return next(row for row in rows_of(review) if words in spelled(row["source"]))


def kinds_of(row):
    return [kind for _, kind, _ in row["notes"]]


def typed(row, template):
    """In the template, ‹0› stands for the source's first chip."""
    chips = [each for each in row["source"] if not isinstance(each, str)]
    return [chips[int(each)] if odd % 2 else each for odd, each in enumerate(re.split(r"‹(\d+)›", template)) if each]


def save(review, row, template=None, **more):
    pieces = row["target"] if template is None else typed(row, template)
    return review.answer("save", {"id": row["id"], "version": row["version"], "pieces": pieces, **more})


def xliff(*units, state="needs-review-translation"):
    """Each unit is a source and a target."""
    body = "".join(
        f'<trans-unit id="u{number}"><source>{source}</source><target state="{state}">{target}</target></trans-unit>\n'
        for number, (source, target) in enumerate(units, 1)
    )
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n'
        f'<file original="a" datatype="plaintext" source-language="en" target-language="de"><body>\n{body}'
        "</body></file></xliff>\n"
    )
