"""Tiny models with random weights, in the folders that `transformers` reads. Their vocabulary is the sample's."""

import io
import json
import re
import string

import sentencepiece
import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from mtrain_markup.markup.parsing import parse
from tests.support import SAMPLE

TEXTS = [
    parse(line).text for side in (".de", ".en") for line in SAMPLE.with_suffix(side).read_text("utf-8").splitlines()
]
WORDS = sorted({word for text in TEXTS for word in re.findall(r"[^\W\d_]{2,}", text)})
LETTERS = sorted(set(string.ascii_letters + string.digits + string.punctuation + "äöüÄÖÜß") - set("<{}"))
SPECIAL = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}


def saved(folder, kind, config, tokenizer):
    torch.manual_seed(1)
    kind(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def bert(folder):
    forms = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *WORDS, *LETTERS, *(f"##{letter}" for letter in LETTERS)]
    pieces = Tokenizer(models.WordPiece({form: id for id, form in enumerate(forms)}, unk_token="[UNK]"))
    pieces.normalizer, pieces.pre_tokenizer = (
        normalizers.BertNormalizer(lowercase=False),
        pre_tokenizers.BertPreTokenizer(),
    )
    pieces.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=pieces, pad_token="[PAD]", unk_token="[UNK]", cls_token="[CLS]", sep_token="[SEP]"
    )
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 3}
    config = transformers.BertConfig(vocab_size=len(forms), max_position_embeddings=68, **sizes)
    return saved(folder, transformers.BertModel, config, tokenizer)


def t5(folder):
    forms = [*SPECIAL.values(), "▁", "▁(", *(f"▁{word}" for word in WORDS), *LETTERS]
    pieces = Tokenizer(models.Unigram([(form, -1.0) for form in forms], unk_id=2))
    pieces.pre_tokenizer = pre_tokenizers.Metaspace()
    config = transformers.T5Config(
        vocab_size=len(forms), d_model=32, d_kv=8, d_ff=32, num_layers=1, num_heads=4, decoder_start_token_id=0
    )
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=pieces, **SPECIAL)
    return saved(folder, transformers.T5ForConditionalGeneration, config, tokenizer)


def _shape(vocabulary):
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 16}
    halves = {f"{half}_{name}": size for half in ("encoder", "decoder") for name, size in sizes.items()}
    ids = {"pad_token_id": 0, "eos_token_id": 1, "forced_eos_token_id": 1, "decoder_start_token_id": 0}
    return (
        halves | ids | {"vocab_size": len(vocabulary), "d_model": 32, "init_std": 0.2, "max_position_embeddings": 128}
    )


def marian(folder):
    """As OPUS-MT's: a tokenizer without offsets, scaled embeddings and a bias on the output."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(TEXTS), model_writer=model, vocab_size=200, hard_vocab_limit=False, minloglevel=2
    )
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    forms = dict.fromkeys([*SPECIAL.values(), *map(processor.id_to_piece, range(len(processor)))])
    folder.mkdir(exist_ok=True)
    for name in ("source.spm", "target.spm"):
        (folder / name).write_bytes(model.getvalue())
    (folder / "vocab.json").write_text(json.dumps({form: id for id, form in enumerate(forms)}))
    tokenizer = transformers.MarianTokenizer(
        *(str(folder / name) for name in ("source.spm", "target.spm", "vocab.json"))
    )
    config = transformers.MarianConfig(scale_embedding=True, **_shape(forms))
    return saved(folder, transformers.MarianMTModel, config, tokenizer)


def bart(folder):
    """Its pieces are bytes."""
    forms = [*SPECIAL.values(), *sorted(pre_tokenizers.ByteLevel.alphabet())]
    pieces = Tokenizer(models.BPE({form: id for id, form in enumerate(forms)}, []))
    pieces.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    config = transformers.BartConfig(scale_embedding=True, **_shape(forms) | {"max_position_embeddings": 256})
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=pieces, **SPECIAL)
    return saved(folder, transformers.BartForConditionalGeneration, config, tokenizer)
