import base64
import io

import pytest
from PIL import Image
from pydantic import ValidationError

from atlasd.failure import ParseError, Reason
from atlasd.rules import Rules
from tests.faults.test_companions import leased
from tests.ocr.pages import (
    SENTENCES,
    parse,
    photo,
    picture_of,
    printed,
    prose,
    routes,
    scan_of,
    showing,
    texts,
)

KEY = "key-of-the-harbour-office"
PAGE = photo().reduce(20)
SCAN = scan_of(PAGE)
MIXED = printed(prose, showing(PAGE))
AT_ONCE = {"retry-after-ms": "1"}


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("VISION_KEY", KEY)


def ask(endpoint, data=SCAN, ocr=False, slow_step=lambda: None, **options):
    vision = {"endpoint": endpoint.url, "model": "reader-1", "api_key_env": "VISION_KEY", **options}
    return parse(data, slow_step=slow_step, ocr=ocr, vision=vision)


def failure(endpoint, **options):
    with pytest.raises(ParseError) as caught:
        ask(endpoint, **options)
    assert KEY not in str(caught.value)
    assert caught.value.reason == Reason.UNAVAILABLE
    return caught.value.detail


def test_the_answer_becomes_blocks_of_its_page_with_model_and_tokens(endpoint):
    parsed = ask(endpoint.says("# Tides\n\n- high\n- low"), printed(prose, *[showing(PAGE)] * 2))
    assert [(block.type, block.page) for block in parsed.blocks[1:3]] == [
        ("heading", 2),
        ("list", 2),
    ]
    assert routes(parsed) == [("pdfium", None), ("vision", None), ("vision", None)]
    assert parsed.helpers == ["reader-1"]
    assert parsed.usage == {"prompt_tokens": 1400, "completion_tokens": 40}
    assert not parsed.flags


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_the_request_is_a_chat_completion_with_the_picture(endpoint, ending):
    endpoint.says("Tides").url += ending
    ask(endpoint)
    [(path, headers, body, _)] = endpoint.requests
    assert (path, body["model"]) == ("/v1/chat/completions", "reader-1")
    assert headers["Authorization"] == f"Bearer {KEY}"
    kind, data = body["messages"][0]["content"][1]["image_url"]["url"].split(",")
    assert kind == "data:image/png;base64"
    assert Image.open(io.BytesIO(base64.b64decode(data))).getextrema()[1] > 100


def test_no_key_is_sent_unless_one_is_named(endpoint, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login clerk password tide")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    ask(endpoint.says("Tides"), api_key_env=None)
    assert "Authorization" not in endpoint.requests[0][1]


def test_a_missing_key_stops_the_page_from_being_sent(endpoint, monkeypatch):
    monkeypatch.delenv("VISION_KEY")
    assert "api_key_env" in failure(endpoint.says("Tides"))
    assert not endpoint.requests


def test_a_local_model_is_not_reached_through_a_proxy(endpoint, elsewhere, monkeypatch):
    monkeypatch.setenv("http_proxy", elsewhere.says("Proxy").url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "example.test")
    assert texts(ask(endpoint.says("Tides"))) == ["Tides"]


def test_only_what_tesseract_cannot_read_leaves_the_machine(endpoint, tesseract):
    parsed = ask(endpoint.says("Pier 4"), scan_of(picture_of(), photo()), ocr=True)
    assert routes(parsed) == [("tesseract", None), ("vision", None)]
    assert len(endpoint.requests) == 1


def test_pages_past_the_budget_are_flagged(endpoint):
    parsed = ask(endpoint.says("Tides"), scan_of(PAGE, PAGE, PAGE), max_pages=2)
    assert len(endpoint.requests) == 2
    assert "page 3" in parsed.flags["unread_pages"]


@pytest.mark.parametrize(
    "answer",
    [
        "```markdown\n# Tides\n```",
        "```\n# Tides\n```\n",
        "<think>A title.</think>\n# Tides",
        [{"type": "text", "text": "# Tides"}],
    ],
)
def test_what_models_wrap_around_the_page_is_taken_off(endpoint, answer):
    assert texts(ask(endpoint.says(answer))) == ["# Tides"]


@pytest.mark.parametrize("text", ["```\nmake tide\n```", "I cannot come to the harbour today."])
def test_a_page_that_only_looks_wrapped_or_refused_is_kept(endpoint, text):
    assert texts(ask(endpoint.says(text))) == [text]


def test_a_truncated_answer_is_flagged(endpoint):
    parsed = ask(endpoint.says("The tide turns at", finish="length"))
    assert routes(parsed) == [("vision", "low_confidence")]
    assert parsed.flags


@pytest.mark.parametrize(
    "answer",
    [
        {"content": None, "refusal": "No."},
        {"content": "The tide", "finish": "content_filter"},
        {"content": "I'm sorry, but I can't help with that."},
        {"content": "I’m unable to transcribe this image."},
        {"content": ""},
        {"content": "[no text]"},
    ],
)
def test_a_refusal_leaves_the_page_unread(endpoint, answer):
    parsed = ask(endpoint.says(**answer), MIXED)
    assert texts(parsed) == [SENTENCES]
    assert "page 2" in parsed.flags["unread_pages"]
    assert parsed.usage["prompt_tokens"] == 700


def test_a_page_that_the_endpoint_rejects_does_not_fail_the_others(endpoint):
    endpoint.sends(400, {"error": {"code": "content_policy_violation"}}).says("Tides")
    assert routes(ask(endpoint, scan_of(PAGE, PAGE))) == [
        ("vision", "image_only"),
        ("vision", None),
    ]


def test_a_blank_page_is_no_fault(endpoint):
    parsed = ask(endpoint.says("[blank page]"), MIXED)
    assert (texts(parsed), parsed.flags) == ([SENTENCES], {})


@pytest.mark.parametrize("status", [408, 429, 503])
def test_a_passing_error_is_retried_and_restarts_the_time_limit(endpoint, status):
    seen = []
    endpoint.sends(status, headers=AT_ONCE).says("Tides")
    parsed = ask(endpoint, slow_step=lambda: seen.append(len(endpoint.requests)))
    assert texts(parsed) == ["Tides"]
    assert set(seen) == {0, 1}


def test_the_wait_that_the_server_asks_for_is_kept(endpoint):
    ask(endpoint.sends(429, headers={"Retry-After": "0.7"}).says("Tides"))
    first, second = (request[-1] for request in endpoint.requests)
    assert second - first >= 0.7


@pytest.mark.parametrize("wait", ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_long_wait_is_left_to_the_daemon(endpoint, wait):
    assert "429" in failure(endpoint.sends(429, headers={"Retry-After": wait}))
    assert len(endpoint.requests) == 1


def test_an_endpoint_that_stays_down_is_unavailable(endpoint):
    assert "500" in failure(endpoint.sends(500, {"error": {"message": KEY}}, AT_ONCE))
    assert len(endpoint.requests) == 3


def test_an_answer_that_trickles_times_out(endpoint):
    assert "within 0.1 s" in failure(endpoint.sends(200, "x" * 500, pause=0.02), timeout=0.1)


def test_an_answer_that_is_no_completion_is_retried(endpoint):
    assert texts(ask(endpoint.sends(200, {"choices": []}).says("Tides"))) == ["Tides"]


@pytest.mark.parametrize(
    ("status", "kind", "advice"),
    [(401, None, "api_key_env"), (404, None, "model"), (429, "insufficient_quota", "quota")],
)
def test_a_lasting_error_is_not_retried_and_not_quoted(endpoint, status, kind, advice):
    endpoint.sends(status, {"error": {"type": kind, "message": f"Wrong key {KEY}"}})
    assert advice in failure(endpoint)
    assert len(endpoint.requests) == 1


def test_a_redirect_is_not_followed(endpoint, elsewhere):
    endpoint.sends(307, headers={"Location": elsewhere.says("Tides").url})
    assert "redirect" in failure(endpoint)
    assert not elsewhere.requests


@pytest.mark.parametrize(
    "vision",
    [
        {"model": "reader-1"},
        {"model": "reader-1", "endpoint": "models.example/v1"},
        {"model": "reader-1", "endpoint": "https://clerk:tide@models.example/v1"},
        {"model": "reader-1", "endpoint": "https://models.example/v1", "api_key_env": KEY},
    ],
)
def test_rules_name_an_address_and_hold_no_secret(vision):
    with pytest.raises(ValidationError):
        Rules.model_validate({"pdf": {"vision": vision}})


def test_a_scan_is_read_once_while_its_reference_cannot_be(endpoint, project):
    vision = {"endpoint": endpoint.says("Tides").url, "model": "reader-1"}
    project.rules({"pdf": {"ocr": False, "vision": vision}, "fidelity": {"references": "md"}})
    project.write("docs/a.pdf", SCAN)
    with leased(project.write("md/a.md", "Tides")):
        project.sync()
        project.sync()
    assert "Tides" in project.texts()["docs/a.pdf"]
    assert len(endpoint.requests) == 1
