import json
from pathlib import Path

import pytest

from mtrain_markup.cli.main import main
from mtrain_markup.engines.outside import STRATEGIES
from tests.engines.outside.test_services import KEY, server  # noqa: F401
from tests.support import SAMPLE


@pytest.fixture(autouse=True)
def corpus(tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path_factory.mktemp("corpus"))
    for suffix in (".de", ".en"):
        Path(f"few{suffix}").write_bytes(b"".join(SAMPLE.with_suffix(suffix).read_bytes().splitlines(True)[:80]))


def compared(folder, *options):
    return main(["compare", "few", "de", "en", "--test", "12", "--threads", "1", "-o", str(folder), *options])


def test_every_strategy_is_reported_and_no_answer_is_paid_for_twice(server, tmp_path):  # noqa: F811
    engine = ["--engine", f"deepl:{server.url}?secret=5678"]
    server.reply = lambda call: (200, {"translations": [{"text": text} for text in call.body["text"]]})
    server.script = [None, (456, {})]
    assert compared(tmp_path, *engine) == 1
    assert compared(tmp_path, *engine) == 0
    results, page = json.loads((tmp_path / "results.json").read_bytes()), (tmp_path / "report.html").read_text("utf-8")
    kept = {name: row["tags_kept"] for name, row in results["strategies"].items()}
    assert list(kept) == list(STRATEGIES) and kept["strip"] < kept["reinsertion"] == kept["masking"] == 100
    assert f"Engine: deepl:{server.url}. Tags are placed by a model trained on" in page
    written = b"".join(path.read_bytes() for path in tmp_path.glob("*.*"))
    assert b"secret=5678" not in written and KEY.encode() not in written
    assert (tmp_path / "model").is_dir()

    assert compared(tmp_path, *engine, "--no-model") == 2
    assert compared(tmp_path) == 2
    assert compared(tmp_path, *engine, "--no-model", "--force", "--strategies", "repair") == 0
    assert [path.name for path in (tmp_path / "outputs").iterdir()] == ["repair.en"]
    assert not (tmp_path / "model").exists()
    del server.calls[1]
    sent = [(text, call.body.get("tag_handling")) for call in server.calls for text in call.body["text"]]
    assert len(sent) == len(set(sent))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--no-model"], "Add --engine"),
        (["--engine", "folder"], "takes an outside engine"),
        (["--engine", "command:cat", "--tune", "10"], "for a phrase-based engine"),
        (["--engine", "command:cat", "--strategies", "hybrid-reinsertion"], "no strategy"),
        (["--engine", "command:no-such-program"], "no such program"),
        (["--strategies", "masking"], "masking"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(tmp_path, capfd, options, message):
    assert compared(tmp_path / "new", *options) in (1, 2)
    assert message in capfd.readouterr().err and not (tmp_path / "new").exists()
