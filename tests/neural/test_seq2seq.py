import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mtrain_markup import InputError, Tagger, neural, train_transfer
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.syntaxes import xml
from mtrain_markup.neural import training_loop
from mtrain_markup.neural.seq2seq_model import Seq2SeqModel
from mtrain_markup.placement.methods import SEARCHES
from mtrain_markup.progress import SILENT
from mtrain_markup.text.subwords import split_words
from tests.neural import tiny
from tests.placement.support import TEXT, TREES, accuracy, nesting
from tests.support import CASES, tag_bag


@pytest.fixture(scope="module", params=SEARCHES)
def untaught(request, untaught_model):
    return Tagger(untaught_model, search=request.param)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(source=TREES, translation=st.one_of(TEXT, st.text(st.characters(exclude_characters="<"), max_size=12)))
def test_whatever_the_model_writes_the_text_stays_and_every_tag_arrives(untaught, source, translation):
    result = untaught.transfer(source, translation)
    assert xml.read(result.text).text == translation
    assert nesting(result.text) == nesting(source)


@pytest.mark.parametrize("search", SEARCHES)
def test_no_hard_case_loses_text_or_tags(taught_model, search):
    results = Tagger(taught_model, search=search).transfer_all(
        *([case[key] for case in CASES] for key in ("source", "plain"))
    )
    for case, result in zip(CASES, results, strict=True):
        assert (xml.read(result.text).text, tag_bag(result.text)) == (case["plain"], tag_bag(case["source"]))
        assert result.error is None


def test_only_greedy_search_falls_back_and_it_says_so(untaught_model):
    pair = "Öffnen Sie die <b>Datei</b>.", "Open the file."
    assert not Tagger(untaught_model, search="constrained").transfer(*pair).fell_back
    result = Tagger(untaught_model).transfer(*pair)
    assert (result.text, result.fell_back) == ("Open the <b>file</b>.", True)


def test_training_teaches_the_transformer_itself(taught_model, untaught_model, unseen_pairs):
    pairs = unseen_pairs
    taught, untaught = (accuracy(Tagger(each, search="constrained"), pairs) for each in (taught_model, untaught_model))
    assert taught > 0.7 > untaught
    results = Tagger(taught_model).transfer_all([pair[0] for pair in pairs], [parse(pair[1]).text for pair in pairs])
    assert sum(bool(result.tags) and not result.fell_back for result in results) >= 10


def test_a_paragraph_is_tagged_in_pieces(taught_model, sample_pairs, monkeypatch):
    """The alignment alone would get the tags right, so this also looks at what the Transformer is asked."""
    prompts, scorer = [], Seq2SeqModel.scorer
    monkeypatch.setattr(Seq2SeqModel, "scorer", lambda self, prompt: prompts.append(prompt) or scorer(self, prompt))
    pairs = [pair for pair in sample_pairs if tag_bag(pair[0]) == tag_bag(pair[1])][:80]
    assert accuracy(Tagger(taught_model), [tuple(" ".join(side) for side in zip(*pairs, strict=True))]) > 0.9
    assert len(prompts) > 3


def test_an_element_that_reaches_over_a_cut_is_left_to_the_alignment(untaught):
    source, target = "Öffnen Sie die Datei. " * 45, "Open the file. " * 45
    result = untaught.transfer(f"Speichern Sie das Bild. <b>{source}</b>Ordner", f"Save the image. {target}folder")
    assert (result.fell_back, [tag.status for tag in result.tags]) == (True, ["placed", "placed"])


def test_a_lone_surrogate_is_one_more_unknown_character(untaught):
    assert parse(untaught.transfer("die <b>Datei</b>", "the \ud800 file").text).text == "the \ud800 file"


def test_a_pair_that_does_not_fit_the_model_is_left_to_the_alignment(untaught):
    word = "9" * 600
    result = untaught.transfer(f"die <b>Datei</b> {word}", f"the file {word}")
    assert (result.text, result.fell_back) == (f"the <b>file</b> {word}", True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("die Datei.", "▁die=die ▁Datei=Datei .=."),
        ("(ab &amp; 文", "▁(=( a=a b=b ▁=&amp; &=&amp; ▁=文 <unk>=文"),
        ("die  Datei", "▁die=die ▁=Datei ▁Datei=Datei"),
        ("&lt;/s&gt;", "▁=&lt; <unk>=&lt; /=/ s=s >=&gt;"),
    ],
)
def test_each_piece_knows_its_characters_even_if_the_model_does_not(t5, text, expected):
    seq2seq = neural.load_translator(t5, 1, "cpu", 1, SILENT)
    pieces = seq2seq.divider.divide(text, split_words(parse(text)))
    form = seq2seq._tokenizer.convert_ids_to_tokens
    assert " ".join(f"{form(id)}={text[start:end]}" for id, start, end in pieces) == expected


@pytest.mark.parametrize("make", [tiny.t5, tiny.marian, tiny.bart])
def test_any_translation_model_keeps_in_its_folder_what_it_learned(make, tmp_path, monkeypatch):
    monkeypatch.setattr("mtrain_markup.neural.seq2seq_model._RATE", 0.03)
    seq2seq = neural.load_translator(make(tmp_path / "base"), 1, "cpu", 1, SILENT)
    text = "die Datei ü"
    first, *rest = (piece.id for piece in seq2seq.divider.divide(text, split_words(parse(text))))
    outputs = [[first, tag, *rest, seq2seq.end] for tag in seq2seq.tags["point"][:2]]
    examples = [(seq2seq.prompt(output[:-1], [first, *rest]), output) for output in outputs]
    seq2seq.learn(examples, training_loop.Schedule(5, 200, 1, tmp_path / "checkpoint"), SILENT)
    seq2seq.save(tmp_path / "taught")
    loaded = neural.load_seq2seq(tmp_path / "taught", "cpu", 1, SILENT)
    assert [loaded.scorer(prompt)(output).argmax(axis=1).tolist() for prompt, output in examples] == outputs


def test_a_stopped_training_resumes_and_ends_as_an_unbroken_one(train, t5, tmp_path, monkeypatch, caplog):
    options = {"method": "seq2seq", "pretrained": t5, "steps": 6}
    unbroken, save = train(**options), training_loop._save

    def save_and_stop(*arguments):
        save(*arguments)
        if arguments[-1].done == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training_loop, "_CHECKPOINT_SECONDS", 0)
        patch.setattr(training_loop, "_save", save_and_stop)
        train(output=tmp_path / "model", **options)
    with caplog.at_level("INFO", "mtrain_markup"):
        resumed = train(output=tmp_path / "model", **options)
    assert "after step 3" in caplog.text
    assert json.loads((resumed / "transfer.json").read_bytes())["seq2seq"]["steps"] == 6
    ours, theirs = ((folder / "seq2seq/model.safetensors").read_bytes() for folder in (resumed, unbroken))
    assert ours == theirs
    assert not (tmp_path / "model.partial").exists()


def test_a_corpus_that_the_model_cannot_read_draws_a_warning(t5, tmp_path, caplog):
    (tmp_path / "c.en").write_text("Open the <b>file</b>\n" * 30)
    (tmp_path / "c.ru").write_text("Откройте этот <b>файл</b>\n" * 30, "utf-8")
    train_transfer(
        tmp_path / "c", "en", "ru", tmp_path / "model", method="seq2seq", pretrained=t5, steps=1, seed=10**30
    )
    assert "30 tagged pairs are too few" in caplog.text
    assert "does not know" in caplog.text


def test_a_corpus_without_tags_and_a_model_that_cannot_write_are_refused(t5, bert, train, tmp_path):
    for language in ("en", "de"):
        (tmp_path / f"c.{language}").write_text("plain text\n")
    with pytest.raises(InputError, match="has none"):
        train_transfer(tmp_path / "c", "en", "de", tmp_path / "model", method="seq2seq", pretrained=t5)
    with pytest.raises(InputError, match="no encoder-decoder"):
        train(method="seq2seq", pretrained=bert)
