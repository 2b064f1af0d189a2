"""Small documents, and engines whose output is easy to predict."""

import re

from mtrain_markup.engines.phrase_based.base import Decoder
from mtrain_markup.formats.xml.content import read_content
from mtrain_markup.markup.target import Target
from mtrain_markup.workflows.documents import tag_document, translate_document
from tests.support import FIXTURES, translator, word_by_word

MT = 'state="needs-review-translation" state-qualifier="mt-suggestion"'
MT2 = 'state="translated" subState="mtrain-markup:mt"'
SDL = 'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"'
WORDS = {"Haus": "house", "Hund": "dog", "Katze": "cat", "und": "and", "Preis": "price", "Euro": "€", "rot": "red"}


class Dictionary(Decoder):
    def __init__(self, reverse=False, words=WORDS):
        self.words = words
        self.reorder = list.reverse if reverse else lambda pieces: None

    def translate(self, request):
        if "kaputt" in request.words:
            raise RuntimeError("no luck")
        return word_by_word(request, lambda word: [self.words.get(word, word)], self.reorder)

    def close(self):
        pass


def proposal(source, answer, confidence=0.9, syntaxes=()):
    """The answer as a placer's result. Equal tags are the source's in turn, and then its last one again."""
    segment, origins = read_content(answer, syntaxes), []
    tags = segment.tags
    for tag in tags:
        if tag.kind == "close" and tag.partner is not None:
            origins.append(source.tags[origins[tag.partner]].partner)
        else:
            equal = [index for index, other in enumerate(source.tags) if other.markup == tag.markup]
            origins.append(next((index for index in equal if index not in origins), equal[-1]))
    return Target.of(segment, origins, confidence)


def xliff1(body, root="", languages='source-language="de" target-language="en"'):
    return (
        f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" {root}>'
        f'<file original="a" datatype="xml" {languages}><body>{body}</body></file></xliff>'
    )


def xliff2(body, languages='srcLang="de" trgLang="en"'):
    return (
        f'<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" {languages}>'
        f'<file id="f">{body}</file></xliff>'
    )


def tmx(*units, source="de"):
    """Each unit is a mapping from language to content."""
    body = "".join(
        "<tu>" + "".join(f'<tuv xml:lang="{code}"><seg>{seg}</seg></tuv>' for code, seg in unit.items()) + "</tu>"
        for unit in units
    )
    return f'<tmx version="1.4"><header srclang="{source}"/><body>{body}</body></tmx>'


def unit1(source, rest="", details=""):
    return f'<trans-unit id="1"{details}><source>{source}</source>{rest}</trans-unit>'


def unit2(source, rest=""):
    return f'<unit id="1"><segment><source>{source}</source>{rest}</segment></unit>'


def seg(mid, content):
    return f'<mrk mtype="seg" mid="{mid}">{content}</mrk>'


def saved(folder, content, name="in.xlf"):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def translated(folder, document, engine=None, **options):
    translate_document(engine or translator(Dictionary()), saved(folder, document), folder / "out.xlf", **options)
    result = (folder / "out.xlf").read_bytes()
    return result if isinstance(document, bytes) else result.decode()


def tagged(folder, document, *answers, confidence=0.9, jobs=None, **options):
    """The document after a placer that gives these answers."""

    def place(job):
        (jobs if jobs is not None else []).append(job)
        for (source, _), answer in zip(job.pairs, answers, strict=True):
            yield proposal(source, answer, confidence, {tag.syntax for tag in source.tags})

    tag_document(saved(folder, document), folder / "out", place, **options)
    return (folder / "out").read_bytes().decode()


def example(name):
    return (FIXTURES / "files" / name).read_text(encoding="utf-8")


def targets(document):
    return re.findall(r"<target[^>]*>(.*?)</target>", document, re.DOTALL)
