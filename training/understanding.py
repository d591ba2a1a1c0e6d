"""Fit the network that understands messages, and report on the tenth of the examples that is left out of the fit."""

import random
import textwrap
import zlib
from collections import Counter
from pathlib import Path

from docs_assistant.inference.weights import networks
from docs_assistant.text import words
from docs_assistant.understanding.labels import Label, Mark
from training import docs_sets
from training.options import embeddings_for, parser_for
from training.talk import checking, examples, learning, markup, varying
from training.talk.markup import Message, Part, Run

TALK = Path(markup.__file__).parent
_LEFT_OUT = 10  # one in so many


def main(arguments: list[str] | None = None) -> None:
    parser = parser_for("understanding", __doc__)
    parser.add_argument("--examples", type=Path, default=TALK, help="a folder with messages/ and stories/")
    parser.add_argument("--epochs", type=int, help="default: 11, or 9 with --keywords")
    options = parser.parse_args(arguments)
    embeddings, name = embeddings_for(options)
    encoder = embeddings.encoder()
    chance = random.Random(options.seed)
    messages = markup.messages_in(options.examples / "messages") + (
        _docs_questions() if options.examples == TALK else []
    )
    stories = markup.stories_in(options.examples / "stories")
    test_messages = [each for each in messages if _is_left_out(each)]
    test_stories = [each for each in stories if _is_left_out(each[0][1])]
    messages = [each for each in messages if not _is_left_out(each)]
    stories = [each for each in stories if not _is_left_out(each[0][1])]

    lines = [line for story in stories for _, line in story]
    retyped = [varying.retyped(each, chance) for each in messages + varying.rare(messages) * 2]
    made = (
        retyped
        + varying.of_other_tools(messages + lines, chance)
        + varying.joined(messages + lines[::2], len(messages) // 2, chance)
    )
    fitted = learning.fit(
        examples.examples(messages + [each for each in lines if len(each) > 1] + made, encoder, chance),
        examples.story_examples(stories + varying.retold(stories, chance), encoder, chance),
        options.epochs or (9 if options.keywords else 11),
        options.seed,
    )
    test = (
        examples.examples(test_messages + [line for story in test_stories for _, line in story], encoder, chance),
        examples.story_examples(test_stories, encoder, chance),
    )
    fitted = checking.calibrated(fitted, *test)
    output = options.output or networks.file_of(name)
    networks.save(networks.Arrays(encoder.identity if encoder else "", fitted), output)
    if not options.output:
        networks.EVERYDAY_TERMS.write_text(
            textwrap.fill(" ".join(_everyday_terms(messages + lines)), 120) + "\n", "utf-8"
        )
    print(f"Wrote {output.name}, from {len(messages) + len(lines):,} messages, {len(lines):,} of them in stories.")
    checking.report(networks.load(output).named, encoder, *test)


def _is_left_out(message: Message) -> bool:
    """By its text, so that it stays left out when examples are added."""
    return zlib.crc32(markup.text_of(message).lower().encode()) % _LEFT_OUT == 0


def _everyday_terms(messages: list[Message]) -> list[str]:
    """A fact's value in a question about that fact is no other use of the word, so not all parts count."""
    plain, named = Counter(), Counter()
    for part in (part for message in messages for part in message):
        for run in part.runs:
            if run.mark is not Mark.NONE:
                named.update(words.terms(run.text))
            elif part.label in (Label.DOCS, Label.FOLLOW, Label.ASIDE):
                plain.update(words.terms(run.text))
    return sorted(term for term, count in plain.items() if term.isalpha() and count > max(named[term] / 2, 1))


def _docs_questions() -> list[Message]:
    """Our questions on real docs. Those of several sentences are passed over, since they may state facts as well."""
    found = []
    for folder in sorted(docs_sets.OWN.iterdir()):
        asked = [each.question for each in docs_sets.read(folder) if not each.version]
        plain = [each.replace(folder.name, markup.PRODUCT) for each in asked if ". " not in each and ", " not in each]
        found += [(Part(Label.DOCS, "", (Run(each),)),) for each in plain]
    return found


if __name__ == "__main__":
    main()
