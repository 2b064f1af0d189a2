"""The compiled loops. Words are escaped, ranges half-open, and failures raise EngineError."""

from collections.abc import Callable, Sequence
from mmap import mmap
from typing import Any, Protocol

from numpy.typing import NDArray

class Readable(Protocol):
    @property
    def name(self) -> object: ...
    def read(self, size: int, /) -> bytes: ...

class Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...

class Resources:
    def __init__(self, scratch: bytes, memory_bytes: int, threads: int, /) -> None: ...

def estimate_language_model(text: Readable, order: int, arpa: Writable, /) -> None: ...
def build_tables(
    source: Readable,
    target: Readable,
    alignment: Readable,
    phrases: Writable,
    reordering: Writable,
    lex_f2e: Writable,
    lex_e2f: Writable,
    resources: Resources,
    advance_percent: Callable[[int], object],
    /,
) -> int: ...

class PhraseTable:
    def __init__(self, copy: memoryview, name: str, /) -> None: ...
    @staticmethod
    def compile(text: Readable, copy: Writable, resources: Resources, /) -> None: ...

class ReorderingTable:
    def __init__(self, copy: memoryview, name: str, /) -> None: ...
    @staticmethod
    def compile(text: Readable, copy: Writable, resources: Resources, /) -> None: ...

class LanguageModel:
    def __init__(self, copy: memoryview, name: str, /) -> None: ...
    @staticmethod
    def compile(text: Readable, copy: Writable, resources: Resources, /) -> None: ...
    def score(self, words: Sequence[str], /) -> float:
        """The natural logarithm of the sentence's probability, with <s> and </s>."""
    def choose_spellings(self, words: Sequence[Sequence[str]], /) -> list[int]:
        """For each word's spellings, the index of the one in the likeliest sentence."""

class Settings:
    def __init__(
        self,
        pop_limit: int,
        stack_size: int,
        distortion_limit: int,
        table_limit: int,
        max_phrase_length: int,
        beam_threshold: float,
    ) -> None: ...

class Input:
    def __init__(
        self,
        words: Sequence[bytes],
        forced: Sequence[tuple[int, int, bytes, float]],
        zones: Sequence[tuple[int, int]],
        walls: Sequence[int],
        xml_mode: str,
        /,
    ) -> None: ...

class Result:
    @property
    def text(self) -> bytes: ...
    @property
    def links(self) -> list[tuple[int, int]]: ...
    @property
    def phrases(self) -> list[tuple[int, int, int, int]]: ...
    @property
    def features(self) -> list[float]: ...
    @property
    def score(self) -> float: ...

class Decoder:
    def __init__(
        self,
        phrases: PhraseTable,
        reordering: ReorderingTable | None,
        language: LanguageModel,
        weights: Sequence[float],
        settings: Settings,
    ) -> None: ...
    def translate(self, sentence: Input, count: int, distinct: bool, /) -> list[Result]: ...

class Prior:
    def __init__(self, weights: Sequence[float], strength: float, /) -> None: ...

class CandidatePool:
    def __init__(self, references: Sequence[str], /) -> None: ...
    def extend(self, decoder: Decoder, inputs: Sequence[Input], first: int, count: int, threads: int, /) -> int: ...
    def decoded_bleu(self) -> float: ...
    def climb(
        self,
        starts: Sequence[Sequence[float]],
        directions: Sequence[Sequence[float]],
        prior: Prior,
        longest_step: float,
        threads: int,
        /,
    ) -> list[tuple[list[float], float]]: ...

FIRST_WORD_ID: int

def grow_diag_final_and(forward: list[tuple[int, int]], reverse: list[tuple[int, int]], /) -> list[tuple[int, int]]: ...

class SoftAligner:
    def __init__(self, earlier: bytes | mmap) -> None: ...
    def add(self, source: bytes, target: bytes, /) -> int: ...
    def run_pass(self, with_jumps: bool, seed: int, threads: int, /) -> None: ...
    def best_links(
        self, first: int, last: int, every_word: bool, threads: int, /
    ) -> list[list[list[tuple[int, int]]]]: ...
    def merged_links(self, first: int, last: int, threads: int, /) -> bytes: ...
    def frequencies(self, pair: int, side: int, /) -> bytes: ...
    def state(self) -> bytes: ...
    def restore(self, state: bytes, /) -> None: ...
    def counts(self) -> bytes: ...

def count_table(slots: bytes, /) -> bytes: ...

BASIC_COLUMNS: int
CONTEXT_COLUMNS: int
FAMILIARITY_COLUMNS: int
LEXICAL_COLUMNS: int
LEXICAL_SLOTS: int

_Tokens = Sequence[tuple[str, int, int]]
_Range = tuple[int, int]

def link_fragments(
    aligners: Sequence[SoftAligner],
    pair: int,
    fragments: Sequence[_Tokens],
    tokenizations: Sequence[Sequence[_Tokens]],
    guides: Sequence[bytes],
    least: float,
    with_affinities: bool,
    /,
) -> tuple[bytes, bytes, list[tuple[int, int]]]: ...

class Concordance:
    def __init__(self, pairs: Sequence[tuple[str, str]], /) -> None: ...

class Fragments:
    def __init__(
        self,
        text: str,
        fragments: _Tokens,
        spellings: bytes,
        words: _Tokens,
        word_spellings: bytes,
        tokenizations: Sequence[_Tokens],
        frequencies: Sequence[bytes],
        /,
    ) -> None: ...

class PairEvidence:
    def __init__(
        self,
        source: Fragments,
        target: Fragments,
        probabilities: NDArray[Any],
        affinities: NDArray[Any] | None,
        encoder_scores: NDArray[Any] | None,
        /,
    ) -> None: ...
    def describe(
        self,
        concordance: Concordance,
        contents: Sequence[_Range],
        elements: Sequence[tuple[_Range, bool, int, Sequence[float], Sequence[_Range]]],
        /,
    ) -> tuple[list[int], bytes, bytes, bytes]: ...
    def support(self, content: _Range, span: _Range, is_pair: bool, /) -> tuple[float, float]: ...
    def link(self, source: int, target: int, /) -> float: ...

class Ranker:
    def __init__(
        self,
        lexical: NDArray[Any],
        first: NDArray[Any],
        second: NDArray[Any],
        output: NDArray[Any],
        columns: Sequence[int],
        slots: int,
        /,
    ) -> None: ...
    def rank(
        self, dense: NDArray[Any], lexical: NDArray[Any], rows: Sequence[int], most: int, reach: float, /
    ) -> list[tuple[int, float]]: ...
