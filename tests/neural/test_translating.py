"""`neural:` with a tiny model of each family. Their weights are random, so `transformers` says what is right."""

import io
import json
import os
import shutil
from types import SimpleNamespace

import pytest
import sentencepiece
import torch
import transformers

import mtrain_markup
from mtrain_markup import EngineError, InputError, neural
from mtrain_markup.errors import SegmentError
from mtrain_markup.neural.settings import TranslationChoices
from mtrain_markup.progress import SILENT
from tests.neural import tiny

SENTENCES = tiny.TEXTS[:12]
SIZES = {
    f"{half}_{name}": size
    for half in ("encoder", "decoder")
    for name, size in {"layers": 1, "attention_heads": 2, "ffn_dim": 16}.items()
} | {"d_model": 32, "init_std": 0.3, "max_position_embeddings": 128, "scale_embedding": True}


def pieces(folder, special, last=()):
    """The files of a SentencePiece model and its vocabulary."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(tiny.TEXTS), model_writer=model, vocab_size=200, hard_vocab_limit=False, minloglevel=2
    )
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    forms = [*special, *map(processor.id_to_piece, range(3, len(processor))), *last]
    (folder / "pieces.spm").write_bytes(model.getvalue())
    (folder / "vocab.json").write_text(json.dumps({form: id for id, form in enumerate(forms)}))
    return str(folder / "pieces.spm"), str(folder / "vocab.json")


def marian(folder):
    """As OPUS-MT's, whose last piece is the padding, with a vector of zeros."""
    model, vocabulary = pieces(folder, ["</s>", "<unk>", ">>eng<<", ">>fra<<"], ["<pad>"])
    tokenizer = transformers.MarianTokenizer(model, model, vocabulary, source_lang="de", target_lang="mul")
    pad = tokenizer.pad_token_id
    ids = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": 0, "forced_eos_token_id": None}
    return transformers.MarianConfig(vocab_size=pad + 1, **ids, **SIZES), tokenizer


def m2m(folder):
    model, vocabulary = pieces(folder, ["<s>", "<pad>", "</s>", "<unk>"])
    tokenizer = transformers.M2M100Tokenizer(vocabulary, model, num_madeup_words=0)
    return transformers.M2M100Config(vocab_size=max(tokenizer.lang_code_to_id.values()) + 1, **SIZES), tokenizer


def nllb(folder):
    forms = ["<s>", "<pad>", "</s>", "<unk>", "▁", *tiny.LETTERS]
    tokenizer = transformers.NllbTokenizer(
        {form: id for id, form in enumerate(forms)}, [], extra_special_tokens=["deu_Latn", "eng_Latn"]
    )
    return transformers.M2M100Config(vocab_size=len(tokenizer), **SIZES), tokenizer


def t5(folder):
    tiny.t5(folder)
    config = transformers.AutoConfig.from_pretrained(folder)
    config.task_specific_params, config.initializer_factor = {"translation_de_to_en": {"prefix": "Datei: "}}, 3.0
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    return config, tokenizer


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    made = {}
    for family in (marian, m2m, nllb, t5):
        folder = tmp_path_factory.mktemp(family.__name__)
        config, tokenizer = family(folder)
        torch.manual_seed(1)
        network = transformers.AutoModelForSeq2SeqLM.from_config(config).eval()
        network.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        made[family.__name__] = folder, network, tokenizer
    return made


def opened(folder, languages=("de", "en")):
    return neural.load_translation_model(
        str(folder), languages, TranslationChoices(None, 1, "cpu", "float32"), 1, SILENT
    )


class Stopping:
    """A random model seldom ends, so this ends each answer after eight pieces."""

    def __init__(self, translator, end):
        self.translator, self.end = translator, end

    def translate_batch(self, *batch, **options):
        outputs = self.translator.translate_batch(*batch, **options | {"max_decoding_length": 8})
        return [SimpleNamespace(hypotheses=[[*output.hypotheses[0], self.end]]) for output in outputs]


@pytest.mark.parametrize(
    ("family", "prefix", "source", "target"),
    [
        ("marian", ">>eng<< ", None, None),
        ("m2m", "", "de", "__en__"),
        ("nllb", "", "deu_Latn", "eng_Latn"),
        ("t5", "Datei: ", None, None),
    ],
)
def test_each_family_translates_as_in_transformers(models, family, prefix, source, target):
    folder, network, tokenizer = models[family]
    model = opened(folder)
    model._translator = Stopping(model._translator, tokenizer.eos_token)
    choices = {"suppress_tokens": [tokenizer.pad_token_id]} if family == "marian" else {}
    if source:
        tokenizer.src_lang, choices = source, {"forced_bos_token_id": tokenizer.convert_tokens_to_ids(target)}
    expected = []
    for sentence in SENTENCES:
        ids = tokenizer(prefix + sentence, return_tensors="pt")["input_ids"]
        output = network.generate(ids, max_new_tokens=8, min_new_tokens=1, **choices)[0, 2 if source else 1 :].tolist()
        expected.append(tokenizer.decode(output, skip_special_tokens=True, clean_up_tokenization_spaces=False))
    assert len(set(expected)) > 1
    assert [text.replace("\ufffd", "").split() for text in model.translate(SENTENCES)] == [
        text.split() for text in expected
    ]


def test_a_checkpoint_without_safetensors_is_read_but_runs_no_code(models, tmp_path):
    folder, network, _ = models["marian"]
    copy = shutil.copytree(folder, tmp_path / "copy", ignore=shutil.ignore_patterns("*.safetensors"))
    torch.save(network.state_dict(), copy / "pytorch_model.bin")
    assert not opened(copy).lacks("D")

    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    torch.save({"weight": Trap()}, copy / "pytorch_model.bin")
    with pytest.raises(EngineError, match="Cannot load"):
        opened(copy)
    assert not (tmp_path / "sprung").exists()


def test_an_endless_answer_and_an_overlong_sentence_fail_alone(models):
    endless, overlong = opened(models["marian"][0]).translate([SENTENCES[0], "Datei " * 200])
    assert isinstance(endless, SegmentError) and "did not come to an end" in str(endless)
    assert isinstance(overlong, SegmentError) and "128 pieces" in str(overlong)


def test_a_model_gets_single_sentences_and_no_character_that_it_lacks(models, monkeypatch):
    seen = []
    monkeypatch.setattr(type(opened(models["t5"][0])), "translate", lambda self, texts: seen.extend(texts) or texts)
    with mtrain_markup.load(f"neural:{models['t5'][0]}", languages=("de", "en")) as translator:
        source = "Die <b>Datei</b> heißt 日本. Sie ist neu."
        assert translator.translate(source).text == source
    assert seen == ["Die Datei heißt X1.", "Sie ist neu."]


@pytest.mark.parametrize(
    ("family", "languages", "message"),
    [
        ("marian", ("fr", "en"), "translates from de"),
        ("marian", ("de", "it"), "no language 'it'"),
        ("nllb", ("de", "it"), "deu_Latn, eng_Latn"),
        ("t5", ("en", "de"), "translates de to en"),
    ],
)
def test_languages_that_a_model_lacks_are_refused(models, family, languages, message):
    with pytest.raises(InputError, match=message):
        opened(models[family][0], languages)


def test_another_kind_of_model_is_refused(bert):
    with pytest.raises(InputError, match="no translation model"):
        opened(bert)
