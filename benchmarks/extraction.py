"""Precision and recall of the fact rules, on model-labelled messages. Each label is a value that a fact must hold."""

import argparse
import json
from pathlib import Path

from docs_assistant.understanding.extraction import extract


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("messages", nargs="?", type=Path, default=Path(__file__).with_name("messages.jsonl"))
    messages = [json.loads(line) for line in parser.parse_args().messages.read_text(encoding="utf-8").splitlines()]
    right = wrong = found = 0
    for message in messages:
        facts = [statement.text.lower() for statement in extract(message["text"]) if statement.text]
        labels = [label.lower() for label in message["facts"]]
        found += sum(any(label in fact for fact in facts) for label in labels)
        for fact in facts:
            is_right = any(label in fact for label in labels)
            right, wrong = right + is_right, wrong + (not is_right)
            if not is_right:
                print(f"Wrong: {fact!r} from {message['text']!r}")
    labelled = sum(len(message["facts"]) for message in messages)
    print(f"{len(messages)} messages, {sum(not each['facts'] for each in messages)} with no fact")
    print(f"precision {100 * right / (right + wrong):.0f}% ({right} of {right + wrong})")
    print(f"recall {100 * found / labelled:.0f}% ({found} of {labelled})")


if __name__ == "__main__":
    main()
