"""Write docs/reference/commands.md from the commands' parsers: `python -m docs.command_reference`.

It reads the parsers' arguments, since argparse's own help changes with the Python version and the terminal's width.
"""

import argparse
import re
from collections.abc import Iterable
from pathlib import Path
from textwrap import dedent

from mtrain_markup.cli.commands import decode
from mtrain_markup.cli.main import GROUPS, command_named

PAGE = Path(__file__).parent / "reference" / "commands.md"

_INTRODUCTION = """\
<!-- Generated from the parsers. To update it, run: python -m docs.command_reference -->
# Commands and flags

`mtrain-markup COMMAND --help` prints what this page says of that command, and `mtrain-markup --version` the version. \
The exit statuses are in [Limits and faults](limits.md#exit-statuses)."""
_DEFAULT_GROUPS = ("positional arguments", "options")
_SPECIAL = re.compile(r"(?P<code>`[^`]+`)|(?P<flag>(?<![\w-])--[a-z][\w-]*)|(?P<sign>[\\*_<\[&])")


def page() -> str:
    blocks = [_INTRODUCTION]
    for title, commands in GROUPS.items():
        rows = [(f"[`{name}`](#{name})", _prose(summary)) for name, summary in commands.items()]
        blocks.append(_table(_capitalized(title), rows))
    for commands in GROUPS.values():
        for name in commands:
            blocks.append(f"## {name}")
            blocks += _decode() if name == "decode" else _command(command_named(name).parser(), name)
    return "\n\n".join(blocks) + "\n"


def _command(parser: argparse.ArgumentParser, name: str) -> list[str]:
    description, *listing = (parser.description or "").split("\n  ")
    blocks = [_prose(description)] if description else []
    if listing:
        blocks.append(_code("\n".join(listing), "text"))
    subcommands = [action for action in parser._actions if action.nargs == argparse.PARSER]
    for action in subcommands:
        summaries = {each.dest: each.help for each in action._choices_actions}
        for word, subparser in action.choices.items():
            blocks += [f"### {name} {word}: {summaries[word]}", *_command(subparser, f"{name} {word}")]
    if not subcommands:
        blocks += [_code(_usage(parser, f"mtrain-markup {name}")), *_arguments(parser)]
    notes, _, example = (parser.epilog or "").partition("example:\n")
    if notes:
        blocks.append(_code(notes.strip(), "text"))
    if example:
        blocks += ["Example:", _code(dedent(example))]
    return blocks


def _usage(parser: argparse.ArgumentParser, program: str) -> str:
    if parser.usage:
        return parser.usage % {"prog": program}
    flags = [action for action in parser._actions if action.option_strings and action.dest != "help"]
    words = [program, *(_values(action) for action in parser._actions if not action.option_strings)]
    words += [f"{action.option_strings[0]} {_values(action)}" for action in flags if action.required]
    return " ".join([*words, "[options]"] if flags else words)


def _arguments(parser: argparse.ArgumentParser) -> list[str]:
    """One table for the arguments that are in no group of their own, and one for each group."""
    general, groups = [], []
    for group in parser._action_groups:
        rows = [
            (f"`{_spelling(action)}`", _meaning(action))
            for action in group._group_actions
            if action.dest != "help" and action.help != argparse.SUPPRESS
        ]
        if not group.title or group.title in _DEFAULT_GROUPS:
            general += rows
        elif rows:
            heading = f"**{_capitalized(group.title)}.** {_prose(group.description or '')}"
            groups += [heading.strip(), _table("Argument", rows)]
    return [_table("Argument", general), *groups] if general else groups


def _decode() -> list[str]:
    """Its flags are Moses's, which argparse cannot read."""
    usage, description, _ = decode.help_text().split("\n\n")
    rows = []
    for flag in decode.FLAGS:
        names = ", ".join(f"-{name}" for name in (flag.short, flag.name) if name)
        spelling = f"{names} {flag.values}".strip()
        rows.append((f"`{spelling}`", _prose(flag.help)))
    return [_prose(description), _code(usage.removeprefix("usage: ")), _table("Argument", rows)]


def _spelling(action: argparse.Action) -> str:
    return f"{', '.join(action.option_strings)} {_values(action)}".strip()


def _values(action: argparse.Action) -> str:
    if action.nargs == 0:
        return ""
    if isinstance(action.metavar, tuple):
        return " ".join(action.metavar)
    name = action.metavar or ("|".join(map(str, action.choices)) if action.choices else action.dest.upper())
    if isinstance(action.nargs, int):
        return " ".join([name] * action.nargs)
    return {"?": f"[{name}]", "*": f"[{name}...]", "+": f"{name}..."}.get(action.nargs or "", name)


def _meaning(action: argparse.Action) -> str:
    text = action.help or ""
    if isinstance(action, argparse.BooleanOptionalAction):  # some releases of Python 3.10 add this to the help
        text = text.removesuffix(" (default: %(default)s)")
    return _prose(text % vars(action))


def _prose(text: str) -> str:
    """Flags become code, and signs that Markdown would read are escaped."""

    def as_markdown(match: re.Match[str]) -> str:
        return match["code"] or (f"`{match['flag']}`" if match["flag"] else f"\\{match['sign']}")

    return _SPECIAL.sub(as_markdown, " ".join(text.split()))


def _capitalized(text: str) -> str:
    return text[0].upper() + text[1:]


def _table(heading: str, rows: Iterable[tuple[str, str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    return "\n".join([f"| {heading} | Meaning |", "|---|---|", *lines])


def _code(text: str, language: str = "sh") -> str:
    return f"```{language}\n{text}\n```"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
