"""What the built-in model does as the docs agent: choose among docs, state, facts and memory, then quote."""

import re
from dataclasses import replace
from typing import Any

from docs_assistant.agents.builtin import Call, Reply, Situation
from docs_assistant.agents.docs import lookups, recollection
from docs_assistant.agents.docs.recollection import Exchange
from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.library.finding import MAX_WORDS
from docs_assistant.library.versions import Versions
from docs_assistant.records import names
from docs_assistant.text import words
from docs_assistant.text.gist import gist
from docs_assistant.text.strings import identifier, one_line
from docs_assistant.understanding import claims, cues
from docs_assistant.understanding.vocabulary import TROUBLE

Step = Call | Reply

_RELATED, _PLAINLY = 0.3, 0.7


def decide(situation: Situation, embeddings: Embeddings) -> Step:
    return _Turn(situation, embeddings).step()


class _Turn:
    def __init__(self, situation: Situation, embeddings: Embeddings) -> None:
        self.situation, self.embeddings = situation, embeddings
        self.data, self.results = situation.data, situation.results
        self.product: str = self.data.get("product", "")
        self.version: str | None = self.data.get("user_version")
        self.version_tool = next((name for name in situation.tools if re.fullmatch(r"set_\w+_version", name)), None)

    def step(self) -> Step:
        message = gist(self.situation.message)
        if (doomed := cues.to_forget(message)) is not None:
            return self.forget(doomed)
        was_unknown = not self.version or self.version_tool in self.results
        if self.version_tool and self.data["versions"] and was_unknown and self.unanswered():
            if re.fullmatch(r"(?i)\W*(?:i'?m )?(?:not sure|no idea|dunno|(?:i )?don'?t know|not \S+)\W*", message):
                return _reply(self.situation.history[-1][1], "needs_version", "noted")
            message = _as_version(message, self.data["versions"])
        said = self.versions_in(message)
        if said.own and self.version_tool:
            if self.version_tool not in self.results:
                return Call(self.version_tool, {"version": self.label(said.own)})
            if error := self.results[self.version_tool].get("error"):
                return _reply(error, "needs_version")
        elif fact := cues.to_remember(message):
            return self.remember(fact)
        question, setting = claims.without_facts(said.rest)
        if cues.is_pleasantry(question) and not self.situation.piped:
            pending = self.unanswered() if said.own or said.asked_about else None
            return (
                self.from_docs(pending, "", said.asked_about)
                if pending
                else self.noted(bool(said.own), question != said.rest)
            )
        if cues.asks_own_version(message if not said.own else question, self.product):
            return self.own_version()
        step = self.answer(question, setting, said.asked_about)
        is_aside = said.own and not any(map(words.is_question, words.sentences(question)))
        if is_aside and isinstance(step, Reply) and step.metadata["status"] in ("noted", "not_found"):
            return self.noted(version_saved=True, has_facts=False)
        return step

    def answer(self, question: str, setting: str, version: str | None) -> Step:
        is_about_self = cues.asks_about_self(question)
        refers_back = cues.refers_back(question) and not self.situation.piped
        if not cues.is_how_to(question) and (known := self.from_facts(question, is_about_self or refers_back)):
            return known
        if refers_back or cues.may_refer_back(question):
            if recalled := self.from_memory(question, _RELATED if refers_back else _PLAINLY - 0.2):
                return recalled
            if refers_back and not (cues.is_how_to(question) and len(words.sentences(question)) > 1):
                return _reply("I found nothing about that in our earlier conversations.", "not_found", "recall")
        context = " ".join(filter(None, (setting, gist(self.situation.piped) or self.previous(question))))
        step = self.from_docs(question, context, version)
        if isinstance(step, Call) or step.metadata["status"] in ("answered", "needs_version"):
            return step
        if step.metadata["status"] == "uncertain" and not is_about_self:
            return step
        if _is_statement(question):
            return self.noted(version_saved=False, has_facts=True)
        if (is_about_self or self.data.get("lasting_memory")) and (
            told := self.from_memory(question, _PLAINLY, statements_only=True)
        ):
            return told
        return (
            _reply("You have not told me that, and the docs do not say.", "not_found", "recall")
            if is_about_self
            else step
        )

    def from_docs(self, question: str, context: str, version: str | None) -> Step:
        if "search_docs" not in self.results:
            arguments = {"query": question or context, "context": context if question else "", "version": version}
            return Call("search_docs", {name: value for name, value in arguments.items() if value})
        result = self.results["search_docs"]
        if "error" in result:
            return _reply(result["error"], "needs_version")
        passages = result["passages"] if result["verdict"] != "needs_version" else []
        sources = [lookups.source(each) for each in passages[: 2 + sum("quoted_from" in each for each in passages)]]
        return _reply(result["excerpt"], result["verdict"], "docs", sources=sources)

    def from_facts(self, question: str, is_personal: bool) -> Reply | None:
        known: list[dict[str, Any]] = self.data.get("facts_about_user", [])
        subject = recollection.subject_of(question) - {"know"}
        if is_personal and not subject and re.search(r"(?i)\b(?:about me|who am i)\b", question):
            chosen = known
        elif re.search(r"(?i)\byou(?:r| (?!know|remember|recall))", question) and not re.search(
            r"(?i)\bi (?:t[eo]l|sa)", question
        ):
            return None  # asks what the assistant said
        else:
            least = 0.5 if is_personal else 1.0
            fitting = [
                each
                for each in known
                if each.get("covers", 0) >= least or (is_personal and each.get("relevance", 0) > 0.75)
            ]
            chosen = [each for each in fitting if each["relevance"] > fitting[0]["relevance"] - 0.12][:3]
            if not is_personal and not (len(subject) > 1 and words.is_question(question)):
                return None
        if not chosen:
            return None
        text = "\n\n".join(f"You told me on {each['since']}: “{each['text'].rstrip('.')}”." for each in chosen)
        return _reply(
            recollection.fitted(text, MAX_WORDS), "answered", "recall", recalled=[each["id"] for each in chosen]
        )

    def from_memory(self, question: str, least: float, *, statements_only: bool = False) -> Step | None:
        lasting = self.data.get("lasting_memory")
        if "load_memory" not in self.results:
            # ADK's in-process memory matches whole words only, and each of our answers has the word "Source".
            return Call("load_memory", {"query": question if lasting else f"{question} {self.product} source".strip()})
        candidates = recollection.exchanges(self.results["load_memory"])
        replies = {each.reply for each in candidates}
        candidates += [Exchange(*pair) for pair in self.situation.history if pair[1] not in replies]
        if statements_only:  # what the user said without asking anything
            told = [each for each in candidates if not each.reply or each.reply.startswith("Noted")]
            told = [each for each in told if each.question != question and not words.is_question(each.question)]
            candidates = [replace(each, reply="") for each in told if recollection.subject_of(question)]
        found = recollection.best(question, candidates, self.embeddings.encoder())
        if not found or found[1] < least:
            return None
        exchange = found[0]
        basis = exchange.metadata.get("out_of_date") or exchange.metadata.get(names.BASIS, {})
        sources = [lookups.source(each) for each in basis.get("passages", [])]
        return _reply(recollection.quoted(exchange), "answered", "recall", sources=sources, recalled=exchange.ids)

    def own_version(self) -> Reply:
        if self.version:
            return _reply(f"You told me that you run {self.product} {self.version}.", "answered", "recall")
        if not self.version_tool:
            return _reply(
                f"The {self.product} docs do not tell versions apart, so I keep none for you.", "not_found", "recall"
            )
        return _reply(
            f"I don't know which {self.product} version you run. Tell me, and I will keep it.",
            "needs_version",
            "recall",
        )

    def remember(self, fact: str) -> Step:
        if "remember" not in self.situation.tools:
            return self.noted(version_saved=False, has_facts=True)
        if "remember" not in self.results:
            return Call("remember", {"fact": fact[0].upper() + fact[1:]})
        return _reply(self.results["remember"].get("error", "I will remember that."), "noted", "noted")

    def forget(self, text: str) -> Step:
        if self.version and "version" in words.words(text):
            key = f"user:{identifier(self.product)}_version"
            return _reply(f"Your version is state: `docs-assistant state unset {key}` removes it.", "noted", "noted")
        if "forget" not in self.situation.tools:
            return _reply(
                "Memory does not last in this run. `docs-assistant memory forget` reaches what is stored.",
                "noted",
                "forget",
            )
        if "forget" in self.results:
            return _reply(self.results["forget"].get("error", ""), "noted", "forget")
        return Call("forget", {"text": text or "".join(question for question, _ in self.situation.history[-1:])})

    def noted(self, version_saved: bool, has_facts: bool) -> Reply:
        if version_saved:
            return _reply(f"Noted: you run {self.product} {self.version}.", "noted", "noted")
        if not has_facts and cues.is_pleasantry(self.situation.message):
            return _reply(f"Ask me anything about {self.product}.", "noted", "noted")
        return _reply("Noted." if self.data.get("saves_turns") else "Noted, for this session.", "noted", "noted")

    def versions_in(self, message: str) -> claims.Claims:
        if not self.version_tool:
            return claims.Claims(None, None, message)
        return claims.read(message, self.product, self.data["versions"])

    def label(self, typed: str) -> str:
        """The docs' own name for a version, where they have one."""
        return Versions(tuple(self.data["versions"])).resolve(typed) or typed

    def unanswered(self) -> str | None:
        """The question that was met with "which version?" in the last few turns, if no version has come since."""
        for question, reply in reversed(self.situation.history[-3:]):
            said = self.versions_in(question)
            if not re.search(r"Which .+ version do you run\?|docs cover .+, not ", reply):
                if said.own:
                    return None
            elif len(words.words(rest := claims.without_facts(said.rest)[0])) > 1 and not re.match(
                r"(?i)\W*(?:i'?m |i )?(?:no|not|don'?t) ", rest
            ):
                return rest
        return None

    def previous(self, question: str) -> str:
        """What a follow-up follows: the last question that stood on its own, and where the last answer was."""
        if cues.follows_up(question):
            source = "".join(re.findall(r"Source: .*", "".join(reply for _, reply in self.situation.history[-1:])))
            for earlier, _ in reversed(self.situation.history):
                rest = self.versions_in(gist(earlier)).rest
                if not cues.follows_up(rest) and not cues.is_pleasantry(rest):
                    return f"{one_line(rest, 300)} {source}".strip()
        return ""


def _as_version(message: str, known: list[str]) -> str:
    """A one-word reply to "which version?", as a number."""
    said = "".join(word for word in words.words(message) if word != "the").removesuffix("one") or "one"
    meant = {"one": "1", "two": "2", "three": "3", "old": known[0], "oldest": known[0]}
    return (
        (meant | dict.fromkeys(("latest", "newest", "new"), known[-1])).get(said, message)
        if words.words(message)
        else message
    )


def _is_statement(text: str) -> bool:
    is_own = re.match(r"(?i)\W*(?:(?:i|i'm|we|we're|my|our)\b|the .+ (?:is|are) )", text)
    wants = re.search(r"(?i)\b(?:need|want|how|trying|help|looking)\b|\?", text)
    return bool(is_own and not wants and not TROUBLE.search(text))


def _reply(text: str, status: str, kind: str = "docs", **more: Any) -> Reply:
    return Reply(text, {"status": status, names.KIND: kind, **{name: value for name, value in more.items() if value}})
