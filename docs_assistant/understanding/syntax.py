"""What a message's form settles, whatever it means: pasted text, numbers, and the look of an address or a sum."""

import re
from itertools import takewhile

from docs_assistant.text.product_names import spelt
from docs_assistant.text.version_numbers import NUMBER, UNRELEASED

EDGES = " \n,;:-–—"
"""What is stripped from the ends of a part that was cut out of its message."""
_MOST_OWN_LINES = 8
_QUOTED = re.compile(r'(?s)```.*?(?:```|$)|"[^"\n]* [^"\n]* [^"\n]*"|“[^”]* [^”]* [^”]*”')
_OUTPUT = re.compile(
    r"""^\s|^[>$#{|<]|^\[(?!masked )|^//|"""
    r"""^\d+[-:/]\d+[-:/]\d|^\w+(?:Error|Exception)\b|^(?:INFO|WARN\w*|ERROR|DEBUG|FATAL)\b"""
)
_AT_DOMAIN = r"@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}\b"
_LONG_NUMBER = r"(?<![\w.-])\+?\d(?:[ ()-]{0,2}\d){6}(?<!\d{4}-\d\d-\d)"
_PRIVATE = re.compile(rf"\w{_AT_DOMAIN}|{_LONG_NUMBER}|[$€£] ?\d|\[masked ")
_CONTACT = re.compile(
    rf"(?<![\w.+/-])[\w.+-]{{1,64}}{_AT_DOMAIN}(?![:/.-]\w)"
    r"|(?<![\w.-])(?:\+\d(?:[ ()-]{0,2}\d){7}|\(?\d{3}[ )-]{1,2}\d{3}[ -]\d{4}\b)"
)
_CARDINALS = ("one", "two", "three", "four", "five")
_ORDINALS = ("first", "second", "third", "fourth", "fifth")


def own_words(message: str) -> str:
    """Without what was pasted or quoted: code, logs, and whatever a line that ends in a colon introduces."""
    lines = [line for line in _QUOTED.sub("…", message.strip()).splitlines() if line.strip()]
    own = []
    for line in takewhile(lambda each: not _OUTPUT.match(each), lines[: 1 if len(lines) > _MOST_OWN_LINES else None]):
        own.append(line)
        if line.rstrip().endswith(":"):
            break
    return "\n".join(own)


def is_own(text: str, own: str) -> bool:
    """Whether a part of a message begins among its `own_words`."""
    opening = re.split(r'[\n"“`]', text)[0][:20].strip()
    return bool(opening) and opening in own


def looks_private(text: str) -> bool:
    """For a statement, which is then not remembered unasked: anything like an e-mail address, a long number, a sum
    of money or a masked secret."""
    return bool(_PRIVATE.search(text))


def has_contact(text: str) -> bool:
    """For a question, which is then not shared: an e-mail address or a phone number, since those tell who wrote it.
    It is narrower than `looks_private`, as questions are full of ids, prices and `git@host:path`."""
    return bool(_CONTACT.search(text))


def is_unfit_to_share(message: str) -> bool:
    """Several lines are probably a paste."""
    return "\n" in message.strip() or has_contact(message)


def is_personal(text: str) -> bool:
    """Whether it has a pronoun of the first or second person."""
    return bool(re.search(r"(?i)\b(?:i|im|ive|me|my|mine|we|us|our|ours|you|your|u)\b", text))


def has_version(text: str) -> bool:
    return bool(re.search(r"\d\.[\dx]|\bv\d", text))


def has_error_code(text: str) -> bool:
    return bool(re.search(r"\b[A-Z]{1,5}\d{3,}\b", text))


def version_in(text: str, product: str) -> str | None:
    """The version that these few words are, as in "v2.1", "acme==1.4" or "two". A time or an image's tag is none."""
    lead = rf"(?:the )?(?:{spelt(product)}(?:[ @/-]|==)?)?(?:version |v\.?)?"
    names = "|".join((*_CARDINALS, *UNRELEASED, "newest"))
    tail = r"(?:(-?(?:rc|beta|alpha)\.?\d*)|\.\*|\.?something|-?ish)?(?: one| version)?"
    match = re.fullmatch(rf"(?i){lead}({NUMBER}|{names}){tail}\W*", text.strip())
    said = (match[1] + (match[2] or "")).lower() if match else None
    return str(_CARDINALS.index(said) + 1) if said in _CARDINALS else said


def without_version(question: str, start: int, end: int, product: str) -> str:
    """Takes "in acme 1.4" out of a question, given the number's place."""
    lead = rf"(?i)(?:\b(?:on|in|for|with|using|under) )?(?:(?:my|our|the|a) )?(?:{spelt(product)} )?(?:version )?$"
    before, after = re.sub(lead, "", question[:start]), re.sub(r"(?i)^ version\b", "", question[end:])
    return re.sub(r" +(?=[ ?,])", "", before + after)


def places_in(text: str) -> list[int]:
    """The numbers by which a text picks from a list. "One" is mostly a pronoun there."""
    found = []
    for word in re.findall(r"(?<![\w.])(?:[1-9](?=(?:st|nd|rd|th)?(?!\w|\.\w))|[a-z]+)", text.lower()):
        names = _ORDINALS if word in _ORDINALS else ("", *_CARDINALS[1:])
        found += [int(word)] if word.isdecimal() else [names.index(word) + 1] if word in names else []
    return found


def only_picks(text: str) -> bool:
    """As "1 and 3" and "just the second one" do. "All but 2" and "1 to 3" say more than their numbers."""
    place = rf"(?:number |#)?(?:[1-9](?:st|nd|rd|th)?|{'|'.join((*_ORDINALS, *_CARDINALS[1:]))})(?: one)?"
    pick = rf"(?:(?:just|only) )?(?:the )?{place}"
    return bool(
        re.fullmatch(rf"(?i)(?:forget )?{pick}(?:(?:,? and |, ?| ){pick})*(?:,? please| only)?[.!]?", text.strip())
    )


def possessions(text: str) -> list[str]:
    """Such as "our CI", as far as the word after "my" or "our" tells."""
    return re.findall(r"(?i)\b(?:my|our) [\w-]+", text)[:2]
