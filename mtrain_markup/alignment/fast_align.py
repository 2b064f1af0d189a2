"""Word alignment with the real fast_align and atools."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import zip_longest
from pathlib import Path

from mtrain_markup.alignment.links import Alignment
from mtrain_markup.alignment.pharaoh import parse_links
from mtrain_markup.errors import InputError
from mtrain_markup.external import programs
from mtrain_markup.external.children import Command
from mtrain_markup.external.steps import Step
from mtrain_markup.progress import SILENT, Progress

Pairs = Iterable[tuple[Sequence[str], Sequence[str]]]

_TRAINING_FLAGS = ("-i", "corpus", "-d", "-o", "-v")
_MERGING_FLAGS = ("-i", "forward", "-j", "reverse", "-c", "grow-diag-final-and")
_DIRECTIONS = {"forward": (), "reverse": ("-r",)}
# Its threads add up counts in any order, which would change links from run to run.
_ONE_THREAD = {"OMP_NUM_THREADS": "1"}


class FastAlignAligner:
    """Aligns words with `fast_align -d -o -v`. With two or more threads, both directions run at once.

    Work files go below `scratch`, by default the system's temporary folder. Logs are kept in `logs`, if given.
    """

    def __init__(
        self, threads: int = 1, progress: Progress = SILENT, scratch: Path | None = None, logs: Path | None = None
    ) -> None:
        self._programs = programs.require(programs.ALIGNING, "Aligning with fast_align", "choose another aligner")
        self._threads, self._progress, self._scratch, self._logs = threads, progress, scratch, logs

    def align_stream(self, pairs: Pairs) -> Iterator[Alignment]:
        """Yield each pair's sorted grow-diag-final-and links, without holding the corpus. An empty side has none."""
        with self._trained(pairs) as run:
            merged = run.symmetrize()
            for lengths in run.lengths:
                yield next(merged) if all(lengths) else ()

    @contextmanager
    def _trained(self, pairs: Pairs) -> Iterator["_AlignmentFiles"]:
        with tempfile.TemporaryDirectory(prefix="mtrain-markup-", dir=self._scratch) as folder:
            run = _AlignmentFiles(self._programs, Path(folder), self._logs, pairs)
            with self._progress.step("Aligning words with fast_align", len(_DIRECTIONS)) as advance:
                for directions in [list(_DIRECTIONS)] if self._threads > 1 else [[name] for name in _DIRECTIONS]:
                    run.train(directions)
                    advance(len(directions))
            yield run


class _AlignmentFiles:
    """Holds one corpus's work files. Pairs with an empty side are left out, as one would blank the whole output."""

    def __init__(self, found: Mapping[str, Path], folder: Path, logs: Path | None, pairs: Pairs) -> None:
        self._programs, self._folder = found, folder
        titles = {name: (f"Word alignment ({name})", f"fast_align-{name}") for name in _DIRECTIONS}
        titles["merged"] = ("Symmetrizing the word alignment", "atools")
        self._steps = {name: Step(*title, logs or folder, logs is not None) for name, title in titles.items()}
        self.lengths: list[tuple[int, int]] = []
        # Words become numbers, so that none is taken for a separator or split at a tab.
        numbers: dict[str, str] = {}
        with (folder / "corpus").open("w", encoding="ascii") as corpus:
            for source, target in pairs:
                self.lengths.append((len(source), len(target)))
                if source and target:
                    sides = (
                        [numbers.get(word) or numbers.setdefault(word, str(len(numbers))) for word in words]
                        for words in (source, target)
                    )
                    corpus.write(" ||| ".join(map(" ".join, sides)) + "\n")
        self._usable = list(filter(all, self.lengths))

    def train(self, directions: Sequence[str]) -> None:
        if not self._usable:
            return
        with ExitStack() as stack:
            waits = []
            for name in directions:
                command: Command = [self._programs["fast_align"], *_TRAINING_FLAGS, *_DIRECTIONS[name]]
                running = self._steps[name].start(command, self._folder, None, self._folder / name, _ONE_THREAD)
                waits.append(stack.enter_context(running))
            for wait in waits:
                wait(lambda: None)
        for name in directions:
            self._check(name, "fast_align")

    def symmetrize(self) -> Iterator[Alignment]:
        if self._usable:
            command: Command = [self._programs["atools"], *_MERGING_FLAGS]
            self._steps["merged"].run(command, self._folder, stdout=self._folder / "merged")
            self._check("merged", "atools")
        return self.links("merged")

    def links(self, name: str) -> Iterator[Alignment]:
        if self._usable:
            with (self._folder / name).open(encoding="ascii", errors="replace") as lines:
                yield from (tuple(sorted(parse_links(line))) for line in lines)

    def _check(self, name: str, program: str) -> None:
        if fault := alignment_fault(self._folder / name, self._usable):
            raise self._steps[name].failure(f"the output of {program} {fault}")


def alignment_fault(path: Path, lengths: Iterable[tuple[int, int]]) -> str | None:
    """Say what is wrong with a file of links for pairs of these lengths, in words that follow the file's name."""
    is_linked = False
    with path.open(encoding="ascii", errors="replace") as lines:
        for number, (line, size) in enumerate(zip_longest(lines, lengths), 1):
            if line is None:
                return f"ends after {number - 1} lines, before the corpus does"
            if size is None:
                return f"has more lines than the corpus's {number - 1}"
            try:
                links = parse_links(line)
            except InputError as error:
                return f"is unreadable in line {number}: {error}"
            if any(source >= size[0] or target >= size[1] for source, target in links):
                return f"links a word beyond the sentence in line {number}"
            is_linked = is_linked or bool(links)
    return None if is_linked else "holds no link at all"
