"""Who may use the server of `review`, and that a kill loses no accepted edit."""

import pytest

from tests.faults.commands import run
from tests.server.support import reviewing, until
from tests.workflows.review.support import xliff


def test_only_the_page_with_the_token_reads_and_writes(tmp_path):
    (file := tmp_path / "job.xlf").write_text(before := xliff(("Secret", "Geheim")), "utf-8")
    with reviewing(tmp_path, file) as server:
        own = {"Authorization": f"Bearer {server.token}"}
        (row,) = until(lambda: server.post("/review/news", json={}, headers=own).json()["rows"])
        edit = {"id": row["id"], "version": row["version"], "pieces": ["Neu"]}
        strangers = {}, {"Authorization": "Bearer x"}, own | {"Origin": "http://a.test"}, own | {"Host": "a.test"}
        for headers in strangers:
            for route in ("/review/news", "/review/save"):
                reply = server.post(route, json=edit, headers=headers)
                assert reply.status_code == 403 and "Geheim" not in reply.text
        assert "access-control-allow-origin" not in server.options("/review/save", headers=strangers[2]).headers
        assert server.token not in server.get("/").text and server.get("/static/job.xlf").status_code == 404
        assert server.post("/review/save", json=edit | {"id": "1 a"}, headers=own).status_code == 400
        assert file.read_text("utf-8") == before
        assert server.post("/review/save", json=edit, headers=own).is_success
        server.process.kill()
    assert '<target state="translated">Neu</target>' in file.read_text("utf-8")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ((), "mtrain-markup init"),
        (("a.json",), "SOURCE TARGET"),
        (("a.json", "a.json"), "its own"),
        ((".",), "no file"),
    ],
)
def test_a_mistake_is_named_before_anything_is_served(tmp_path, monkeypatch, capfd, files, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.json").write_text('{"a": "b"}')
    assert run("review", *files) == 2 and cause in capfd.readouterr().err
