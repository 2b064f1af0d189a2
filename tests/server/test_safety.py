import socket
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import mtrain_markup
from mtrain_markup.cli.main import main
from mtrain_markup.server import limits
from mtrain_markup.server.engines import Engines, Offer, Setup
from mtrain_markup.server.worker_process import Reporter
from tests.server.support import KEY, SOURCE, XLIFF, running, scripted, until
from tests.support import SAMPLE

LIBRE = {"q": SOURCE, "source": "de", "target": "en"}


def shape_of(reply):
    assert all(reply.json()[name] for name in reply.json().keys() - {"responseData"})
    return reply.status_code, sorted(reply.json())[-1]


def hold(pool, server, name):
    """A request that is in a worker, until `free` is called."""
    held = pool.submit(server.translate, f"hold {name}")
    until((server.folder / f"{name}.held").exists)
    return held


def free(server, name):
    (server.folder / f"{name}.free").touch()


@pytest.mark.parametrize(("key", "libre_status"), [("", 400), ("wrong", 403), (KEY[:-1], 403)])
def test_each_protocol_wants_the_key_in_its_own_place(server, key, libre_status):
    for path in ("/translate", "/detect", "/translate_file"):
        assert shape_of(server.post(path, data={**LIBRE, "api_key": key})) == (libre_status, "error")
    for path in ("/v2/translate", "/v2/usage", "/v2/languages", "/v3/languages", "/v2/glossaries"):
        assert shape_of(server.get(path, params={"auth_key": key})) == (403, "message")
    assert shape_of(server.get("/translate", params={"langpair": "de|en", "key": key})) == (403, "responseStatus")
    of_page = "/page/rows/translate", "/page/edit/save", "/page/files", "/page/files/token/save"
    for path in ("/api/translate", "/api/check", *of_page):
        headers = {"Authorization": f"Bearer {key}".strip()}
        assert shape_of(server.post(path, json={}, headers=headers)) == (401, "error")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://example.org"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "rebound.example.org"}, 403),
        ({"Host": "0.0.0.0"}, 403),
        ({"User-Agent": "Mozilla/5.0", "Referer": "https://example.org/"}, 403),
        ({"User-Agent": "Mozilla/5.0", "Accept-Language": "en"}, 403),
        ({"User-Agent": "Weblate/5.14.3", "Referer": "https://weblate.example.org/"}, 200),
        ({"Host": "localhost:5000", "Origin": "http://localhost:5000", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "[::1]:5000"}, 200),
    ],
)
def test_without_a_key_other_sites_are_refused(open_server, headers, status):
    for reply in (
        open_server.post("/translate", data=LIBRE, headers=headers),
        open_server.get("/translate?q=a&langpair=de|en", headers=headers),
    ):
        assert reply.status_code == status and "access-control-allow-origin" not in reply.headers


def test_with_a_key_they_are_not(server):
    reply = server.post("/translate", data={**LIBRE, "api_key": KEY}, headers={"Origin": "https://example.org"})
    assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (200, "*")


def test_beyond_loopback_it_takes_a_key(sample_engine, monkeypatch, capfd):
    monkeypatch.setenv("MTRAIN_MARKUP_API_KEY", "")
    assert main(["serve", str(sample_engine), "--host", "0.0.0.0"]) == 2
    assert "Set a key in MTRAIN_MARKUP_API_KEY" in capfd.readouterr().err


def test_a_taken_port_gets_one_message(sample_engine, capfd):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", str(sample_engine), "--port", str(taken.getsockname()[1])]) == 2
    assert "Choose another --host or --port" in capfd.readouterr().err


def test_limits_are_refused_in_each_protocols_shape(open_server):
    too_many, too_long = ["a"] * (limits.MOST_TEXTS + 1), "a" * (limits.MOST_CHARACTERS + 1)
    for texts in (too_many, [too_long], ["\ud800"]):
        body = ascii({"q": texts, "text": texts, "source": "de", "target": "en", "target_lang": "en"}).replace("'", '"')
        for path, field in (("/translate", "error"), ("/v2/translate", "message")):
            reply = open_server.post(path, content=body, headers={"Content-Type": "application/json"})
            assert shape_of(reply) == (400, field)
    reply = open_server.post("/translate", data={"q": too_long, "langpair": "de|en"})
    assert shape_of(reply) == (400, "responseStatus")
    endless = (b"a" * 100_000 for _ in range(11))
    assert shape_of(open_server.post("/v2/translate", content=endless)) == (413, "message")


def test_a_file_with_too_many_segments_is_refused(server):
    reply = server.upload("lines.txt", b"\n" * (limits.MOST_SEGMENTS + 1))
    assert reply.status_code == 400 and "exceed the limit" in reply.json()["error"]


def test_a_body_that_is_too_large_is_refused_before_it_is_sent(open_server):
    with socket.create_connection(("127.0.0.1", open_server.base_url.port)) as connection:
        connection.sendall(b"POST /translate_file HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99000000\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_request_can_set_no_option(open_server):
    for field in ("patterns", "model", "engine"):
        assert open_server.post("/api/translate", json={"texts": ["a"], field: "x"}).status_code == 400
    assert open_server.get("/static/..%2Fpage.py").status_code == 404


def test_slow_requests_hold_up_no_other_until_the_queue_is_full(open_server):
    with ThreadPoolExecutor() as pool:
        held = [hold(pool, open_server, name) for name in "ab"]
        assert open_server.translate("quick").json() == {"translatedText": "quick"}
        held.append(hold(pool, open_server, "c"))
        refused = open_server.post("/v2/translate", json={"text": ["a"], "source_lang": "de", "target_lang": "en"})
        for name in "abc":
            free(open_server, name)
    assert shape_of(refused) == (429, "message") and refused.headers["retry-after"]
    assert [each.result().status_code for each in held] == [200] * 3


def test_a_dead_worker_is_replaced_and_only_its_killer_fails(open_server):
    before = open_server.translate("pid").json()
    with ThreadPoolExecutor() as pool:
        bystander = hold(pool, open_server, "bystander")
        killer = pool.submit(open_server.translate, "die")
        until(lambda: "A worker died" in open_server.log)
        free(open_server, "bystander")
    assert (killer.result().status_code, bystander.result().status_code) == (503, 200)
    assert open_server.translate("pid").json()["translatedText"] != before["translatedText"]


def test_keys_and_texts_stay_out_of_the_log(server, open_server):
    server.get("/translate", params={"q": "Geheimnis {", "langpair": "de|en", "key": KEY})
    server.get("/Geheimnis")
    link = server.upload("Geheimnis.xlf", XLIFF).json()["translatedFileUrl"]
    server.get(link)
    until(lambda: "/download_file/" in server.log)
    assert not any(secret in server.log for secret in (KEY, "Geheimnis", link[-20:]))
    assert open_server.translate("refuse").status_code == 502
    assert open_server.translate("crash Geheimnis").status_code == 500
    assert "RuntimeError" in open_server.log and "Geheimnis" not in open_server.log


@pytest.mark.posix
def test_sigterm_finishes_what_is_under_way(tmp_path):
    with scripted(tmp_path) as server, ThreadPoolExecutor() as pool:
        held = hold(pool, server, "last")
        server.process.terminate()
        until(lambda: "Stopping" in server.log)
        assert shape_of(server.translate("late")) == (503, "error")
        free(server, "last")
        assert held.result().json() == {"translatedText": "hold last"}
        assert server.process.wait() == 0
    assert list((tmp_path / "tmp").iterdir()) == []


def test_uploads_expire(sample_engine, tmp_path):
    start = "from mtrain_markup.server import limits; limits.FILE_LIFETIME = 0; import mtrain_markup.__main__"
    with running(tmp_path, "-c", start, "serve", sample_engine, "--port", 0, "--threads", 1) as server:
        link = server.upload("job.xlf", XLIFF).json()["translatedFileUrl"]
        until(lambda: server.get(link).status_code == 404)
        assert list((tmp_path / "tmp").glob("*/*")) == []


def test_the_limit_on_a_file_is_none_on_a_memory(sample_engine, monkeypatch):
    monkeypatch.setattr(limits, "MOST_SEGMENTS", 1)
    offer = Offer(partial(mtrain_markup.load, sample_engine, memories=SAMPLE))
    engines = Engines(Setup([offer], int), Reporter())
    engines.close()
    assert list(engines.translators) == [("de", "en")]
