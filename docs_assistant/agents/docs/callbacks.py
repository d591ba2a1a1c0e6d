"""Around each turn of the docs agent: refresh the index, brief the model, and record what the reply rests on."""

import asyncio
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.load_memory_tool import LoadMemoryResponse
from google.adk.tools.tool_context import ToolContext

from docs_assistant.agents import briefing, builtin, memory_tools
from docs_assistant.agents.docs import grounding, lookups
from docs_assistant.agents.events import is_reply, piped_text, plain, typed_text
from docs_assistant.agents.plugins import remembering
from docs_assistant.agents.resources import resources_of
from docs_assistant.errors import InputError
from docs_assistant.library.library import Library
from docs_assistant.notices import notice
from docs_assistant.records import names
from docs_assistant.settings import BUILTIN
from docs_assistant.text import words
from docs_assistant.text.gist import gist
from docs_assistant.text.strings import digest, listed, one_line
from docs_assistant.understanding import claims, cues, extraction

_PREFETCHED = "temp:prefetched"
_MOST_STALE_ANSWERS = 2


async def refresh_docs(callback_context: CallbackContext) -> None:
    """In a thread, so that Ctrl-C is heard during a first indexing."""
    await asyncio.to_thread(
        resources_of(callback_context).library.refresh, gist(typed_text(callback_context.user_content))
    )


async def brief(callback_context: CallbackContext, llm_request: LlmRequest) -> None:
    context, library = callback_context, resources_of(callback_context).library
    version = lookups.own_version(library, context.state)
    data: dict[str, Any] = {"product": library.site.product}
    if library.versions:
        data |= {"versions": list(library.versions.known), "user_version": version}
    if memory_tools.memory_of(context):
        saves = context.get_invocation_context().plugin_manager.get_plugin(remembering.PLUGIN)
        data |= {"lasting_memory": True, "saves_turns": bool(saves) and memory_tools.may_remember(context)}
        data["facts_about_user"] = await memory_tools.facts_about_user(context)
    if llm_request.model != BUILTIN:  # which searches for itself, at no cost
        found = context.state.get(_PREFETCHED)
        if not found or found.get("for") != version:
            found = context.state[_PREFETCHED] = _prefetch(library, builtin.situation(llm_request), version) | {
                "for": version
            }
        data["docs"] = {name: found[name] for name in ("verdict", "passages", "error") if name in found}
    briefing.attach(llm_request, data)


def _prefetch(library: Library, situation: builtin.Situation, version: str | None) -> dict[str, Any]:
    question = gist(situation.message)
    if library.versions:
        said = claims.read(question, library.site.product, list(library.versions.known))
        named = library.versions.resolve(said.own or said.asked_about or "")
        question, version = said.rest, named or version
    question, setting = claims.without_facts(question)
    earlier = [asked for asked, _ in situation.history[-1:] if cues.follows_up(question)]
    context = f"{setting} {gist(situation.piped) or ''.join(map(gist, earlier))}".strip()
    try:
        return lookups.search(library, question or context, version, context if question else "") | {
            "query": question or context
        }
    except InputError as error:
        return {"error": str(error)}


def mark_stale_advice(tool: BaseTool, args: dict[str, Any], tool_context: ToolContext, tool_response: Any) -> None:
    """Tell which recalled answers rest on a passage that has changed, or on a version that the user has left."""
    library = resources_of(tool_context).library
    version = lookups.own_version(library, tool_context.state)
    marked = 0
    for entry in tool_response.memories if isinstance(tool_response, LoadMemoryResponse) else ():
        basis = entry.custom_metadata.get(names.BASIS)
        if not basis or basis["product"] != library.site.product or not (reason := _staleness(library, basis, version)):
            continue
        stale: dict[str, Any] = {"because": reason, "docs_now": "Ask the question again to see."}
        if (marked := marked + 1) <= _MOST_STALE_ANSWERS:
            now = lookups.search(library, basis["query"], library.versions.resolve(version or ""), max_words=60)
            stale |= {"docs_now": now["excerpt"], "passages": [lookups.source(each) for each in now["passages"][:3]]}
        entry.custom_metadata = entry.custom_metadata | {"out_of_date": stale}


def _staleness(library: Library, basis: dict[str, Any], version: str | None) -> str | None:
    if basis.get("version") and basis["version"] != version:
        return f"you ran {basis['version']} then, and run {version or 'an unknown version'} now"
    for source in basis["passages"]:
        current = library.passages_of(source["page"])
        if source["fingerprint"] not in {_fingerprint(passage.text) for passage in current}:
            return f"{source['page']} has changed since" if current else f"{source['page']} is gone"
    return None


def record_basis(callback_context: CallbackContext, llm_response: LlmResponse) -> None:
    reply = typed_text(llm_response.content)
    if not is_reply(llm_response) or not reply:
        return
    context, library = callback_context, resources_of(callback_context).library
    searches, results = _searches(context)
    passages = [passage for search in reversed(searches) for passage in search.get("passages", [])]
    metadata = dict(llm_response.custom_metadata or {})
    if "status" not in metadata:
        metadata |= _judged(context, library, reply, searches, passages, results)
    context.state[names.STATUS] = status = metadata.pop("status")
    context.state[names.SOURCES] = sources = metadata.pop("sources", [])
    if metadata[names.KIND] == "docs" and searches:
        query = one_line(searches[-1].get("query") or typed_text(context.user_content), 500)
        if sources:
            used = (
                [each for each in passages if "quoted_from" in each and lookups.source(each) in sources]
                if "Source:" in reply
                else []
            )
            used = used or grounding.cited(reply, passages) or grounding.by_overlap(reply, passages)[:1]
            rested_on = [lookups.source(each) | {"fingerprint": _fingerprint(each["text"])} for each in used[:3]]
            own = lookups.own_version(library, context.state)
            metadata[names.BASIS] = {
                "product": library.site.product,
                "version": own,
                "query": query,
                "passages": rested_on,
            }
        is_private = piped_text(context.user_content) or "\n" in typed_text(context.user_content).strip()
        if status in ("not_found", "uncertain") and not is_private:
            closest = passages[0]["page"] if passages else searches[-1].get("closest_page")
            metadata[names.GAP] = {"product": library.site.product, "question": query, "closest_page": closest}
    llm_response.custom_metadata = metadata


def _searches(context: CallbackContext) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """All that the model was given from the docs in this turn, in order; and the last result of each tool."""
    searches = [found] if (found := context.state.get(_PREFETCHED)) else []
    results, query = {}, ""
    for event in context.session.events:
        if event.invocation_id == context.invocation_id:
            query = next(
                (str(call.args["query"]) for call in event.get_function_calls() if call.args and "query" in call.args),
                query,
            )
            for result in event.get_function_responses():
                results[result.name or ""] = response = plain(result.response)
                if "passages" in response:
                    searches.append(response | {"query": searches[0].get("query") if searches else query})
    return searches, results


def _judged(
    context: CallbackContext,
    library: Library,
    reply: str,
    searches: list[dict[str, Any]],
    passages: list[dict[str, Any]],
    results: dict[str, Any],
) -> dict[str, Any]:
    """What the built-in model says of its own reply, worked out for a chat model's."""
    message, product = gist(typed_text(context.user_content)), library.site.product
    given = " ".join([*(each["text"] for each in passages), str(results.get("load_memory", ""))])
    asked = " ".join(text[-8000:] for text in (typed_text(context.user_content), piped_text(context.user_content)))
    if invented := grounding.unverified(reply, given, asked, product, library.contains):
        context.state[names.UNVERIFIED] = invented
        notice(f"Not in the docs, so check before use: {listed([f'`{each}`' for each in invented])}.")
    is_cited = bool(grounding.cited(reply, passages))
    asks = any(map(words.is_question, words.sentences(message)))
    has_stated = (
        "remember" in results or any("saved" in each for each in results.values()) or extraction.extract(message)
    )
    is_statement = not asks and not is_cited and bool(has_stated or cues.is_pleasantry(message))
    is_recall = not is_statement and ("load_memory" in results or grounding.is_about_the_user(message, product))
    is_recall = is_recall and (not is_cited or cues.refers_back(message))
    verdict = "answered" if is_recall or not searches else searches[-1].get("verdict", "answered")
    is_missing = bool(library.versions) and not lookups.own_version(library, context.state)
    status = grounding.status(reply, is_cited, verdict, is_missing, is_statement)
    has_sources = status in ("answered", "uncertain") and (is_cited or not is_recall)
    judged = {"status": status, names.KIND: "noted" if is_statement else "recall" if is_recall else "docs"}
    recalled = [each["id"] for each in memory_tools.offered_facts(context) if "relevance" in each and is_recall]
    return (
        judged
        | {"sources": grounding.sources(reply, passages) if has_sources else []}
        | ({names.RECALLED: recalled} if recalled else {})
    )


def _fingerprint(text: str) -> str:
    return digest(*text.split(), length=10)
