"""Restoring the names of Sphinx's roles, as in :command:`brew` and {ref}`intro`."""

import re
from collections import Counter

from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes import sphinx_roles
from mtrain_markup.placement.repair.revision import RESPELLED, Correction

_NAME = r"\w[\w.:+-]{0,60}?"
_HEAD = re.compile(rf"(?::{_NAME}:|\{{{_NAME}\}})(?=`)")
_DAMAGED_HEAD = re.compile(rf"(?:[:：] ?{_NAME} ?[:：]|\{{ ?{_NAME} ?\}}) ?(?=`[^\s`])")


def restored_roles(source: Segment, target: Segment) -> list[Correction]:
    """A role that is misspelled is respelled. One that is translated is restored if it can be only one."""
    if sphinx_roles.NAME not in {*(tag.syntax for tag in source.tags), *(span.name for span in source.spans)}:
        return []
    lost, strange = Counter(_HEAD.findall(source.render())), []
    edits = []
    for head in _DAMAGED_HEAD.finditer(target.render()):
        spelled = head[0].replace(" ", "").replace("：", ":")
        if lost[spelled] <= 0:
            strange.append(head)
        elif spelled != head[0]:
            edits.append(Correction(*head.span(), spelled, RESPELLED))
        lost[spelled] -= 1
    if len(names := +lost) == 1 and names.total() == len(strange):
        edits += (Correction(*head.span(), next(iter(names)), RESPELLED) for head in strange)
    return edits
