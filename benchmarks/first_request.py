"""How often the first request to a chat model holds the answer, and how large that request is.

Each set is a folder with pages/ and questions.json. Every question is a whole `ask`, against a loopback Gemini. Tokens
are counted in the request's text and its tools' JSON, with the cl100k tokenizer that LiteLLM ships.
"""

import argparse
import json
import os
import statistics
from pathlib import Path

from benchmarks.common import scratch_home
from benchmarks.talk import run
from tests.support.providers import MODELS, Provider
from training import docs_sets


def first_request(provider, folder, number, question):
    provider.requests.clear()
    flags = "--pages", str(folder / "pages"), "--model", MODELS["gemini"], "--user", f"{folder.name}-{number}"
    run("ask", "--no-stdin", *flags, f" {question}")
    request = provider.requests[0]
    texts = [part["text"] for each in (request["systemInstruction"], *request["contents"]) for part in each["parts"]]
    return "".join(texts) + json.dumps(request["tools"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--home", help="a DOCS_ASSISTANT_HOME whose indexes can be used again")
    options, provider = parser.parse_args(), Provider()
    with scratch_home():
        import litellm

        os.environ.update(provider.environment | ({"DOCS_ASSISTANT_HOME": options.home} if options.home else {}))
        held, sizes = {}, []
        for folder in options.sets:
            run("index", "--pages", str(folder / "pages"))
            for number, each in enumerate(each for each in docs_sets.read(folder) if each.answer_contains):
                text = first_request(provider, folder, number, each.question)
                held.setdefault(folder.name, []).append(each.is_answered_by(text))
                sizes.append(len(litellm.encode(model="gpt-4", text=text)))
    held["all"] = [each for own in held.values() for each in own]
    for name, own in held.items():
        print(f"{name:12}{sum(own):4} of {len(own):3}{100 * sum(own) / len(own):6.1f}%")
    print(f"Tokens: median {statistics.median(sizes):,.0f}, most {max(sizes):,}")


if __name__ == "__main__":
    main()
