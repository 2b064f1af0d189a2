"""The codes of Phrase's bilingual files. Anywhere else, {1} is a placeholder that a translator types."""

from mtrain_markup.markup.syntaxes.base import Rule, table

NAME = "phrase"

read = table([Rule("{", r"(?<!\{) \{ (?:\d{1,4}|j) \}", "value", NAME, "point")])
