"""mtrain-markup doctor"""

import argparse
import os
from collections.abc import Iterator, Sequence

from mtrain_markup import neural
from mtrain_markup.cli import options
from mtrain_markup.engines.phrase_based.moses.backend import training_programs
from mtrain_markup.errors import EngineError
from mtrain_markup.external import programs
from mtrain_markup.version import __version__

_USES = (
    ("translate --backend moses", programs.DECODING),
    ("train --backend moses", programs.TRAINING),
    ("compact tables", programs.COMPACTING),
    ("transfer --aligner fast-align", programs.ALIGNING),
)


def parser() -> argparse.ArgumentParser:
    return options.new_parser(
        "doctor",
        "Say which of Moses's and fast_align's programs were found, which are missing, and what that rules out.",
        "MOSES_HOME=~/mosesdecoder FASTALIGN_HOME=~/fast_align mtrain-markup doctor",
    )


def run(args: argparse.Namespace) -> int:
    print("\n".join(_report()))
    return 0


def _report() -> Iterator[str]:
    yield f"mtrain-markup {__version__}"
    every = (*programs.TRAINING, *programs.COMPACTING)
    for toolkit in (programs.MOSES, programs.FAST_ALIGN):
        home = os.environ.get(toolkit.variable)
        yield f"\n{toolkit.name} ({toolkit.variable}{f'={home}' if home else ' is not set'})"
        own = [program for program in every if programs.toolkit_of(program) is toolkit]
        for program in own:
            path = programs.find(program)
            yield f"  {program:26}{f'found    {path}' if path else 'missing'}"
        if absent := set(programs.missing(own)):
            lacks_cmph = absent <= set(programs.COMPACTING)
            yield (
                "  Moses was built without cmph, so training keeps text tables."
                if lacks_cmph
                else (f"  {programs.remedy(toolkit)}")
            )
    yield "\nWhat works"
    yield f"  {'the embedded back end':32}available; it needs none of these programs"
    for use, needed in _USES:
        yield f"  {use:32}{_verdict(needed)}"
    verdict = "available" if neural.has_aligner() else f"ruled out: needs onnxruntime. Run: {neural.INSTALL_ALIGNER}"
    yield f"  {'the neural aligner':32}{verdict}"
    lacking = " and ".join(neural.missing())
    verdict = f"ruled out: needs {lacking}. Run: {neural.INSTALL_COMMAND}" if lacking else "available"
    yield f"  {'seq2seq and neural training':32}{verdict}"


def _verdict(needed: Sequence[str]) -> str:
    if absent := programs.missing(needed):
        more = f" and {len(absent) - 4} more" if len(absent) > 4 else ""
        return f"ruled out: needs {', '.join(absent[:4])}{more}"
    if needed is programs.TRAINING:
        try:
            training_programs()
        except EngineError as error:
            return f"ruled out: {error}"
    return "available"
