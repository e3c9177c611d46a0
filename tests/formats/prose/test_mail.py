from email.message import EmailMessage

import pytest

from tests.formats.prose.helpers import paragraphs_of, source_of

TEXT = "Zoë founded Kelvar, which is a firm in Oslo with a name so long that the line must wrap."


def message(text=TEXT, **keys):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "ilsa@example.org", "Zoë's firm"
    mail.set_content(text, **keys)
    return mail


@pytest.mark.parametrize(
    "keys", [{"cte": "base64"}, {"cte": "quoted-printable", "charset": "latin-1"}]
)
def test_the_body_in_its_encoding(keys, tmp_path):
    saved = b"\xef\xbb\xbf" + bytes(message(**keys)).replace(b"\n", b"\r\n")
    record = source_of(tmp_path / "a.eml", saved).record
    assert (record["title"], record["text"]) == ("Zoë's firm", TEXT)


@pytest.mark.parametrize("plain", [TEXT, "See the HTML."])
def test_one_of_two_versions(plain, tmp_path):
    mail = message(plain)
    mail.add_alternative(f"<style>p {{}}</style><p>{TEXT}</p>", subtype="html")
    assert paragraphs_of(tmp_path / "a.eml", bytes(mail)) == [TEXT]


def test_a_forwarded_message_is_read_and_a_file_is_named(tmp_path, caplog):
    mail = message("See below.")
    mail.add_attachment(message())
    mail.add_attachment(b"%PDF", maintype="application", subtype="pdf", filename="report.pdf")
    assert paragraphs_of(tmp_path / "a.eml", bytes(mail)) == ["See below.", TEXT]
    assert "skips attachments" in caplog.text and "report.pdf" in caplog.text


def test_flowed_and_quoted_lines(tmp_path):
    mail = message("Yes.\n> Did Ilsa \n> Voss leave?\n", params={"format": "flowed"})
    assert paragraphs_of(tmp_path / "a.eml", bytes(mail)) == ["Yes.", "Did Ilsa Voss leave?"]


@pytest.mark.parametrize(
    ("kind", "problem"),
    [("application/pkcs7-mime", "is locked"), ("text/plain; charset=odd", "not odd text")],
)
def test_a_body_that_cannot_be_read(kind, problem, tmp_path):
    assert problem in source_of(tmp_path / "a.eml", f"Content-Type: {kind}\n\nIlsa").problem
