"""A PDF's lines of text and its outline, from PDFium. Run as a script, it prints them as JSON.

It has a process of its own, since PDFium is not safe for threads, cannot be interrupted, and may crash on a bad file.
"""

import ctypes
import json
import math
import re
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

_MOST_STAMPED_LINES = 4  # the headers and footers that are printed onto a scan
_FIXED_PITCH = 1  # among a font's flags
_MONOSPACED = re.compile(
    r"(?i)mono(?!type)|courier|consol|menlo|monaco|code|typewriter|cmtt|sftt|txtt|NimbusMon|mplus1m"
)
_BOLD = re.compile(r"(?i)bold|black|cmbx|sfbx|medi")
_LINE_END_HYPHENS = "\x02\ufffe"  # what PDFium puts in place of a hyphen and the line break after it
_WORD = re.compile(rf"[^\s{_LINE_END_HYPHENS}]+[{_LINE_END_HYPHENS}]?")


class Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    """From the page's top."""
    size: float
    is_monospaced: bool
    is_bold: bool


def extracted(data: bytes) -> dict[str, Any]:
    try:
        document = pypdfium2.PdfDocument(data)
        pages, pictured = [], []
        for page in document:
            pages.append(_lines(page))
            pictured.append(len(pages[-1]) <= _MOST_STAMPED_LINES and _is_mostly_picture(page))
            page.close()
        places = ((each, each.get_dest()) for each in document.get_toc())
        outline = [(each.level, each.get_title(), place.get_index()) for each, place in places if place]
        return {"pages": pages, "pictured": pictured, "outline": outline, "title": document.get_metadata_value("Title")}
    except pypdfium2.PdfiumError as error:
        return {"error": "encrypted" if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY) else "broken"}


def _lines(page: pypdfium2.PdfPage) -> list[list[Word]]:
    """In the order in which they are drawn, which keeps columns apart."""
    lines: list[list[Word]] = []
    for word in _words(page.get_textpage(), page.get_height()):
        last = lines[-1][-1] if lines else None
        if last and abs(word.baseline - last.baseline) < 0.6 * max(word.size, last.size):
            lines[-1].append(word)
        else:
            lines.append([word])
    return lines


def _is_mostly_picture(page: pypdfium2.PdfPage) -> bool:
    """A scan may come in strips, or inside a form, which is a group of objects."""
    pictures = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM], max_depth=1)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in (each.get_bounds() for each in pictures))
    return bool(2 * area > page.get_width() * page.get_height())


def _words(text_page: pypdfium2.PdfTextPage, height: float) -> Iterator[Word]:
    handle = text_page.raw
    text = "".join(
        chr(min(raw.FPDFText_GetUnicode(handle, at), sys.maxunicode)) for at in range(text_page.count_chars())
    )
    name, flags, matrix = ctypes.create_string_buffer(256), ctypes.c_int(), raw.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()
    for word in _WORD.finditer(text):
        letter = word.start() + next((at for at, each in enumerate(word[0]) if each.isalnum()), 0)
        has_font = raw.FPDFText_GetFontInfo(handle, letter, name, len(name), flags)
        font = name.value.decode("latin-1") if has_font else ""
        raw.FPDFText_GetMatrix(handle, letter, matrix)
        raw.FPDFText_GetCharOrigin(handle, word.start(), x, y)
        yield Word(
            text=re.sub(f"[{_LINE_END_HYPHENS}]", "-", word[0]),
            left=round(x.value, 1),
            right=round(text_page.get_charbox(word.end() - 1, loose=True)[2], 1),
            baseline=round(height - y.value, 1),
            size=round(abs(raw.FPDFText_GetFontSize(handle, letter)) * math.hypot(matrix.c, matrix.d), 1),
            is_monospaced=bool(font and (flags.value & _FIXED_PITCH or _MONOSPACED.search(font))),
            is_bold=bool(_BOLD.search(font)),
        )


if __name__ == "__main__":
    sys.stdout.write(json.dumps(extracted(sys.stdin.buffer.read())))
