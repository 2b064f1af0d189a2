"""Finding near matches without reading every pair.

Similarity is one less the edit distance in words, as a share of the longer source. Two sources can be no more similar
than the words that they share allow. So the index lists the pairs that have each word, and only those that share
enough are compared, the most promising first.
"""

import sqlite3
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

# A row lists the pairs of one block that have one word, so adding a pair rewrites only small rows.
SCHEMA = "CREATE TABLE word_index (word_and_block INTEGER PRIMARY KEY, pairs BLOB NOT NULL)"
MOST_WORDS = 250  # a longer source has no near matches

_PAIRS_IN_BLOCK = 1 << 16
_BLOCKS = 1 << 24
_POSTING = np.dtype([("pair", "<u4"), ("length", "u1")])
_MOST_POSTINGS = 200_000  # beyond this, the commonest words are taken to be shared, unread
_COMPARED_TOGETHER = 100
_MOST_COMPARED = 3000


def similarity(words: Sequence[str], others: Sequence[str]) -> float:
    return Levenshtein.normalized_similarity(words, others)


def add(connection: sqlite3.Connection, pairs: Iterable[tuple[int, str]]) -> None:
    """Indexes new pairs, each given as its id and its source's words."""
    postings: defaultdict[int, list[bytes]] = defaultdict(list)
    for number, text in pairs:
        words = text.split()
        if len(words) <= MOST_WORDS:
            posting = number.to_bytes(4, "little") + bytes([len(words)])
            for key in _keys(words):
                postings[key + number // _PAIRS_IN_BLOCK].append(posting)
    for key in sorted(postings):
        old = connection.execute("SELECT pairs FROM word_index WHERE word_and_block = ?", (key,)).fetchone() or ()
        connection.execute("REPLACE INTO word_index VALUES (?, ?)", (key, b"".join([*old, *postings[key]])))


def nearest(connection: sqlite3.Connection, words: Sequence[str], least: float, count: int) -> list[tuple[float, int]]:
    """The similarity and the id of the best pairs, the best first."""
    if not 0 < len(words) <= MOST_WORDS:
        return []
    candidates, bounds = _candidates(connection, words, least)
    best: list[tuple[float, int]] = []
    for start in range(0, min(len(candidates), _MOST_COMPARED), _COMPARED_TOGETHER):
        if len(best) == count and bounds[start] <= best[-1][0]:
            break
        numbers = candidates[start : start + _COMPARED_TOGETHER].tolist()
        rows = connection.execute(f"SELECT id, words FROM pairs WHERE id IN ({','.join('?' * len(numbers))})", numbers)
        best += ((score, number) for number, text in rows if (score := similarity(words, text.split())) >= least)
        best = sorted(best, reverse=True)[:count]
    return best


def _keys(words: Sequence[str]) -> list[int]:
    """A key for each word. A word's second occurrence has another, so that shared keys count shared words."""
    return [
        zlib.crc32(word.encode(errors="replace"), occurrence) * _BLOCKS
        for word, count in Counter(words).items()
        for occurrence in range(count)
    ]


def _candidates(connection: sqlite3.Connection, words: Sequence[str], least: float) -> tuple[np.ndarray, np.ndarray]:
    """The ids of the pairs that may be similar enough, and the highest similarity of each, the highest first."""

    def select(column: str, key: int) -> sqlite3.Cursor:
        query = f"SELECT {column} FROM word_index WHERE word_and_block BETWEEN ? AND ?"
        return connection.execute(query, (key, key + _BLOCKS - 1))

    size = len(words)
    rarest_first = sorted((select("total(length(pairs))", key).fetchone()[0], key) for key in _keys(words))
    rows: list[bytes] = []
    read, unread = 0, size
    for length, key in rarest_first:
        read += length / _POSTING.itemsize
        # With as many unread as a match needs, one that shares only those would be missed.
        if read > _MOST_POSTINGS and unread < least * size * 2 / 3:
            break
        rows += (row for (row,) in select("pairs", key))
        unread -= 1
    postings = np.frombuffer(b"".join(rows), _POSTING)
    postings = postings[(postings["length"] >= least * size) & (postings["length"] <= size / least)]
    both, shared = np.unique(postings["pair"].astype(np.int64) * 256 + postings["length"], return_counts=True)
    numbers, lengths = np.divmod(both[::-1], 256)  # the newest first
    shared = shared[::-1]
    bounds = np.minimum(shared + unread, lengths) / np.maximum(lengths, size)
    order = np.flatnonzero(bounds >= least)
    order = order[np.argsort(-bounds[order], kind="stable")]
    return numbers[order], bounds[order]
