"""How many pasted secrets are masked, how many harmless texts stay whole, and that the time is linear.

A file has `secret` texts, each with <VALUE> and the kind of value that goes there, and `harmless` ones. A secret counts
as masked when no five characters of it in a row are left.
"""

import argparse
import base64
import json
import random
import string
import time
import uuid
from pathlib import Path

from docs_assistant.text.masking import mask, without_masks

SETS = Path(__file__).with_name("sets") / "secrets"
WORDS = "swordfish tangerine blueberry marmalade lighthouse pineapple dragonfly snowflake butterscotch".split()  # noqa: SIM905
PHRASE_WORDS = "anchor basil cobalt dune ember fjord gravel harbor iris juniper kettle lemon".split()  # noqa: SIM905
ALPHANUMERIC = string.ascii_letters + string.digits
DRAWS = 20


def value(kind, chance):
    makers = {
        "password": lambda: "".join(chance.choices(ALPHANUMERIC + "!#$%*+-=?@^_~()[]{}<>", k=chance.randint(12, 20))),
        "word": lambda: chance.choice(WORDS),
        "digits": lambda: "".join(chance.choices(string.digits, k=8)),
        "phrase": lambda: " ".join(chance.sample(PHRASE_WORDS, 4)),
        "hex": lambda: chance.randbytes(chance.choice((16, 20, 32))).hex(),
        "base64": lambda: base64.b64encode(chance.randbytes(chance.choice((16, 24, 32)))).decode(),
        "token": lambda: "".join(chance.choices(ALPHANUMERIC, k=chance.choice((24, 32, 40)))),
        "uuid": lambda: str(uuid.UUID(bytes=chance.randbytes(16), version=4)),
    }
    return makers[kind]()


def is_masked(text, secret):
    masked = without_masks(mask(text.replace("<VALUE>", secret)))
    pieces = {secret[at : at + 5] for at in range(len(secret) - 4)}
    return not any(piece in masked and piece not in text for piece in pieces)


def measure(path, show=lambda *_: None):
    """The shares of secrets that are masked, and of harmless texts that stay whole."""
    cases, chance, masked = json.loads(path.read_text("utf-8")), random.Random(0), []
    for case in cases["secret"]:
        drawn = [value(case["value"], chance) for _ in range(DRAWS)]
        missed = [each for each in drawn if not is_masked(case["text"], each)]
        masked.append(1 - len(missed) / DRAWS)
        if missed:
            show(f"missed {len(missed):2}", repr(mask(case["text"].replace("<VALUE>", missed[0]))))
    for text in (damaged := [text for text in cases["harmless"] if mask(text) != text]):
        show("damaged  ", repr(text), "->", repr(mask(text)))
    return sum(masked) / len(masked), 1 - len(damaged) / len(cases["harmless"])


def slowest_growth(paths):
    """Each text, and each half of one, repeated with no line end: the worst ratio of the times for 400 and 100 kB."""
    cases = [json.loads(path.read_text("utf-8")) for path in paths]
    texts = [each["text"].partition("<VALUE>")[0] for own in cases for each in own["secret"]]

    def seconds(text, size):
        started = time.process_time()
        mask(text * (size // len(text)))
        return time.process_time() - started

    slowest = sorted(filter(None, texts), key=lambda text: seconds(text, 10_000))[-10:]
    return max((seconds(text, 400_000) / seconds(text, 100_000), seconds(text, 400_000), text) for text in slowest)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="default: ours")
    parser.add_argument("--failures", action="store_true", help="print them")
    parser.add_argument("--time", action="store_true", help="also measure how the time grows")
    options = parser.parse_args()
    paths = options.files or sorted(SETS.glob("*.json"))
    for path in paths:
        masked, whole = measure(path, *[print][: options.failures])
        print(f"{path.name}: {masked:.1%} of the secrets masked, {whole:.1%} of the harmless texts whole")
    if options.time:
        print(
            "Four times the text takes at worst {:.1f} times as long ({:.2f} s), with {!r}".format(
                *slowest_growth(paths)
            )
        )


if __name__ == "__main__":
    main()
