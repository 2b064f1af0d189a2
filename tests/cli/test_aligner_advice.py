"""The summary of `transfer` recommends the neural aligner where it would help much. The texts are model-written."""

import pytest

from mtrain_markup import neural
from mtrain_markup.cli.main import main

ADVICE = "the neural aligner would help much: add --aligner neural."
PROSE = [
    ("The <b>old ferryman</b> refused to cross before dawn.", "बूढ़े मल्लाह ने भोर से पहले पार जाने से इनकार कर दिया।"),
    ("Her aunt sold <b>pickled mangoes</b> at the fair.", "उसकी मौसी मेले में आम का अचार बेचती थी।"),
    ("A <b>sudden hailstorm</b> flattened the wheat.", "अचानक हुई ओलावृष्टि से गेहूँ की फ़सल बिछ गई।"),
    ("Nobody had <b>swept the courtyard</b> for weeks.", "हफ़्तों से किसी ने आँगन में झाड़ू नहीं लगाई थी।"),
    ("The potter hid his <b>meagre savings</b> under a jar.", "कुम्हार ने अपनी थोड़ी-सी जमा-पूँजी घड़े के नीचे छिपा दी।"),
    ("They quarrelled over a <b>stray goat</b> all winter.", "वे पूरी सर्दी एक आवारा बकरी को लेकर झगड़ते रहे।"),
    ("The bride wore her <b>late grandmother's</b> anklets.", "दुल्हन ने अपनी स्वर्गीय नानी की पायल पहनी थी।"),
    ("Thieves <b>pried open</b> the granary at dusk.", "साँझ ढले चोरों ने कोठार का ताला तोड़ डाला।"),
    ("His <b>stubborn silence</b> baffled the elders.", "उसकी ज़िद्दी चुप्पी से बुज़ुर्ग हैरान रह गए।"),
    ("The weaver <b>grudgingly</b> lowered his price.", "जुलाहे ने मन मारकर दाम घटा दिए।"),
]
COMMANDS = [(f"Run <b>tool{number}</b> first.", f"Führen Sie zuerst tool{number} aus.") for number in range(10)]


@pytest.fixture
def summary(tmp_path, capsys):
    def run(pairs, *options):
        files = [tmp_path / name for name in ("source.txt", "target.txt")]
        for path, side in zip(files, zip(*pairs, strict=True), strict=True):
            path.write_text("\n".join(side) + "\n", "utf-8")
        assert main(["transfer", *map(str, files), "-o", str(tmp_path / "out.txt"), "--threads", "1", *options]) == 0
        return capsys.readouterr().err

    return run


@pytest.mark.parametrize("is_installed", [True, False])
def test_free_prose_gets_the_advice_and_the_missing_extra_is_named(summary, monkeypatch, is_installed):
    monkeypatch.setattr(neural, "has_aligner", lambda: is_installed)
    last = summary(PROSE).splitlines()[-1]
    assert ADVICE in last
    assert (neural.INSTALL_ALIGNER in last) != is_installed


@pytest.mark.parametrize(
    ("pairs", "options"),
    [(COMMANDS, []), (PROSE[:2], []), (PROSE, ["--aligner", "in-process"])],
    ids=["an easy job", "a few tags", "a chosen aligner"],
)
def test_other_jobs_get_no_advice(summary, pairs, options):
    said = summary(pairs, *options)
    assert f"Segments: {len(pairs)} done." in said
    assert "neural" not in said
