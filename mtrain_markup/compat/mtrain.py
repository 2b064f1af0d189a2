"""What mtrain's two commands do beyond `train` and `translate`."""

import json
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from mtrain_markup.engines.phrase_based.engine import PhraseBasedEngine
from mtrain_markup.engines.phrase_based.engine_folder import MANIFEST
from mtrain_markup.engines.phrase_based.retokenizing import Pretokenized, tightened
from mtrain_markup.engines.phrase_based.strategies import PLAIN_STRATEGY
from mtrain_markup.errors import InputError
from mtrain_markup.evaluation.scores import score
from mtrain_markup.formats.corpus import Corpus
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Result
from mtrain_markup.markup.segment import Segment
from mtrain_markup.pipeline import Pipeline
from mtrain_markup.progress import Progress
from mtrain_markup.text.casing import SENTENCE_ENDS, sentence_starts
from mtrain_markup.text.tokenizing import HYPHEN, Tokenizer
from mtrain_markup.workflows.translate import Translator, results_of

logger = logging.getLogger(__name__)

XML_INPUTS = {
    "pass-through": "pass-through",
    "strip": "strip",
    "strip-reinsert": "hybrid-reinsertion",
    "mask": "alignment-masking",
}


def strategy_for(xml_input: str | None, masking: str | None) -> str:
    """Name the strategy that mtrain's two flags ask for. URLs and e-mail addresses are masked under every one."""
    if masking and xml_input in (None, "mask"):
        return f"{masking}-masking"
    return XML_INPUTS[xml_input] if xml_input else PLAIN_STRATEGY


def engine_in(folder: Path) -> Path:
    """Locate the engine for mtrain's output folder: the folder itself, or `engine` in it if it has other files."""
    if (folder / MANIFEST).is_file() or not folder.is_dir():
        return folder
    return folder / "engine" if any(folder.iterdir()) or folder.samefile(Path.cwd()) else folder


def refuse_mtrain_engine(folder: Path) -> None:
    """Refuse a folder that mtrain itself trained, which has a moses.ini but no manifest."""
    if not (folder / MANIFEST).is_file() and (inis := sorted(folder.glob("**/moses.ini"))):
        ini = folder / "moses.ini" if folder / "moses.ini" in inis else inis[0]
        raise InputError(
            f"{folder} was not trained by mtrain-markup. "
            f"Translate with its model as it is: mtrain-markup translate {ini} --langs SRC TRG"
        )


def untokenized(corpus: Corpus) -> Corpus:
    """Undo the tokenization that a corpus may have, so that it can be prepared like raw text."""
    return replace(corpus, pairs=lambda: ((tightened(source), tightened(target)) for source, target in corpus.pairs()))


def translate_pretokenized(translator: Translator, lines: Iterable[str]) -> Iterator[Result]:
    """Translate lines that are tokenized and cased already."""
    usual = translator.pipeline.engine
    assert isinstance(usual, PhraseBasedEngine)
    preparer = replace(usual.preparer, tokenizer=Pretokenized(usual.preparer.tokenizer), truecaser=None, lower=False)
    engine = PhraseBasedEngine(
        usual.decoder, preparer, usual.target_writer, usual.profile.languages, usual.profile.threads
    )
    return results_of(Pipeline(engine, translator.pipeline.options), (tightened(parse(line)) for line in lines))


class Rewriter:
    """Changes finished text's case, or spaces out its tokens. Tags and protected text stay as they are.

    `capitalize` raises the first letter of a whole sentence, which a truecased source does not ask for.
    """

    def __init__(
        self, language: str, protection: Protection, *, lowercase: bool, tokenize: bool, capitalize: bool = False
    ) -> None:
        self._tokenizer = Tokenizer(language, protection)
        self._lowercase, self._tokenize, self._capitalize = lowercase, tokenize, capitalize

    def __call__(self, segment: Segment) -> str:
        if not (self._lowercase or self._tokenize or self._capitalize):
            return segment.render()
        tokenized = self._tokenizer.tokenize(segment)
        copied = {position for start, end in tokenized.verbatim for position in range(start, end)}
        pieces = list(segment.text)
        if self._capitalize and segment.text.rstrip()[-1:] in SENTENCE_ENDS:
            first = next(sentence_starts([token.form for token in tokenized.tokens]), None)
            if first is not None and first not in copied and tokenized.written(first).islower():
                pieces[tokenized.tokens[first].start] = tokenized.written(first)[0].title()
        for position, (form, start, end) in enumerate(tokenized.tokens):
            if self._lowercase and position not in copied:
                pieces[start:end] = (character.lower() for character in pieces[start:end])
            if self._tokenize and form == HYPHEN and pieces[start] == "-":
                pieces[start] = HYPHEN
        # Each piece stands for one character of the text, so the offsets of tags and tokens still hold.
        cuts = [(edge, "") for _, start, end in tokenized.tokens for edge in (start, end)]
        cuts += [(tag.offset, tag.markup) for tag in segment.tags] + [(len(pieces), "")]
        items: list[str] = []
        done = 0
        for offset, markup in sorted(cuts, key=lambda cut: cut[0]):
            items += ("".join(pieces[done:offset]), markup)
            done = offset
        return " ".join(filter(None, map(str.strip, items))) if self._tokenize else "".join(items)


def evaluate(translator: Translator, test: Corpus, folder: Path, lowercase: bool, progress: Progress) -> dict[str, Any]:
    """Translate and score a test set, and leave in the folder the three texts that were scored, and the scores."""
    pairs = list(test.pairs())
    sources, references = [source for source, _ in pairs], [target for _, target in pairs]
    hypotheses = []
    with progress.step("Translating the evaluation set", len(pairs)) as advance:
        for number, result in enumerate(results_of(translator.pipeline, sources), 1):
            if result.error:
                logger.warning("Line %d of the evaluation set stays untranslated: %s.", number, result.error)
            hypotheses.append(parse(result.text))
            advance(1)
    source, target = translator.source_language, translator.target_language
    rewrite = Rewriter(target, Protection(), lowercase=lowercase, tokenize=False)
    texts = {
        f"source.{source}": [segment.render() for segment in sources],
        f"reference.{target}": list(map(rewrite, references)),
        f"hypothesis.{target}": list(map(rewrite, hypotheses)),
    }
    folder.mkdir(exist_ok=True)
    for name, lines in texts.items():
        (folder / name).write_bytes("".join(f"{line}\n" for line in lines).encode())
    scored_sources, scored_references, scored_hypotheses = texts.values()
    scores = score(scored_sources, scored_references, scored_hypotheses, target)
    (folder / "scores.json").write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")
    return scores
