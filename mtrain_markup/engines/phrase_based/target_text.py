"""From the engine's words to finished target text, keeping the links to the source."""

import html
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass

from mtrain_markup.alignment.links import Link, Phrase
from mtrain_markup.engines.phrase_based.base import DecoderOutput
from mtrain_markup.engines.phrase_based.inventions import inventions
from mtrain_markup.engines.phrase_based.request import PreparedRequest, Spelling
from mtrain_markup.engines.phrase_based.word_gaps import word_gaps
from mtrain_markup.markup import entities
from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.bitext import Bitext, TagWord
from mtrain_markup.text.casing import SENTENCE_ENDS, capitalize, sentence_starts, words_in_capitals
from mtrain_markup.text.tokenizing import HYPHEN
from mtrain_markup.text.tokens import Tokenized, new_token


@dataclass(frozen=True)
class TargetWriter:
    """`vocabulary` holds the target language's words in lower case; None leaves all case as it is."""

    language: str
    vocabulary: Container[str] | None = None
    recase: Callable[[Sequence[str]], Sequence[str]] | None = None

    def write(self, source: Tokenized, prepared: PreparedRequest, translation: DecoderOutput) -> Bitext:
        words, links, verbatim, spellings = _locate_forced(source, prepared, translation)
        linked = dict(links) if prepared.enclosures else {}
        marks = [[linked[prepared.token_positions[token]] for token in enclosure] for enclosure in prepared.enclosures]
        invented = inventions(source, words, verbatim, {position for pair in marks for position in pair}, spellings)
        kept = [index for index in range(len(words)) if index not in invented]
        target_index = {position: index for index, position in enumerate(kept)}
        source_index = {position: index for index, position in enumerate(prepared.token_positions)}
        token_links = tuple(
            sorted([(source_index[s], target_index[t]) for s, t in links if s in source_index and t in target_index])
        )
        copied = {target_index[position]: token for position, token in verbatim.items()}
        spelled = {target_index[position]: spelling for position, spelling in spellings.items()}
        forms = self._restore_case(source, prepared, [words[index] for index in kept], token_links, copied, spelled)
        if words_in_capitals(source):
            forms = [form if index in spelled else form.upper() for index, form in enumerate(forms)]
        enclosures = [(target_index[opening], target_index[closing]) for opening, closing in marks]
        target = self._write(source, forms, token_links, copied, enclosures, spelled)

        tag_at = {position: tag for tag, position in prepared.tag_positions.items()}
        tags_linked = defaultdict(list)
        for s, t in sorted(links) if tag_at else ():
            if s in tag_at:
                tags_linked[t].append(tag_at[s])
        ends = [0, *(token.end for token in target.tokens)]
        tag_words = tuple(
            TagWord(word, ends[bisect_left(kept, position)], tuple(tags_linked[position]))
            for position, word in enumerate(words)
            if position in invented and len(word) > 1 and word != HYPHEN
        )
        phrases = translation.phrases
        if tag_at or invented:
            shown = prepared.token_positions
            phrases = tuple(
                Phrase(bisect_left(shown, a), bisect_left(shown, b), bisect_left(kept, c), bisect_left(kept, d))
                for a, b, c, d in phrases
            )
        copy_of = {token: index for index, token in copied.items()}
        copies = tuple((range(start, end), copy_of[start]) for start, end in source.verbatim)
        return Bitext(
            source,
            target,
            token_links,
            phrases,
            tag_words,
            copies,
            tuple(zip(prepared.enclosures, enclosures, strict=True)),
        )

    def _restore_case(
        self,
        source: Tokenized,
        prepared: PreparedRequest,
        words: list[str],
        links: Sequence[Link],
        copied: dict[int, int],
        spelled: Mapping[int, Spelling],
    ) -> list[str]:
        if self.vocabulary is None:
            return [spelled[index].text if index in spelled else word for index, word in enumerate(words)]
        cased = list(self.recase(words) if self.recase else words)
        settled = set(copied)
        forms = [token.form for token in source.tokens]
        shown = [prepared.request.words[position] for position in prepared.token_positions]
        for s, t in links:
            if words[t] == shown[s] and words[t].lower() not in self.vocabulary:
                cased[t] = forms[s]
            if cased[t] == forms[s] and forms[s].islower():  # a name such as apt
                settled.add(t)
        for position, spelling in spelled.items():
            cased[position] = spelling.text
            if not spelling.takes_capital:
                settled.add(position)
        for position in _positions_to_capitalize(forms, shown, cased, links):
            if position not in settled:
                cased[position] = capitalize(cased[position])
        return cased

    def _write(
        self,
        source: Tokenized,
        forms: list[str],
        links: Sequence[Link],
        copied: dict[int, int],
        enclosures: Sequence[tuple[int, int]],
        spelled: Mapping[int, Spelling],
    ) -> Tokenized:
        spelling = entities.spelling(source.segment.text)
        if entities.ESCAPED_APOSTROPHE.search(source.segment.text):
            spelling[ord("'")] = "\\'"
        # To its neighbours, the sign of a term such as .NET is a letter.
        shown = ["x" if index in spelled and not form[0].isalnum() else form for index, form in enumerate(forms)]
        gaps = word_gaps(source, shown, links, copied, enclosures, self.language)
        for index, (_, gap, _) in spelled.items():
            gaps[index] = gaps[index] if gap is None else gap
        symbols = {t: s for s, t in links if forms[t] == source.tokens[s].form and not forms[t][-1].isalnum()}
        pieces: list[str] = []
        tokens, length = [], 0
        for index, form in enumerate(forms):
            if index in copied:
                written = source.written(copied[index])
            elif form.isalnum():
                written = form
            else:
                usual = "-" if form == HYPHEN else form.translate(spelling)
                written = source.written(symbols[index]) if index in symbols else usual
                if _might_become_markup(written, forms, gaps, index):
                    written = html.escape(written)
            pieces += (gaps[index], written)
            length += len(gaps[index])
            tokens.append(new_token((form, length, length + len(written))))
            length += len(written)
        return Tokenized(Segment("".join(pieces) + gaps[-1]), tuple(tokens))


def _might_become_markup(written: str, forms: Sequence[str], gaps: Sequence[str], index: int) -> bool:
    """Whether a bare angle bracket, harmless in the source, now starts a tag or ends a CDATA section."""
    if written == ">":
        return not gaps[index] and forms[max(0, index - 2) : index] == ["]", "]"]
    if written != "<" or gaps[index + 1] or index + 1 == len(forms):
        return False
    return forms[index + 1][0].isalpha() or forms[index + 1][0] in "/!?_"


def _locate_forced(
    source: Tokenized, prepared: PreparedRequest, translation: DecoderOutput
) -> tuple[list[str], set[Link], dict[int, int], dict[int, Spelling]]:
    """The output's words, its links with those of forced words, the source token of each copy, and terms' spellings."""
    words, links = list(translation.words), set(translation.alignment)
    target_ranges = {phrase[:2]: phrase[2:] for phrase in translation.phrases}
    token_ranges = {prepared.token_positions[start]: range(start, end) for start, end in source.verbatim}
    taken: set[int] = set()
    verbatim, spellings = {}, dict[int, Spelling]()
    terms = {term.start: term for term in prepared.terms}
    for start, end, forced in prepared.request.forced:
        first, last = target_ranges.get((start, end), (0, 0))
        if tuple(words[first:last]) != forced:
            # Someone else's decoder may not have been told to force it.
            matches = [
                index
                for index in range(len(words))
                if tuple(words[index : index + len(forced)]) == forced
                and taken.isdisjoint(range(index, index + len(forced)))
            ]
            first = min(matches, key=lambda index: (start, index) not in links, default=len(words))
            words[first : first + len(forced)] = forced
            links = {(s, t) for s, t in links if not (start <= s < end or first <= t < first + len(forced))}
        taken.update(range(first, first + len(forced)))
        if term := terms.get(start):
            links = {(s, t) for s, t in links if not (start <= s < end or first <= t < first + len(forced))}
            links.update((position, first + word) for position, word in term.links)
            spellings |= {first + word: spelling for word, spelling in term.spellings.items()}
            continue
        links.update((position, first + position - start) for position in range(start, end))
        for token in token_ranges.get(start, ()):
            verbatim[first + prepared.token_positions[token] - start] = token
    return words, links, verbatim, spellings


def _positions_to_capitalize(
    forms: Sequence[str], shown: Sequence[str], words: Sequence[str], links: Sequence[Link]
) -> list[int]:
    """The target's sentence starts whose counterparts in the source show that they take a capital."""
    ends = SENTENCE_ENDS | {":"}
    source_starts = list(sentence_starts(forms, ends))
    source_of = {t: s for s, t in links if forms[s] in ends}
    positions, previous = [], -1
    for position in sentence_starts(words, ends):
        mark = next((index for index in range(position, previous, -1) if words[index] in ends), None)
        previous = position
        if mark is not None and mark not in source_of:
            continue
        rank = 0 if mark is None else bisect_left(source_starts, source_of[mark])
        if rank == len(source_starts):
            continue
        start = source_starts[rank]
        if mark is None:
            # A sentence may start with a name such as apt, or with a placeholder.
            is_name = forms[start] in words or not forms[start][0].isalpha()
            wanted = (
                forms[-1] in SENTENCE_ENDS if is_name and not forms[start][0].isupper() else forms[start][0].isupper()
            )
            wanted |= forms[start][0].isalpha() and forms[start].lower() == forms[start].upper()  # no case
        elif words[mark] == ":":  # a German noun has its capital anyway
            wanted = forms[start][0].isupper() and shown[start][0].islower()
        else:
            wanted = not forms[start][0].islower()
        if wanted:
            positions.append(position)
    return positions
