"""Where real services depart from their protocols, each with default settings. The stand-ins follow users' reports."""

import html
import ssl
import threading
from http.server import ThreadingHTTPServer

import pytest
import trustme

from mtrain_markup import EngineError
from tests.engines.outside.test_services import (  # noqa: F401
    KEY,
    Handler,
    by_specification,
    chat,
    chat_by,
    items_of,
    results,
    server,
    texts,
)

# ruff: noqa: F811

GERMAN = {"Red apple": "Roter Apfel", "Green tea": "Grüner Tee", "Cold water": "Kaltes Wasser", "Night": "Nacht"}
honest = chat_by(lambda fields: GERMAN[fields["text"]])


def error(status, message, /, **more):
    return status, {"error": {"message": message, **more}}


def choice(**fields):
    return 200, {"choices": [fields]}


def has_tea(call):
    return any(fields["text"] == "Green tea" for fields in items_of(call).values())


def reasoning_model(call):
    if "max_tokens" in call.body:
        return error(400, "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
    if call.body.get("temperature", 1) != 1:
        return error(400, "Unsupported value: 'temperature' does not support 0 with this model.")
    return honest(call)


def thinking_model(call):
    return chat("", "length") if call.body.get("max_tokens", 9999) < 5000 else honest(call)


def without_temperature(call):
    return error(400, "`temperature` is deprecated for this model.") if "temperature" in call.body else honest(call)


def without_schemas(call):
    is_schema = call.body.get("response_format", {}).get("type") == "json_schema"
    return error(400, "This response_format type is unavailable now") if is_schema else honest(call)


def strict_and_silent(call):
    return honest(call) if set(call.body) <= {"model", "messages"} else error(422, "Extra inputs are not permitted")


def content_in_parts(call):
    text = honest(call)[1]["choices"][0]["message"]["content"]
    return chat([{"type": "thinking", "thinking": [{"type": "text", "text": "Hm {}"}]}, {"type": "text", "text": text}])


@pytest.mark.parametrize("batch", [{}, {"batch": 1, "concurrency": 1}])
@pytest.mark.parametrize(
    "model",
    [reasoning_model, thinking_model, without_temperature, without_schemas, strict_and_silent, content_in_parts],
)
def test_a_model_needs_no_options_and_is_learned_once(server, model, batch):
    server.reply = model
    assert texts(server, "openai", GERMAN, **batch) == list(GERMAN.values())
    assert len(server.calls) <= (4 if batch else 1) + 2


def test_a_users_limit_reaches_a_reasoning_model_by_its_other_name(server):
    server.reply = reasoning_model
    assert texts(server, "openai", ["Night"], **{"max-tokens": 900}) == ["Nacht"]
    assert server.calls[-1].body["max_completion_tokens"] == 900


@pytest.mark.parametrize(
    "reply",
    [
        choice(message={"content": None, "refusal": "I cannot assist."}, finish_reason="stop"),
        choice(finish_reason="content_filter: RECITATION"),
        error(403, "Your input was flagged for violence", metadata={"reasons": ["violence"]}),
        (200, error(403, "This model requires moderation", code=403)[1]),
        error(400, "The response was filtered", code="content_filter"),
        chat("Grüner", "error"),
    ],
)
def test_a_flagged_text_fails_only_itself(server, reply):
    server.reply = lambda call: reply if has_tea(call) else honest(call)
    assert texts(server, "openai", GERMAN) == ["Roter Apfel", None, "Kaltes Wasser", "Nacht"]
    assert texts(server, "openai", ["Green tea"]) == [None]


def gemini_limit(quota, delay):
    details = [{"violations": [{"quotaId": f"GenerateRequests{quota}PerProject"}]}, {"retryDelay": delay}]
    return 429, [error(429, "You exceeded your current quota.", status="RESOURCE_EXHAUSTED", details=details)[1]]


def test_a_limit_for_a_minute_is_waited_out_and_one_for_a_day_ends_the_run(server):
    server.script, server.reply = [gemini_limit("PerMinute", "34s")], honest
    assert (texts(server, "openai", ["Night"]), server.waits) == (["Nacht"], [35])
    server.reply = lambda call: gemini_limit("PerMinute", "0s") if sum(server.waits) < 35 + 60 else honest(call)
    assert texts(server, "openai", ["Night"]) == ["Nacht"]
    server.script = [gemini_limit("PerDay", "20s")]
    with pytest.raises(EngineError, match=r"quota is used up.*You exceeded"):
        texts(server, "openai", ["Night"])


def test_azure_gets_its_key_in_its_own_header(server):
    server.url += "/openai/deployments/small?api-version=2024-10-21&"
    server.reply = honest
    assert texts(server, "openai", ["Night"]) == ["Nacht"]
    (call,) = server.calls
    assert call.path.startswith("/openai/deployments/small/chat/completions?api-version=2024-10-21")
    assert (call.headers["api-key"], call.headers["Authorization"]) == (KEY, None)


@pytest.mark.parametrize(
    ("language", "code"),
    [("fr_CA", "FR-CA"), ("de-CH", "DE-CH"), ("es-419", "ES-419"), ("es-MX", "ES-419"), ("fil", "TL"), ("tl", "TL")],
)
def test_deepl_gets_its_own_codes(server, language, code):
    texts(server, "deepl", languages=("en", language))
    assert server.calls[0].body["target_lang"] == code


def test_deepl_gets_no_ill_formed_xml(server):
    texts(server, "deepl", ["a<br>c <b>d", "e <b>f</b>"], strategy="pass-through")
    assert {call.body["text"][0]: call.body["tag_handling"] for call in server.calls} == {
        "a<br>c <b>d": "html",
        "e <b>f</b>": "xml",
    }


def test_libretranslate_is_given_no_cause_to_answer_in_capitals(server):
    english = {"を開く": " is opened", "を保存": " is saved"}

    def reply(call):
        answers = [html.unescape(text[:-3]) + english[text[-3:]] for text in call.body["q"]]
        is_text = call.body["format"] == "text"
        pairs = zip(call.body["q"], answers, strict=True)
        return 200, {"translatedText": [own.upper() if is_text and text.isupper() else own for text, own in pairs]}

    server.reply = reply
    assert texts(server, "libretranslate", ["%sを開く", "PDFを保存"], ("ja", "en")) == ["%s is opened", "PDF is saved"]
    assert server.calls[0].body["q"] == ["[1]を開く"]


def test_an_offices_certificate_is_named_until_the_system_trusts_it(server, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as secure:
        secure.socket = context.wrap_socket(secure.socket, server_side=True)
        secure.calls, secure.script, secure.reply = [], [], by_specification
        secure.url = f"https://127.0.0.1:{secure.server_port}"
        threading.Thread(target=secure.serve_forever, args=(0.01,), daemon=True).start()
        with pytest.raises(EngineError, match=r"certificate that this machine does not trust: .*SSL_CERT_FILE\.$"):
            texts(secure, "deepl")
        authority.cert_pem.write_to_path(tmp_path / "office.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "office.pem"))
        assert texts(secure, "deepl") == ["ONE"]
        secure.shutdown()


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_wants_a_password_is_named_without_it(server, scheme, monkeypatch):
    monkeypatch.setattr(Handler, "do_CONNECT", lambda self: self.send_error(407), raising=False)
    proxy, server.reply = server.url.replace("//", "//ann:secret@"), lambda call: (407, b"")
    server.url = server.url.replace("http", scheme)
    with pytest.raises(EngineError, match=r"refused by the proxy http://127.0.0.1:\d+.*407.*USER:PASSWORD") as found:
        texts(server, "deepl", proxy=proxy)
    assert "secret" not in str(found.value)


def test_a_dead_proxy_and_an_unused_one_are_named(server, monkeypatch):
    server.shutdown()
    server.server_close()
    with pytest.raises(EngineError, match=f"cannot be reached through the proxy {server.url}"):
        texts(server, "deepl", proxy=server.url)
    monkeypatch.setenv("HTTPS_PROXY", server.url)
    with pytest.raises(EngineError, match="proxy in HTTPS_PROXY is not used"):
        texts(server, "deepl")
