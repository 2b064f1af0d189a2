"""Word alignment with the fast_align model (Dyer et al., 2013) of the sil-thot library."""

import ctypes
import logging
import multiprocessing
import sys
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection

from mtrain_markup.alignment.base import Aligner, Alignment, Sentences
from mtrain_markup.errors import EngineError
from mtrain_markup.progress import SILENT, Advance, Progress

logger = logging.getLogger(__name__)

_UPDATES = 4  # fast_align's five iterations are four updates and the pass that aligns
_PASSES = _UPDATES + 2
_NULL_PROBABILITY = 0.08
_MAX_WORDS = 1000  # the library leaves out longer sentences, so they are aligned up to here
_RESERVED = frozenset({"NULL", "UNKNOWN_WORD", "<UNUSED_WORD>"})  # the library's own vocabulary
_BATCH = 2000
_FORK_FROM_PAIRS = 2000


@dataclass(frozen=True)
class InProcessAligner(Aligner):
    """Like `fast_align -d -o -v`. With two or more threads, Linux trains both directions at once."""

    threads: int = 1
    progress: Progress = SILENT

    def align_both_ways(self, sources: Sentences, targets: Sentences) -> Iterator[tuple[Alignment, Alignment]]:
        sources = [words if len(words) <= _MAX_WORDS else words[:_MAX_WORDS] for words in sources]
        targets = [words if len(words) <= _MAX_WORDS else words[:_MAX_WORDS] for words in targets]
        with self.progress.step("Aligning words", 2 * _PASSES) as advance:
            if self.threads > 1 and len(sources) >= _FORK_FROM_PAIRS and _can_fork():
                forward, reverse = _train_side_by_side(sources, targets, advance)
            else:
                forward, reverse = _train(sources, targets, advance), _train(targets, sources, advance)
        source_start = target_start = 0
        for source, target in zip(sources, targets, strict=True):
            source_end, target_end = source_start + len(source), target_start + len(target)
            yield (
                tuple((i - 1, j) for j, i in enumerate(forward[target_start:target_end]) if i),
                tuple((i, j - 1) for i, j in enumerate(reverse[source_start:source_end]) if j),
            )
            source_start, target_start = source_end, target_end


def _train(given: Sentences, generated: Sentences, advance: Advance) -> "array[int]":
    """For every generated word of the corpus, the position of its given word from 1, or 0 for none."""
    import thot
    from thot.alignment import FastAlignModel

    positions = array("H")
    with _one_openmp_thread(thot.__file__):
        model = FastAlignModel()
        model.variational_bayes = True
        model.fast_align_p0 = _NULL_PROBABILITY
        for source, target in zip(given, generated, strict=True):
            model.add_sentence_pair(_without_reserved_words(source), _without_reserved_words(target))
        model.start_training()
        advance(1)
        for _ in range(_UPDATES):
            model.train()
            advance(1)
        model.end_training()
        for start in range(0, len(given), _BATCH):
            left = [_without_reserved_words(words) for words in given[start : start + _BATCH]]
            right = [_without_reserved_words(words) for words in generated[start : start + _BATCH]]
            for words, (_, matrix) in zip(right, model.get_best_alignments(left, right), strict=True):
                positions.extend(matrix.to_list() or [0] * len(words))
        advance(1)
    return positions


def _without_reserved_words(words: Sequence[str]) -> Sequence[str]:
    if _RESERVED.isdisjoint(words):
        return words
    return [f"{word} " if word in _RESERVED else word for word in words]


@contextmanager
def _one_openmp_thread(library_path: str) -> Iterator[None]:
    """The library's threads add up counts in any order, which would change links from run to run."""
    try:
        library = ctypes.CDLL(library_path)
        before = library.omp_get_max_threads()
    except (OSError, AttributeError):
        logger.debug("sil-thot exposes no OpenMP runtime; OMP_NUM_THREADS=1 keeps its links repeatable")
        yield
        return
    library.omp_set_num_threads(1)
    try:
        yield
    finally:
        library.omp_set_num_threads(before)


def _can_fork() -> bool:
    # The library holds the interpreter lock, so threads gain nothing. Start methods other than
    # fork import the caller's main module again, which would rerun a script without a main guard.
    return sys.platform == "linux" and not multiprocessing.current_process().daemon


def _train_side_by_side(sources: Sentences, targets: Sentences, advance: Advance) -> "tuple[array[int], array[int]]":
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_train_and_send, args=(targets, sources, receiver, sender), daemon=True)
    child.start()
    sender.close()
    try:
        forward = _train(sources, targets, lambda passes: advance(2 * passes))
        return forward, array("H", receiver.recv_bytes())
    except EOFError:
        raise EngineError("word alignment was killed, probably for lack of memory; try one thread") from None
    finally:
        receiver.close()
        child.kill()
        child.join()


def _train_and_send(given: Sentences, generated: Sentences, receiver: Connection, sender: Connection) -> None:
    receiver.close()  # or sending would wait forever once the parent is gone
    with suppress(KeyboardInterrupt, BrokenPipeError):
        sender.send_bytes(_train(given, generated, lambda passes: None).tobytes())
