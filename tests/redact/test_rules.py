import pickle
import re

import pytest

from atlasd.redact import redact_text
from atlasd.rules import load_rules
from atlasd.rules.redaction import RedactRules
from atlasd.rules.yamlfile import ConfigError
from tests.redact.samples import EMAIL, PHONE, noise, redact_markdown

EMPLOYEE = {"name": "employee", "pattern": r"EMP-\d{6}"}
CLIENTS = {"name": "client", "values": ["Acme", "Acme Labs", "AT&T", "Müller", "山田"]}


@pytest.fixture
def load(tmp_path):
    (tmp_path / "key").write_text(noise(32) + "\n")

    def load(section):
        (tmp_path / "rules.yaml").write_text(f"redact: {section}\n")
        return load_rules(tmp_path / "rules.yaml").redact

    return load


@pytest.mark.parametrize(
    "text",
    ["EMP-123456", "EMP-**123**456", "EMP\\-123456", "EMP-\n123456", "EMP- 123456", "EMP‑123\n456"],
)
def test_a_pattern_matches_what_the_reader_sees(text):
    assert redact_markdown(text, rules=RedactRules(patterns=EMPLOYEE)) == "[REDACTED:employee]"


def test_a_pattern_may_ask_for_the_characters_as_written():
    rules = RedactRules(patterns={"name": "x", "pattern": r"Ａ\d+|a%20b|\[\d\*\]"})
    assert redact_markdown(r"Ａ1 a%20b \[1\*\]", rules=rules) == " ".join(["[REDACTED:x]"] * 3)


def test_terms_match_whole_words_in_any_case_and_spacing():
    text = "ACME\nlabs, acme's, Acmeville, AT&amp;T, MU\u0308LLER, Mül-\nler, 山田さん, acme-labs"
    expected = "X, X's, Acmeville, X, X, X, Xさん, X".replace("X", "[REDACTED:client]")
    assert redact_text(text, RedactRules(terms=CLIENTS)) == expected


def test_terms_may_be_case_sensitive():
    rules = RedactRules(terms={"name": "x", "values": "Will", "case_sensitive": True})
    assert redact_text("Will will", rules) == "[REDACTED:x] will"


@pytest.mark.parametrize("pattern", ["[A-Z]{4,}", "email", r"\S+:\S+", r"[^ ]+\]", "(?i)d"])
def test_nothing_matches_inside_a_label(pattern):
    terms = {"name": "term", "values": ["redacted", "email"]}
    rules = RedactRules(patterns={"name": "x", "pattern": pattern}, terms=terms)
    text = "to [REDACTED:email] or [REDACTED:email:0a1b2c3d4e5f]"
    assert redact_markdown(text, rules=rules) == text


def test_a_pattern_finds_every_match_after_searches_are_bounded():
    rules = RedactRules(patterns={"name": "x", "pattern": "a.*b|a+"})
    text = "a " * 3000 + "." * 9000 + "a" * 9000
    assert redact_text(text, rules) == "[REDACTED:x] " * 3000 + "." * 9000 + "[REDACTED:x]"


def test_allowed_values_stay():
    rules = RedactRules(allow=["Help@corp.com", "(415) 555 0132"], allow_patterns=r".*@lists\.org")
    text = f"help@corp.com {PHONE} dev@lists.org "
    assert redact_text(text + EMAIL, rules) == text + "[REDACTED:email]"


def test_allowing_a_part_of_a_value_does_not_show_the_value():
    rules = RedactRules(allow="corp.com", terms={"name": "x", "values": "corp.com"})
    assert redact_text(f"corp.com {EMAIL}", rules) == "corp.com [REDACTED:email]"


def test_a_pseudonym_depends_on_the_value_and_the_key_alone(load, tmp_path):
    rules = load("{style: pseudonym, key_file: key}")
    text = f"{EMAIL} {EMAIL.upper()} joe@corp.com {PHONE} or (415) 555-0132"
    labels = re.findall(r"\[REDACTED:\w+:[0-9a-f]{12}\]", redact_markdown(text, rules=rules))
    assert [labels.index(label) for label in labels] == [0, 0, 2, 3, 3]
    (tmp_path / "key").write_text(noise(33))
    other = load("{style: pseudonym, key_file: key}")
    assert redact_text(EMAIL, other) != labels[0]
    assert other.model_dump_json() != rules.model_dump_json()


def test_rules_need_their_files_only_when_loaded(load, tmp_path):
    (tmp_path / "terms.txt").write_bytes("# clients\r\nMüller\r\n\r\n".encode("cp1252"))
    rules = load("{style: pseudonym, key_file: key, terms: {name: client, file: terms.txt}}")
    assert rules.files == (tmp_path / "key", tmp_path / "terms.txt")
    assert rules.names == ("email", "phone", "card", "iban", "ssn", "secret", "client")
    for file in rules.files:
        file.unlink()
    in_worker = pickle.loads(pickle.dumps(rules))
    assert re.fullmatch(
        r"\[REDACTED:client:\w+\] clients", redact_text("Müller clients", in_worker)
    )
    assert noise(32) not in rules.model_dump_json() + repr(rules)


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ("{style: pseudonym}", "need a key_file"),
        ("{key_file: gone}", "no such file"),
        ("{key_file: short}", "shorter than 16 bytes"),
        ("{key_file: {path: a, digest: b}}", "path of a file"),
        ("{terms: {name: a, file: gone}}", "no such file"),
        ("{terms: {name: a, file: short}}", "line 2: a term needs a letter"),
        ("{terms: {name: a, file: empty}}", "holds no terms"),
        ("{terms: {name: a}}", "values or a file"),
        ("{patterns: {name: a, pattern: 'x*'}}", "empty string"),
        (r"{patterns: {name: a, pattern: 'x|\b'}}", "empty string"),
        (r"{patterns: {name: a, pattern: '\C'}}", "bytes"),
        ("{disable: phones}", "did you mean 'phone'"),
    ],
)
def test_a_mistake_is_a_config_error(load, tmp_path, section, message):
    (tmp_path / "short").write_text("abc\n--\n")
    (tmp_path / "empty").touch()
    with pytest.raises(ConfigError, match=message):
        load(section)
