"""The protocols, as their real clients speak them."""

from urllib.error import HTTPError

import deepl
import pytest
from deep_translator import DeeplTranslator, LibreTranslator
from libretranslatepy import LibreTranslateAPI

from tests.server.support import KEY, SOURCE, TARGET


def test_deepl(server):
    client = deepl.Translator(KEY, server_url=server.url, send_platform_info=False)
    first, second = client.translate_text(
        [SOURCE, "Öffnen Sie die <keep>Datei</keep>."], target_lang="EN-US", tag_handling="xml", ignore_tags=["keep"]
    )
    assert (first.text, first.detected_source_lang, first.billed_characters) == (TARGET, "DE", len(SOURCE))
    assert second.text == "Open the <keep>Datei</keep>."
    assert [each.code for each in client.get_source_languages()] == ["DE"]
    assert [each.code for each in client.get_target_languages()] == ["EN", "EN-GB", "EN-US"]
    assert not client.get_usage().any_limit_reached
    assert client.list_glossaries() == client.get_glossary_languages() == []


def test_deepl_understands_refusals(server):
    with pytest.raises(deepl.AuthorizationException):
        deepl.Translator("wrong", server_url=server.url).translate_text(SOURCE, target_lang="EN-US")
    with pytest.raises(deepl.DeepLException, match="Choose from: de to en"):
        deepl.Translator(KEY, server_url=server.url).translate_text(SOURCE, target_lang="FR")


def test_libretranslatepy(server):
    client = LibreTranslateAPI(server.url, KEY)
    assert client.translate(SOURCE, "de", "en") == client.translate(SOURCE, "auto", "en") == TARGET
    assert client.detect("Le fichier est introuvable sur ce disque.")[0]["language"] == "fr"
    assert {"code": "de", "name": "German", "targets": ["en"]} in client.languages()
    with pytest.raises(HTTPError, match="403"):
        LibreTranslateAPI(server.url, "wrong").translate(SOURCE, "de", "en")


def test_deep_translator(server):
    assert LibreTranslator(source="de", target="en", api_key=KEY, custom_url=server.url).translate(SOURCE) == TARGET
    client = DeeplTranslator(source="de", target="en", api_key=KEY)
    client._base_url = f"{server.url}v2/"  # it has no setting for that
    assert client.translate(SOURCE) == TARGET
