"""A server whose engines do as the text says. Run it with a folder for its signals, and NAME=NUMBER for any limit."""

import os
import sys
import time
from functools import partial
from pathlib import Path

from mtrain_markup import EngineError, system
from mtrain_markup.server.engines import Offer, Setup


class Scripted:
    """Copies its input, except for `die`, `refuse`, `crash`, `pid` and `hold NAME`."""

    syntaxes = ()

    def __init__(self, folder, languages, **choices):
        self.folder = folder
        self.source_language, self.target_language = languages

    def translate_all(self, segments, copy_elements=()):
        from mtrain_markup import Result

        return [Result(self._answer(text), source=text) for text in segments]

    def _answer(self, text):
        word, _, name = text.partition(" ")
        if word == "die":
            os._exit(1)
        if word == "refuse":
            raise EngineError("The service refused its key.")
        if word == "crash":
            raise RuntimeError(text)
        if word == "hold":
            (self.folder / f"{name}.held").write_text(str(os.getpid()))
            while not (self.folder / f"{name}.free").exists():
                time.sleep(0.01)
        return str(os.getpid()) if word == "pid" else text

    def close(self):
        pass


def main(folder, *settings):
    from mtrain_markup.cli.console import show_log
    from mtrain_markup.server import limits
    from mtrain_markup.server.lifecycle import serve
    from mtrain_markup.server.listener import address_of, listen
    from tests.server.scripted import Scripted  # by a name that the workers can import

    for setting in settings:
        name, _, number = setting.partition("=")
        setattr(limits, name, int(number))
    offers = [Offer(partial(Scripted, Path(folder), pair)) for pair in (("de", "en"), ("fr", "en"), ("en", "pt_BR"))]
    with show_log(), listen("127.0.0.1", 0, beyond_loopback=False) as listener:
        announce = lambda pairs: print(address_of(listener), file=sys.stderr, flush=True)  # noqa: E731
        serve(Setup(offers, system.leave_stopping_to_parent), listener, 1, os.environ.get("KEY"), announce)


if __name__ == "__main__":
    main(*sys.argv[1:])
