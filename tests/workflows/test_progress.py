from types import SimpleNamespace

from mtrain_markup.cli import console


def test_a_log_file_hears_from_a_long_step_every_two_minutes(monkeypatch, capsys):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(console, "time", SimpleNamespace(monotonic=lambda: clock.now))
    with console.Bars().step("Teaching", 5) as advance:
        for _ in range(5):
            clock.now += 60
            advance(1)
    assert capsys.readouterr().err.splitlines() == [
        "Teaching...",
        "Teaching: 40%.",
        "Teaching: 80%.",
        "Teaching: done in 300 s.",
    ]
