"""Which engine a request's language codes reach."""

from types import SimpleNamespace

import pytest
from starlette.exceptions import HTTPException

from mtrain_markup.server.engines import Pair
from mtrain_markup.server.service import Service


def reached(pairs, source, target):
    return Service.candidates(SimpleNamespace(pairs=[Pair(*pair) for pair in pairs]), source, target)


def test_a_target_in_another_script_is_refused():
    with pytest.raises(HTTPException, match="No engine here translates from en to zh"):
        reached([("en", "zh-TW")], "en", "zh")


def test_a_bare_source_code_reaches_another_script_only_if_no_engine_is_closer():
    traditional, simplified = ("zh-TW", "en"), ("zh-CN", "en")
    assert reached([traditional], "ZH", "en") == [traditional]
    assert reached([traditional, simplified], "ZH", "en") == [simplified]
    with pytest.raises(HTTPException):
        reached([traditional], "zh-Hans", "en")
