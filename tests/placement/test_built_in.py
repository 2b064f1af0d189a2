"""Tagging without a model. The sentences are model-written."""

import json
import shutil

import numpy as np
import pytest

from mtrain_markup import Tagger
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.built_in import built_in_ranker
from mtrain_markup.placement.built_in.languages import LEXICONS, counts_for, language_of
from mtrain_markup.placement.evidence import Lexicon, evidence_alone, split_pair
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.placement.learned.features import describe
from mtrain_markup.placement.model import MANIFEST, PlacementModel
from mtrain_markup.text.subwords import Subwords, split_words
from tests.placement.support import accuracy

ENGLISH = "Click <b>Save</b> to keep your changes, or choose <i>Cancel</i> to close the window."
TRANSLATIONS = {
    "de": "Klicken Sie auf <b>Speichern</b>, um Ihre Änderungen zu behalten, oder wählen Sie <i>Abbrechen</i>, um das "
    "Fenster zu schließen.",
    "ja": "変更を残すには<b>保存</b>をクリックし、ウィンドウを閉じるには<i>キャンセル</i>を選択します。",
    "ko": "변경 사항을 유지하려면 <b>저장</b>을 클릭하고 창을 닫으려면 <i>취소</i>를 선택하십시오.",
    "zh-CN": "单击<b>保存</b>以保留更改，或者选择<i>取消</i>以关闭窗口。",
    "ru": "Нажмите <b>Сохранить</b>, чтобы оставить изменения, или выберите <i>Отмена</i>, чтобы закрыть окно.",
    "uk": "Натисніть <b>Зберегти</b>, щоб залишити зміни, або виберіть <i>Скасувати</i>, щоб закрити вікно.",
    "ar": "انقر على <b>حفظ</b> للاحتفاظ بالتغييرات، أو اختر <i>إلغاء</i> لإغلاق النافذة.",
}


def stems(text, subwords=None):
    segment = Segment(parse(text).text)
    return [stem.form for stem in (subwords or Subwords(b"", by_script=True)).stems(split_words(segment), segment.text)]


def tagged(source, reference):
    return Tagger().transfer(source, parse(reference).text).text


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_one_pair_is_enough_in_either_direction(language, caplog):
    assert tagged(ENGLISH, TRANSLATIONS[language]) == TRANSLATIONS[language]
    assert tagged(TRANSLATIONS[language], ENGLISH) == ENGLISH
    assert not caplog.text


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_the_text_tells_its_language(language):
    assert (language_of(stems(ENGLISH)), language_of(stems(TRANSLATIONS[language]))) == ("en", language)


@pytest.mark.parametrize(("source", "target"), [("de", "ru"), ("ru", "ja"), ("uk", "de")])
def test_a_pair_without_english_uses_both_lexicons(source, target, caplog):
    assert tagged(TRANSLATIONS[source], TRANSLATIONS[target]) == TRANSLATIONS[target]
    assert not caplog.text


def test_a_lexicon_has_general_vocabulary():
    reference = "<i>किसान</i> ने नदी के पास <b>एक पुराना मंदिर</b> देखा।"
    assert tagged("<i>The farmer</i> saw <b>an old temple</b> near the river.", reference) == reference


def test_forty_languages_are_built_in():
    assert len({path.stem.partition("-")[0] for path in LEXICONS.glob("*.npz")}) >= 40


def test_no_lexicon_fits_an_unknown_language_or_a_pair_in_one_language():
    assert counts_for(stems(ENGLISH), stems(TRANSLATIONS["de"]))
    assert not counts_for(stems(TRANSLATIONS["de"]), stems(TRANSLATIONS["de"]))
    assert not counts_for(stems(ENGLISH), stems("დააწკაპუნეთ ფანჯრის დასახურად."))
    assert not counts_for([], ["1", "."])


@pytest.mark.parametrize(
    ("words", "expected"), [("काला काले", ["काल", "काल"]), ("والكتاب كتاب", ["كتاب", "كتاب"]), ("۱۲ १२", ["12", "12"])]
)
def test_forms_of_a_word_share_a_stem_but_a_model_keeps_those_that_it_counted(words, expected):
    assert stems(words) == expected
    assert len(set(stems(words, Subwords(b"")))) == 2


def test_a_small_input_without_a_lexicon_draws_one_warning(caplog):
    tagger = Tagger()
    for _ in range(2):
        tagger.transfer("Close <b>the window</b> now.", "ახლავე დახურეთ ფანჯარა.")
    assert caplog.text.count("too small") == 1


def test_the_learned_method_beats_the_links_alone(sample_pairs):
    assert accuracy(Tagger(), sample_pairs[:200]) > 0.99 > accuracy(Tagger(method="perfect-match"), sample_pairs[:200])


@pytest.mark.parametrize(
    ("source", "reference"),
    [
        ("See <xref/> for more information.", "詳細については「<xref/>」を参照してください。"),
        ("Press <k>n</k> to go to the next entry.", "Drücken Sie <k>n</k>, um zum nächsten Eintrag zu gehen."),
        (
            "Choose <m><a>View</a><b>Side Pane</b></m> to show it.",
            "표시하려면 <m><a>보기</a><b>가장자리 창</b></m>을 선택하십시오.",
        ),
        (
            "To print the page, click <b>Print</b> in the toolbar.",
            "ページを印刷するには、ツールバーの<b>印刷</b>をクリックします。",
        ),
    ],
)
def test_places_that_links_do_not_settle(source, reference):
    assert tagged(source, reference) == reference


@pytest.mark.parametrize("label", ["保存", "次へ", "レイヤーを追加", "Send (送信)"])
def test_an_element_holds_both_brackets_or_neither(label):
    result = Tagger().transfer("Click <b>Send</b>.", f"[{label}] をクリックします。").text
    assert result.partition(" を")[0] in (f"[<b>{label}</b>]", f"<b>[{label}]</b>", "[<b>Send</b> (送信)]")


def test_an_element_parts_brackets_where_the_source_has_it_so():
    reference = "Lesen Sie <a>die Hilfe (auf Englisch</a> und Deutsch) zuerst."
    assert tagged("Read <a>the help (in English</a> and German) first.", reference) == reference


@pytest.mark.parametrize(
    ("source", "reference"),
    [
        ("<g>Farmers had to bear the cost.</g>", "<g>Die Kosten mussten die Landwirte tragen.</g>"),
        ("<bx/>Poverty is falling slowly.", "<bx/>Die Armut geht langsam zurück."),
        ("<g>(7)<x/>Growth needs balance.</g>", "<g>(7)<x/>Für Wachstum braucht es Ausgleich.</g>"),
    ],
)
def test_a_tag_at_the_edge_stays_there_whatever_the_first_word(source, reference):
    assert tagged(source, reference) == reference


def test_spaces_that_the_source_has_too_raise_no_doubt():
    reference = "<span> <a>2. Erste Schritte</a> </span>"
    result = Tagger().transfer("<span> <a>2. First steps</a> </span>", parse(reference).text)
    assert (result.text, [tag.doubtful for tag in result.tags]) == (reference, [False] * 4)


def test_tags_that_other_targets_have_teach_a_label():
    pair = parse("Then open <b>Wirrel</b> and wait."), parse("Avaa sitten quonda zelbi mursk ja odota.")
    for label in ("quonda zelbi", "zelbi mursk"):
        others = [(parse(f"{verb} <b>Wirrel</b>."), parse(f"{verb} <b>{label}</b>.")) for verb in ("Stop", "Start")]
        (result,) = Tagger().placer.place_all([pair], Handling(), others)
        assert f"<b>{label}</b>" in result.render()


@pytest.mark.parametrize("is_alone", [False, True])
def test_the_compiled_ranker_reckons_as_its_arrays_say(is_alone):
    subwords, ranker = Subwords(b"", by_script=is_alone), built_in_ranker(False, is_alone)
    evidence = evidence_alone(Lexicon(subwords), *split_pair(parse(ENGLISH), parse(TRANSLATIONS["de"]), subwords))
    candidates = describe(evidence, evidence.bitext.tree.children)[0]
    probabilities, (columns, slots) = [], ranker.layout
    for lexical, first, second, output in zip(*ranker.arrays().values(), strict=True):
        values = lexical[candidates.lexical[:, :slots]].astype(np.float32)
        hidden = np.maximum(np.hstack([candidates.dense[:, columns], values]) @ first[:-1] + first[-1], 0)
        scores = (np.maximum(hidden @ second[:-1] + second[-1], 0) @ output)[:, 0] + values.sum(axis=1)
        weights = np.exp(scores - scores.max())
        probabilities.append(weights / weights.sum())
    _, scores = zip(*ranker.rank(candidates, range(len(candidates.spans))), strict=True)
    assert scores == pytest.approx(np.log(np.mean(probabilities, axis=0) + 1e-12), abs=0.2)


@pytest.fixture
def earlier(tmp_path, model):
    earlier = shutil.copytree(model, tmp_path / "earlier")
    manifest = json.loads((earlier / MANIFEST).read_bytes())
    del manifest["trust"], manifest["own_shortlist"]
    (earlier / MANIFEST).write_text(json.dumps(manifest | {"format_version": 1}))
    return earlier


def test_an_earlier_model_still_chooses_among_all_places(earlier, model):
    assert [PlacementModel.load(folder).has_own_shortlist for folder in (earlier, model)] == [True, False]


def test_an_earlier_model_keeps_the_korean_stems_that_it_counted(earlier, model):
    found = [stems("저장을", PlacementModel.load(folder).lexicon.subwords) for folder in (earlier, model)]
    assert found == [["저장을"], ["저", "장", "을"]]
