import re
import string

import pytest

from atlasd.redact import redact_text
from atlasd.rules.redaction import RedactRules
from tests.redact.samples import (
    CARD,
    DEFAULT,
    IBAN,
    KEY_LINES,
    PHONE,
    PRIVATE_KEY,
    SSN,
    TOKEN,
    marker,
    noise,
)

WITH_IP = RedactRules(builtin=["ip"])
JWT = ".".join(["ey" + "J" + noise(20), "ey" + "J" + noise(50), noise(43)])

# The value stands between « and ».
FOUND = {
    "email": [
        "Write to «jane.doe+tag@mail.corp.co.uk».",
        "«josé.garcía@münchen.de»",
        "请联系«jane@corp.cn»获取",
        "to='«sean.o'brien@corp.ie»'",
        "b'«jane@corp.com»'",
        "<«JANE@CORP.COM»>: hello",
        "«jane@studio.photography»",
        "«jane@corp.internal»",
        "«jane@uni.edu»2 (a footnote)",
        "«jane@notexample.com» and «jane@example.com.au»",
        "«jane@company.com»",
        "cv_for/«jane@corp.com».pdf",
        "https://corp.com/?to=«jane%40corp.com»&x=1",
        "«jane&#64;corp&#x2E;com»",
        "«ja\u200bne@co\xadrp.com»",
        "«ｊａｎｅ＠ｃｏｒｐ．ｃｏｍ»",
        "«jane.doe@ corp.com»",
        "«jane.doe @corp.com»",
        "«jane.doe@corp.\ncom» today",
        "«jane.doe@mail.corp. com» today",
        "«jane.doe@corpo- ration.com»",
        "«jane.doe@corp .com»",
        "«jane.doe@corp.c- om»",
        "«jane.doe@corp.co\nm»",
        "«mar- garet@corp.com»",
        "write to «jane. doe@corp.com»",
        "write to «jane .doe@corp.com» or to «jane.d oe@corp.com»",
        "http://corp.com:8080 «jane@corp.com»",
        "Thanks for asking. «jane@corp.com» will answer.",
        "«jane@corp.xyz» or.com",
        "«jane@corp.pl». de facto",
        "«a@corp.com»,«b@corp.com»",
    ],
    "phone": [
        "«415-555-0132»",
        "«(415) 555-0132»",
        "«415.555.0132»",
        "«415 555 0132»",
        "«1-800-555-0199 ext. 12»",
        "«+1 (415) 555-0132»",
        "«+14155550132»",
        "Registrant: «+1.4155550132» and «+44.2079460958»",
        "Tel. «0123-45-67 89»",
        "On 2026-03-04 10:30, 3.50 for «415-555-0132»",
        "Tel. «555.0132»",
        "«+44 20 7946 0958» 24 hours a day",
        "«+49 (0)30 901820»",
        "«(+33) 1 42 68 53 00»",
        "«0044 20 7946 0958»",
        "«020 7946 0958»",
        "«01.42.68.53.00»",
        "«(02) 9374 4000»",
        "Tel.: «9374 4000»",
        "phoneNumber = '«4155550132»'",
        "Phone:\n«555 0132»",
        "Телефон: «2345678»",
        "Please call me at «97588590».",
        "Telefon: «030/901820»",
        "電話：«０３－１２３４－５６７８»",
        "You can reach us on «612 345 678».",
        "Berlin 10115\n«555 0132» office",
        "«415\xa0555\u20110132»",
        "«415-555- 0132»",
        "«(415)\n555-0132»",
        "«+44 20\n7946 0958»",
        "«415-555-01\n32»",
        "«415-555-0132» «415-555-0133»",
        "«+44 20 7946 0958»\n«+44 20 7946 0959»",
        "2026-03-04 «415-555-0132»",
        "(«415-555-0132»)",
        "The size of your order? «415-555-0132»",
        "Caller ID: «415-555-0132»",
    ],
    "card": [
        "«4111111111111111»",
        "«4111 1111 1111 1111» 12/29",
        "«5555-5555-5555-4444»",
        "«3782 822463 10005»",
        "«378282246310005»",
        "cards[«4111111111111111»]",
        "My card is «501864667909».",
        "«4111 1111\n1111 1111»",
        "«4111-1111- 1111-1111»",
        "«411111111- 1111111»",
        "«4111 1111 11\n11 1111»",
        "«4111 1111 1111 1111» «5555 5555 5555 4444»",
        "«４１１１　１１１１　１１１１　１１１１»",
        "Jane,«4111111111111111»,2029",
        "card id: «4111111111111111»",
    ],
    "iban": [
        "«DE89370400440532013000»",
        "«DE89 3704 0044 0532 0130 00» 100 EUR",
        "«gb82 west 1234 5698 7654 32»",
        "«BE68 5390 0754 7034» BANK",
        "«FR14 2004 1010\n0505 0001 3M02 606»",
        "Box no 12 «DE89 3704 0044 0532 0130 00»",
        "«NL91ABNA04- 17164300»",
        "IBAN: «DE89 3704 0044 0532 0130 01»",
    ],
    "ssn": [
        "«536-22-1847»",
        "SSN «536221847»",
        "social security number: «536 22 1847»",
        "«536-22- 1847»",
        "«536–22–1847»",
        "tax_«536-22-1847».pdf",
        "Employee ID: «536-22-1847»",
    ],
    "secret": [
        f"token «{TOKEN}» expired",
        f"«{TOKEN[:20]}\n{TOKEN[20:]}» expired",
        f"«{TOKEN[:20]} {TOKEN[20:]}» expired",
        f"«{TOKEN[:20]}- {TOKEN[20:]}» expired",
        f"«{TOKEN[:-2]}\n{TOKEN[-2:]}» expired",
        f"«{TOKEN}»\nAWS_S3_V4=1",
        f"«{TOKEN}» «{TOKEN}»",
        f"«{'AK' + 'IA' + noise(16, string.ascii_uppercase + '234567')}»",
        f"«{'xox' + 'b-1234567890-1234567890-' + noise(24)}»",
        f"«{'sk' + '_live_' + noise(24)}».",
        f"«{'AI' + 'za' + noise(35)}»",
        f"«{'sk' + '-ant-api03-' + noise(40)}\n{noise(50)}» is the key",
        f"«{JWT}» is signed",
        f"«{JWT[:40]}\n{JWT[40:]}» is signed",
        f"«{JWT[:100]} {JWT[100:]}» is signed",
        f"key:\n«{PRIVATE_KEY}»\ndone",
        '{"key": "«' + PRIVATE_KEY.replace("\n", "\\n") + '»\\n"}',
        "«" + PRIVATE_KEY.replace("\n", " ") + "» done",
        f"«{marker('BEGIN', '')}\n{KEY_LINES[0]}»\n\nThe rest was cut off here.",
        f"«{marker('BEGIN')}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{noise(32)}\n\n"
        f"{KEY_LINES[0]}\n{marker('END')}»",
        f"«{marker('BEGIN')}\n{noise(12)}\n{marker('END')}»",
        "postgres://app:«hunter2»@db.corp.com:5432/app",
        "redis://:«h@nter%2F2»@localhost",
        "postgres://app:«hun ter2»@db",
        "redis://app:«hunter2»@db root@db",
        "https://app:«hunter2»@example.com",
        "jdbc:postgresql://db/app?user=app&password=«hunter2»&ssl=true",
        f"aws_secret_access_key = «{noise(40)}»",
        f'"api_key": "«{noise(32, "0123456789abcdef")}»"',
        f"Authorization: Bearer «{noise(30)}»",
    ],
    "ip": [
        "from «81.2.69.142»:443.",
        "«10.0.0.5»/24",
        "[«2a00:1450:4001:81b::200e»]:80",
        "source:«2a00:1450:4001:81b::200e»: refused",
    ],
}

LEFT_ALONE = [
    "3.11.2, 1.2.3.4.5, 10.0.19045.3803, 120.0.6099.109 and version 4.3.2.1",
    "2026-03-04 05:06:07.123456+01:00, 04.03.2026, 1709528767, 1709528767123, 20260304050607",
    "Phone 3/4/2026 10:30, phone 1.2 (2026-03-04 10:30), fax 1709528767.000100, TIN 1234567.89",
    "Phone support since 2019-03-04, and phone sales in 2019-2024",
    "550e8400-e29b-41d4-a716-446655440000 da39a3ee5e6b4b0d3255bfef95601890afd80709",
    "00000000-4111-1111-1111-111100000000 08-00-2b-01-02-03-04-05",
    "4503599627370496 9223372036854775807 +2147483647 1,234,567,890 1 000 000 000",
    "0.4111111111111111 4111111111111111.5 0x4111111111111111 +12.3456789",
    "4111111111111112 Hôtel 1234567, Stey-Ring 33\n84885",
    "ip-172-31-10-20.internal ip-192-168-10-20 build 120.345.1254 or 120.345.1254",
    "order id 4111111111111111, part number 123-456-7890, ISBN 0-306-40615-2, 978-0-306-40615-7",
    "The call 4294967296 times out. It may call 1000000 times.",
    "0 1 2 3 4 5 6 7 8 9 10 11 12 13 and 1024 2048 4096 8192 1024 2048 4096 8192",
    "000-00-0000 XXX-XX-1234 000-000-0000 0000 0000 0000 0000 DE89370400440532013001",
    "git@github.com:org/repo.git deploy@build.corp.com:/srv ssh://app@corp.com/repo",
    "ssh -i key.pem ubuntu@bastion.corp.com",
    "pkg@1.2 react@18.2.0 @scope/pkg@latest actions/checkout@v4.1 lib@2.0.0-rc.one",
    "logo@2x.png getty@tty1.service a@b.dot(c) root@localhost",
    "x = 1\n@functools.cache\ndef f(): ...",
    "Follow us @corp.com or see weights @ inputs.T",
    "jane@example.com jane@mail.example.org jane@corp.test jane@corp.example",
    "user@domain.com you@yourcompany.com foo@bar.com",
    "Message-ID: <a1b2c3@mail.corp.com>",
    "https://user:password@corp.com postgres://app:${PASSWORD}@db ftp://app:<secret>@host",
    "http://localhost:8080/@me http://localhost:8080?to=@me https://app:****@corp.com",
    "gh" + "p_" + "x" * 36 + " sk-learn-compatible-estimators-and-their-friends task_test_runner",
    "api_key = YOUR_API_KEY_GOES_HERE, token = get_default_token_for_user",
    "secret: kubernetes-tls-cert-v2, token = Base64UrlTokenProvider2",
    f"{marker('BEGIN')}\n... (your key) ...\n{marker('END')}",
    f"A key file starts with {marker('BEGIN')} and ends with {marker('END')}.",
    f"-----BEGIN CERTIFICATE-----\n{KEY_LINES[0]}\n-----END CERTIFICATE-----",
    "127.0.0.1 0.0.0.0 255.255.255.0 192.0.2.1 ::1 2001:db8::1 a[1::2] std::vector 12:34:56",
]


@pytest.mark.parametrize(
    ("kind", "marked"), [(kind, text) for kind, texts in FOUND.items() for text in texts]
)
def test_a_value_is_replaced_exactly(kind, marked):
    parts = marked.replace("»", "«").split("«")
    expected = f"[REDACTED:{kind}]".join(parts[::2])
    assert redact_text("".join(parts), WITH_IP) == expected


@pytest.mark.parametrize("joint", [" ", "\n", "-", "- ", "-\n"])
@pytest.mark.parametrize("value", [PHONE, "(415) 555-0132", CARD, IBAN, SSN, TOKEN])
def test_a_line_may_be_broken_anywhere_in_a_value(value, joint):
    for at in range(len("ghp_") if value == TOKEN else 1, len(value)):
        if joint.isspace() or value[at - 1 : at + 1].isalnum():
            broken = value[:at].rstrip() + joint + value[at:].lstrip()
            assert re.fullmatch(r"A \[REDACTED:\w+\] b", redact_text(f"A {broken} b", DEFAULT)), (
                broken
            )


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_technical_text_is_left_alone(text):
    assert redact_text(text, WITH_IP) == text


def test_ip_addresses_are_off_by_default():
    assert redact_text("81.2.69.142", DEFAULT) == "81.2.69.142"


def test_a_label_does_not_explain_the_number_after_it():
    assert redact_text("[REDACTED:phone] 5550132", DEFAULT) == "[REDACTED:phone] 5550132"


def test_text_that_is_not_unicode_is_redacted_too():
    assert redact_text("\udcff jane@corp.com", DEFAULT) == "\udcff [REDACTED:email]"
