from email.message import EmailMessage
from html import escape

import pytest
from document_files import FIRST, LAST

from domainlens import InputError
from domainlens.reading.tables import read_table

OLD = "Your refund was paid on Monday."
CITED = "On Mon, 3 Mar 2031 at 16:20, Help <help@example.com> wrote:"
OUTLOOK = "From: Help Desk\nSent: Monday, March 3, 2031 4:20 PM\nTo: Ann Lee\nSubject: Order"


def mail(body, kind="plain", subject="", parameters=""):
    header = f"From: Ann Lee <ann@example.org>\nSubject: {subject}\nContent-Type: text/{kind}"
    return f"{header}; charset=utf-8{parameters}\n\n{body}\n"


@pytest.mark.parametrize(("kind", "body"), [("plain", "Café {}"), ("html", "<p>Caf&eacute; {}")])
def test_mail_gives_its_subject_and_body(read, caplog, kind, body):
    message = EmailMessage()
    message["Subject"] = "Été à Paris"
    message.set_content(body.format(FIRST), kind, charset="latin-1", cte="base64")
    message.add_attachment(b"x", "application", "pdf", filename="plan.pdf")
    assert read("a.eml", bytes(message)).sentences == ["Été à Paris", f"Café {FIRST}"]
    assert "plan.pdf" in caplog.text


@pytest.mark.parametrize(
    ("charset", "codec", "text"),
    [
        ("gb2312", "gbk", "朱镕基說了話。"),
        ("windows-874", "cp874", "ศาลปรับธนาคาร"),
        ("iso-8859-1", "cp1252", "It’s €5."),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("iso-2022-jp", "iso-2022-jp", "裁判所です。"),
        ("no-such-charset", "utf-8", "Café au lait, s’il vous plaît."),
    ],
)
def test_a_charset_means_what_its_sender_meant(read, charset, codec, text):
    data = text.encode(codec)
    word = "".join(f"={byte:02X}" for byte in data)
    header = f"Subject: =?{charset}?q?{word}?=\nContent-Type: text/plain; charset={charset}\n\n"
    assert read("a.eml", header.encode() + data).text == f"{text}\n\n{text}"


def test_text_goes_on_below_a_picture_and_only_one_alternative_is_read(read):
    message = EmailMessage()
    message.set_content(f"{OLD} {FIRST}")
    message.add_alternative(f"<div style='display:none'>{OLD}</div><p>{FIRST}", "html")
    message.add_attachment(b"x", "image", "png", disposition="inline")
    message.add_attachment(LAST, disposition="inline")
    assert read("a.eml", bytes(message)).sentences == [FIRST, LAST]


@pytest.mark.parametrize(("parameters", "gap"), [("", ""), ("; DelSp=Yes", " ")])
def test_flowed_lines_are_joined_within_their_quotation(read, parameters, gap):
    body = f"> It was {gap}\n> paid.\nIt is {gap}\nlate."
    document = read("a.eml", mail(body, parameters=f"; format=Flowed{parameters}"))
    assert document.sentences == ["It was paid.", "It is late."]
    assert [unit.is_content for unit in document.units] == [False, True]


@pytest.mark.parametrize(
    "rest",
    [
        f"{CITED}\n> {OLD}\n>\n> {CITED}\n>> {OLD}",
        f"{CITED.replace(' wrote', chr(10) + 'wrote')}\n\n> {OLD}",
        f"{CITED}\n\n{OLD}",
        f"> {CITED}\n>\n> {OLD}",
        f"Am 03.03.2031 um 16:20 schrieb Hilfe:\n> {OLD}",
        f"-----Original Message-----\n{OUTLOOK}\n\n{OLD}",
        f"{'_' * 32}\n{OUTLOOK}\n\n{OLD}",
        f"Von: a@example.com\nGesendet: Montag\nAn: Ann\n\n{OLD}",
        "-- \nAnn Lee | Office Manager\nWe make teeth shine like new.",
        "Kind regards,\n\nAnn\nOffice Manager, Example Ltd.\nTel. 555 0100",
        f"Date: Mon, 3 Mar 2031\nSubject: Order\nFrom: Help\n\n{OLD}",
        f"03.03.2031, 16:20, Help <help@example.com>:\n\n{OLD}",
        "Bo Ek, Ph.D.\nPresident\nbo@example.org",
        "Ann Lee\nOffice Manager\nwww.example.org",
        f"Sent from my iPhone\n\n{CITED}\n> {OLD}",
        "This email and its files are confidential and\nintended solely for the addressee.",
        "Thanks,\nAnn\n\nCONFIDENTIALITY NOTICE: If you are not the intended recipient, delete it.",
    ],
)
def test_a_reply_is_what_is_new_in_it(read, rest):
    assert read("a.eml", mail(f"{FIRST}\n\n{rest}")).sentences == [FIRST]


@pytest.mark.parametrize(
    "rest",
    [
        f"<div>{escape(CITED)}</div><blockquote class=gmail_quote>{OLD}</blockquote>",
        f"<blockquote type=cite>{escape(CITED)}<br><p>{OLD}</blockquote>",
        f"<p>Regards,<br>Ann<hr><div>{OUTLOOK.replace(chr(10), '<br>')}</div><p>{OLD}",
    ],
)
def test_a_reply_in_html(read, rest):
    assert read("a.eml", mail(f"<p>{FIRST}</p>{rest}", "html")).sentences == [FIRST]


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Re: x", f"{CITED}\n> {OLD}\n\n{FIRST}\n\n> {OLD}\n\n{LAST}"),
        ("FW: x", f"{FIRST}\n\n{OUTLOOK}\n\n{LAST}\n\nRegards,\nBo"),
        ("x", f"---------- Forwarded message ---------\n{OUTLOOK}\n\n{FIRST} {LAST}"),
        ("x", f"{FIRST}\n\nThanks,\nAnn\n\n{LAST}"),
    ],
)
def test_answers_between_quotations_forwards_and_postscripts_are_kept(read, subject, body):
    assert read("a.eml", mail(body, subject=subject)).sentences == [subject, FIRST, LAST]


@pytest.mark.parametrize(
    "body",
    [
        "Hello,\n\nThanks!\n\nthe lamp is broken",
        "Hello,\n\nThis bill is wrong, and I am not the intended recipient.",
        "Hello,\n\nThis plan is confidential and must not reach the press.",
        "Our trip:\nFrom: Leeds\nTo: York\nDate: Monday\n\nIt was late.",
        "Send it to:\n\nBo Ek\nbo@example.org",
        "A new enquiry.\n\nFrom: bo@example.org\nSubject: Lamp\nMessage: It is broken.",
        "On Monday the mayor wrote:\n\nThe bridge is closed.",
        "Hello,\n\nOn 3/4/2031 your driver wrote:\n\nNobody was home.",
    ],
)
def test_what_only_looks_like_the_end_of_a_mail_is_kept(read, body):
    assert read("a.eml", mail(body)).text == body


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_mailbox_is_a_table_of_mails(tmp_path, newline):
    opening = "From ann@example.org Tue Apr  1 09:00:00 2031\nDate: Tue, 1 Apr 2031 09:00 +0200\n"
    bodies = [f"{FIRST}\n\n{CITED}\n> {OLD}", ">From here on.\n\nFrom now on too."]
    content = "\n".join(opening + mail(one, subject="Hi") for one in bodies)
    (tmp_path / "a.mbox").write_text(content, newline=newline)
    fields = {"from": "Ann Lee <ann@example.org>", "to": "", "subject": "Hi"}
    assert list(read_table(tmp_path / "a.mbox", ["text"])) == [
        fields | {"date": "2031-04-01T09:00:00+02:00", "text": f"Hi\n\n{text}"}
        for text in (FIRST, "From here on.\n\nFrom now on too.")
    ]


def test_a_space_after_an_encoding_does_no_harm(read):
    assert read("a.eml", "Content-Transfer-Encoding: base64 \n\nSXQgaXMu").text == "It is."


def test_a_file_that_is_no_mailbox_is_refused(tmp_path):
    (tmp_path / "a.mbox").write_text(FIRST)
    with pytest.raises(InputError, match="no mailbox"):
        list(read_table(tmp_path / "a.mbox", ["text"]))
