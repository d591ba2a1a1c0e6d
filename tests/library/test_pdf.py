import pytest

from docs_assistant.library.readers.document import UnreadableError
from docs_assistant.library.splitting import browsing
from docs_assistant.library.splitting.units import units_of
from tests.library.format_files import document_of, passages_of

FONTS = {"text": "Helvetica", "bold": "Helvetica-Bold", "code": "Courier"}


def line(y, text, font="text", size=10, x=72):
    return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET"


def pdf(*pages, outline=(), trailer=""):
    """Each page is a list of lines, and each entry of the outline a title and the number of its page."""
    fonts = "".join(f"/{key} <</Type/Font/Subtype/Type1/BaseFont/{name}>>" for key, name in FONTS.items())
    first_entry = 4 + 2 * len(pages)
    objects = [
        "<</Type/Catalog/Pages 2 0 R/Outlines 3 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(f'{4 + 2 * at} 0 R' for at in range(len(pages)))}]>>",
        f"<</First {first_entry} 0 R>>" if outline else "<<>>",
    ]
    for page in map("\n".join, pages):
        contents = f"/Contents {len(objects) + 2} 0 R/Resources<</Font<<{fonts}>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]{contents}>>")
        objects.append(f"<</Length {len(page)}>>\nstream\n{page}\nendstream")
    for at, (title, number) in enumerate(outline, 1):
        following = f"/Next {first_entry + at} 0 R" if at < len(outline) else ""
        objects.append(f"<</Title({title})/Parent 3 0 R/Dest[{2 + 2 * number} 0 R/Fit]{following}>>")
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{each}\nendobj\n"
    size = len(objects) + 1
    return f"{text}xref\n0 {size}\n{table}trailer<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(text)}\n%%EOF"


def furnished(number, *lines):
    return [line(760, "Kiln handbook", size=8), *lines, line(40, f"Page {number} of 3", size=8)]


HANDBOOK = pdf(
    furnished(
        1,
        line(700, "Kiln", "bold", 24),
        line(660, "Firing", "bold", 14),
        line(640, "Raise the temper-"),
        line(628, "ature slowly, with the built-"),
        line(616, "in timer."),
        line(590, "The built-in fan stays on."),
    ),
    furnished(
        2,
        line(700, "Let it cool overnight, and then run:"),
        line(680, "kiln open:", "code"),
        line(668, "door: 1", "code", x=84),
    ),
    furnished(3, line(700, "Glazing", "bold", 14), line(680, "--dip", "code"), line(668, "Coats it once.", x=100)),
)


def test_passages_are_cited_by_page_and_keep_to_one(tmp_path):
    assert [(each.line, each.heading, each.text) for each in passages_of(tmp_path / "kiln.pdf", HANDBOOK)] == [
        (1, "Kiln > Firing", "Raise the temperature slowly, with the built-in timer.\n\nThe built-in fan stays on."),
        (2, "Kiln > Firing", "Let it cool overnight, and then run:\n\n```\nkiln open:\n  door: 1\n```"),
        (3, "Kiln > Glazing", "`--dip`: Coats it once."),
    ]


@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_place_shows_its_page(tmp_path, number):
    passages = passages_of(tmp_path / "kiln.pdf", HANDBOOK)
    shown = browsing.section_of(passages, browsing.at_line(passages, "kiln.pdf", number))
    assert shown == [passages[number - 1]]


def test_long_code_keeps_its_page(tmp_path):
    script = [line(700 - 12 * at, f"kiln step {at} then wait a while", "code") for at in range(50)]
    passages = passages_of(tmp_path / "script.pdf", pdf([line(700, "Start here.")], script))
    assert len(passages) > 2
    assert {each.line for each in passages[1:]} == {2}
    assert browsing.text_of(passages[1:]).count("\n") == 51


def test_commands_and_options_keep_their_page(tmp_path):
    session = ["$ kiln start", "Started.", "$ kiln --help", "  --hot    Fire it hot", "  --slow   Fire it slowly"]
    page = [line(720, "Try it:"), *(line(700 - 12 * at, text, "code") for at, text in enumerate(session))]
    units = [unit for each in passages_of(tmp_path / "session.pdf", pdf(page)) for unit in units_of(each)]
    assert "`--slow`: Fire it slowly" in [unit.text for unit in units]
    assert {unit.line for unit in units} == {1}


def test_the_outline_names_headings_that_look_like_text(tmp_path):
    page = [line(700, "Read this first."), line(670, "2.1 Venting"), line(658, "Open a window.")]
    passages = passages_of(tmp_path / "safety.pdf", pdf(page, outline=[("Venting", 1)]))
    assert [each.text for each in passages] == ["Read this first.", "Open a window."]
    assert [each.heading for each in passages] == ["safety", "safety > Venting"]


@pytest.mark.parametrize("is_changelog", [False, True])
def test_numbered_sections_are_not_taken_for_releases(tmp_path, is_changelog):
    page = []
    for at, number in enumerate(sorted(range(1, 10), reverse=is_changelog)):
        page += [line(700 - 60 * at, f"2.{number} Fans", "bold", 14), line(680 - 60 * at, f"Fan {at} turns by itself.")]
    assert {each.is_history for each in passages_of(tmp_path / "fans.pdf", pdf(page))} == {is_changelog}


LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (pdf([line(700, "Secret.")], trailer=LOCK), "encrypted with a password; save a copy"),
        (pdf(["0 0 100 100 re f"]), "may be a scan; add text with an OCR tool"),
        (HANDBOOK[:90], "damaged, or not a PDF"),
        ("", "damaged, or not a PDF"),
    ],
    ids=["encrypted", "scanned", "cut short", "empty"],
)
def test_what_cannot_be_read_says_why(tmp_path, content, reason):
    with pytest.raises(UnreadableError, match=reason):
        document_of(tmp_path / "bad.pdf", content)


def picture(width, height):
    return f"q {width} 0 0 {height} 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"


def test_scanned_pages_among_others_are_named(cli, write):
    scan, logo = picture(612, 792), picture(60, 30)
    mixed = pdf(
        [line(700, "Raise the temperature slowly.")],
        [scan],
        [logo],
        [scan, line(40, "Page 4")],
        [scan, line(40, "Page 5")],
        [scan, line(700, "Words on a background, or from OCR.")],
        [],
    )
    folder = write({"kiln.pdf": mixed})
    (report,) = cli.json("index", "--pages", folder)
    assert (report["pages"], list(report["skipped"])) == (1, ["kiln.pdf"])
    assert "Skipped kiln.pdf: only what may be scanned, on pages 2 and 4-5;" in cli("index", "--pages", folder).out
    assert cli.json("search", "temperature", "--pages", folder)[0]["page"] == "kiln.pdf"
    assert "1 skipped in whole or in part" in cli("doctor", "--pages", folder).out
    write({"kiln.pdf": HANDBOOK})
    assert cli.json("index", "--pages", folder)[0]["skipped"] == {}
