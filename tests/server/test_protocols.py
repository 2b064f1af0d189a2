import gzip

import pytest

import mtrain_markup
from tests.server.support import KEY, SOURCE, TARGET, XLIFF
from tests.support import CASES

BEARER = {"Authorization": f"Bearer {KEY}"}
DEEPL = {"Authorization": f"DeepL-Auth-Key {KEY}"}


def test_the_text_is_that_of_translate(server, sample_engine):
    texts = [case["source"] for case in CASES if case["source"]]
    with mtrain_markup.load(sample_engine) as translator:
        expected = [result.text for result in translator.translate_all(texts)]
    assert server.translate(texts, format="html").json()["translatedText"] == expected
    results = server.post("/api/translate", json={"texts": texts}, headers=BEARER).json()["results"]
    assert [each["target"] for each in results] == expected


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        ("Öffnen Sie die [X15X]Datei[X23X].", "Open the [X15X]file[X23X]."),
        ('Öffnen Sie die <x id="15"></x>Datei<x id="23"></x>.', 'Open the <x id="15"></x>file<x id="23"></x>.'),
        ("Öffnen Sie die <g0>Datei</g0> & das Projekt.", "Open the <g0>file</g0> & the project."),
        (
            'Öffnen Sie die <inline_tag id="0"/>Datei<inline_tag id="1"/>.',
            'Open the <inline_tag id="0"/>file<inline_tag id="1"/>.',
        ),
        ("Öffnen Sie die <b3/>Datei<e3/>.", "Open the <b3/>file<e3/>."),
        ("[X0X] hat das [X15X]neue Projekt[X30X] geöffnet.", "[X0X] has opened the [X15X]new project[X30X]."),
    ],
)
def test_tags_in_disguise_arrive_by_every_protocol(server, sent, expected):
    assert server.translate(sent).json() == {"translatedText": expected}
    reply = server.post("/v2/translate", data={"text": sent, "target_lang": "EN", "ignore_tags": "x,y"}, headers=DEEPL)
    assert reply.json() == {"translations": [{"detected_source_language": "DE", "text": expected}]}
    fields = {"q": sent, "langpair": "deu|eng", "key": KEY}
    answer = {"responseStatus": 200, "responseDetails": None, "responseData": {"translatedText": expected}}
    assert server.get("/translate", params=fields).json() == server.post("/translate", data=fields).json() == answer


def test_a_form_may_hold_bare_utf8(server):
    assert server.post("/translate", params={"api_key": KEY}, content=f"q={SOURCE}&source=de&target=en").json() == {
        "translatedText": TARGET
    }


@pytest.mark.parametrize("agent", ["OmegaT", "Weblate/5.14.3"])
def test_a_text_that_fails_is_an_error_in_each_protocol(server, agent):
    text, headers = "Eine {Datei", {"User-Agent": agent}
    for route, fields, message in [
        ("/translate", {"q": text, "source": "de", "target": "en", "api_key": KEY}, "error"),
        ("/translate", {"q": text, "langpair": "de|en", "key": KEY}, "responseDetails"),
        ("/v2/translate", {"text": text, "target_lang": "EN-US", "auth_key": KEY}, "message"),
    ]:
        reply = server.post(route, data=fields, headers=headers)
        assert (reply.status_code, reply.json()[message].split(":")[0]) == (400, "The text could not be translated")


def test_a_batch_with_a_text_that_fails_is_refused_with_its_number(server):
    reply = server.translate([SOURCE, "Eine {Datei", "Zwei {Dateien"])
    assert reply.status_code == 400
    assert reply.json()["error"].startswith("Text 2 of 3") and "Nor could text 3." in reply.json()["error"]


def test_weblate_gets_the_rest_of_such_a_batch_and_no_source_as_a_translation(server):
    texts, headers = [SOURCE, "Eine {Datei"], {"User-Agent": "Weblate/5.14.3"}
    fields = {"q": texts, "source": "de", "target": "en", "api_key": KEY}
    reply = server.post("/translate", json=fields, headers=headers).json()
    assert reply["translatedText"] == [TARGET, ""]
    assert [[problem["kind"] for problem in each] for each in reply["problems"]] == [[], ["failed"]]
    reply = server.post("/v2/translate", json={"text": texts, "target_lang": "EN", "auth_key": KEY}, headers=headers)
    assert [each["text"] for each in reply.json()["translations"]] == [TARGET, ""]


def test_weblate_can_add_a_server_that_lacks_english_to_german(server):
    assert server.translate(["test"], source="en", target="de").json() == {"translatedText": ["test"]}
    assert server.translate(["Open"], source="en", target="de").status_code == 400


def test_the_target_and_then_the_text_choose_the_engine(open_server):
    def sources(texts, target):
        reply = open_server.post("/v2/translate", json={"text": texts, "target_lang": target}).json()
        return [each["detected_source_language"] for each in reply["translations"]]

    assert sources(["Öffnen Sie die Datei.", "Ouvrez le fichier, s'il vous plaît."], "EN-GB") == ["DE", "FR"]
    assert sources(["Öffnen Sie die Datei."], "PT-BR") == ["EN"]


def test_each_protocol_lists_languages_in_its_own_spelling(open_server):
    assert {"code": "pt-BR", "name": "Portuguese (BR)", "targets": []} in open_server.post("/languages").json()
    assert {"sourceLanguage": "en", "targetLanguage": "pt_BR"} in open_server.get("/listPairs").json()["responseData"]
    listed = {each["lang"]: each for each in open_server.get("/v3/languages?resource=translate_text").json()}
    assert listed["pt-BR"]["usable_as_target"] and not listed["pt-BR"]["usable_as_source"]
    assert open_server.get("/v3/languages?resource=glossary").json() == []


def test_our_own_protocol_tags_checks_and_repairs(server):
    def ask(action, target):
        body = {"segments": [{"source": SOURCE, "target": target}]}
        return server.post(f"/api/{action}", json=body, headers=BEARER).json()["results"][0]

    tagged = ask("transfer", "Open the file.")
    assert tagged["target"] == TARGET and [tag["offset"] for tag in tagged["tags"]] == [9, 13]
    assert all(0.5 < tag["confidence"] <= 1 for tag in tagged["tags"])
    (problem,) = ask("check", "Open the <b>file.")["problems"]
    assert problem == {"kind": "missing", "severity": "error", "message": "</b> is missing"}
    repaired = ask("repair", "Open the <b>file.")
    assert (repaired["target"], repaired["problems"], repaired["mended"]) == (TARGET, [], [problem])
    assert {"/api/translate", "/api/transfer", "/api/check", "/api/repair"} < set(
        server.get("/openapi.json").json()["paths"]
    )


@pytest.mark.parametrize("word", ["<Eingabetaste>", "<Keine>", "x<y und y>z"])
def test_tagging_keeps_words_in_angle_brackets(server, word):
    segments = [{"source": SOURCE, "target": f"{word} Open the file."}]
    (result,) = server.post("/api/transfer", json={"segments": segments}, headers=BEARER).json()["results"]
    assert result["target"] == f"{word} {TARGET}"


def test_the_openapi_document_asks_for_a_key_only_if_there_is_one(server, open_server):
    operations = (each.get("/openapi.json").json()["paths"]["/api/check"]["post"] for each in (server, open_server))
    assert ["security" in each for each in operations] == [True, False]


def test_a_file_comes_back_at_its_link_with_a_review_page(server):
    links = server.upload("../../job.xlf", XLIFF).json()
    download = server.get(links["translatedFileUrl"])
    assert 'Open the <g id="1">file</g>.</target>' in download.text
    assert download.headers["content-disposition"] == 'attachment; filename="job.en.xlf"'
    assert "Translation of job.xlf" in server.get(links["reviewUrl"]).text
    assert server.get(links["translatedFileUrl"][:-1]).status_code == 404


@pytest.mark.parametrize(
    ("name", "content", "new_name", "expected"),
    [
        ("help.txt", f"\ufeff{SOURCE}\r\n", "help.en.txt", TARGET),
        ("help.de", SOURCE, "help.en", TARGET),
        ("de.json", f'{{"open": "{SOURCE}"}}', "en.json", f'{{"open": "{TARGET}"}}'),
        ("app.pot", f'msgid "{SOURCE}"\nmsgstr ""\n', "app.en.po", f'msgstr "{TARGET}"'),
    ],
)
def test_other_formats(server, name, content, new_name, expected):
    download = server.get(server.upload(name, content.encode()).json()["translatedFileUrl"])
    assert expected in download.text and f'"{new_name}"' in download.headers["content-disposition"]


def test_omegat_encodes_neither_its_key_nor_its_bar(server):
    reply = server.get(f"{server.url}/translate?q=die+Datei&markUnknown=no&langpair=de|en_US&key={KEY}")
    assert reply.json()["responseData"] == {"translatedText": "the file"}


@pytest.mark.parametrize(
    ("content", "cause"), [(XLIFF[:-20], "job.xlf, line 1"), (gzip.compress(XLIFF), "gzip"), (b"", "empty")]
)
def test_a_bad_file_is_refused_without_a_path_of_the_server(server, content, cause):
    reply = server.upload("job.xlf", content)
    assert reply.status_code == 400 and cause in reply.json()["error"]
    assert str(server.folder) not in reply.text
