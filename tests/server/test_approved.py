"""A memory and terms behind the server, in front of our own engine and of an outside one."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import mtrain_markup
from tests.server.support import SOURCE, XLIFF, running

CHAT_KEY = "k-9f8e7d6c5b4a"
APPROVED = {
    SOURCE: "Kindly open the <b>document</b>.",
    "Sie können <b>die Vorlage</b> jetzt <i>drucken</i>.": "You may now <i>print</i> <b>the template</b>.",
}


def write_corpus(prefix, pairs):
    for language, side in (("de", pairs), ("en", pairs.values())):
        prefix.with_suffix(f".{language}").write_text("".join(f"{line}\n" for line in side), "utf-8")
    return prefix


class Chat(BaseHTTPRequestHandler):
    """A language model that repeats its message. Some messages make it refuse, or wait."""

    def do_POST(self):
        text = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]["content"]
        if text == "Wait":
            self.server.meeting.wait()
            self.server.meeting.wait()
        self.send_response(401 if text == "Refuse" else 200)
        self.end_headers()
        reply = {
            "choices": [{"message": {"content": "Warten" if text == "Wait" else text}}],
            "error": self.headers["Authorization"],
        }
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def chat():
    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as server:
        server.meeting = threading.Barrier(2, timeout=120)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def client(sample_engine, chat, tmp_path_factory):
    """German to English by the sample engine, and English to German by the chat."""
    folder = tmp_path_factory.mktemp("approved")
    corpus, memory, terms = write_corpus(folder / "approved", APPROVED), folder / "client.sqlite", folder / "terms.csv"
    mtrain_markup.remember(memory, corpus, languages=("de", "en"))
    terms.write_text("English;German\nventure;Projekt\n", "utf-8")
    arguments = (
        *("serve", sample_engine, f"openai:http://127.0.0.1:{chat.server_port}/v1", "--langs", "en", "de"),
        *("--memory-for", "de", "en", memory, "--terms-for", "de", "en", terms),
        *("--memory-for", "en", "de", corpus, "--terms-for", "en", "de", terms),
        *("--port", 0, "--threads", 1),
    )
    with running(folder, "-m", "mtrain_markup", *arguments, OPENAI_API_KEY=CHAT_KEY) as server:
        yield server


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (SOURCE, APPROVED[SOURCE]),
        ("Öffnen Sie die <g0>Datei</g0>.", "Kindly open the <g0>document</g0>."),
        ("Öffnen Sie die [X15X]Datei[X23X].", "Kindly open the [X15X]document[X23X]."),
        (
            "Sie können [X11X]die Vorlage[X25X] jetzt [X36X]drucken[X46X].",
            "You may now [X36X]print[X46X] [X11X]the template[X25X].",
        ),
        ("Öffnen Sie das [X15X]Projekt[X25X].", "Open the [X15X]venture[X25X]."),
    ],
)
def test_they_win_in_every_disguise(client, sent, expected):
    assert client.translate(sent).json() == {"translatedText": expected}


def test_they_win_over_an_outside_engine(client):
    reply = client.translate([APPROVED[SOURCE], "Close the venture."], source="en", target="de").json()
    assert reply["translatedText"] == [SOURCE, "Close the Projekt."]


def test_our_own_protocol_names_matches_and_missing_terms(client):
    texts = [SOURCE, "Sie können die Vorlage morgen drucken."]
    exact, near = client.post("/api/translate", json={"texts": texts, "source_language": "de"}).json()["results"]
    assert (exact["origin"], exact["score"], near["origin"], near["score"]) == ("memory", 100, "engine", None)
    assert [(each["target"], each["score"]) for each in near["near_matches"]] == [(list(APPROVED.values())[1], 83)]
    body = {"segments": [{"source": "Das Projekt", "target": "The project"}], "source_language": "de"}
    assert [each["kind"] for each in client.post("/api/check", json=body).json()["results"][0]["problems"]] == ["term"]


def test_a_file_and_its_review_page_mark_matches(client):
    links = client.upload("job.xlf", XLIFF).json()
    assert 'exact-match">Kindly open the <g id="1">document</g>.' in client.get(links["translatedFileUrl"]).text
    assert "memory 100%" in client.get(links["reviewUrl"]).text


def test_what_is_remembered_counts_at_once(client):
    assert client.translate("Die alte Vorlage").json() == {"translatedText": "The old template"}
    reviewed = write_corpus(client.folder / "reviewed", {"Die alte Vorlage": "The former template"})
    mtrain_markup.remember(client.folder / "client.sqlite", reviewed)
    assert client.translate("Die alte Vorlage").json() == {"translatedText": "The former template"}


def test_a_language_model_that_is_slow_or_refuses_holds_up_no_other_request(client, chat):
    ask = partial(client.translate, source="en", target="de")
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(ask, "Wait")
        chat.meeting.wait()
        refused, quick = ask("Refuse"), ask("Save [X5X]all of it[X17X] now")
        chat.meeting.wait()
    assert refused.status_code == 502 and "OPENAI_API_KEY" in refused.text and CHAT_KEY not in refused.text
    assert [each.json()["translatedText"] for each in (slow.result(), quick)] == [
        "Warten",
        "Save [X5X]all of it[X17X] now",
    ]
