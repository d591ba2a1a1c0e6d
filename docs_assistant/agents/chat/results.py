"""Tools' results as a chat model gets them. The stored ones keep every field, for scripts."""

from typing import Any

from docs_assistant.text.strings import listed

Json = dict[str, Any]

_FOR_SCRIPTS = ("verdict", "excerpt", "closest_page", "more_passages")


def compact(tool: str, result: Json) -> Json:
    if tool == "load_memory" and isinstance(found := result.get("result"), dict):
        rest = {name: value for name, value in result.items() if name != "result"}
        return rest | {"memories": [_memory(each) for each in found.get("memories", ())]}
    if not isinstance(passages := result.get("passages"), list) or not all(map(_is_passage, passages)):
        return result
    rest = {name: value for name, value in result.items() if name not in _FOR_SCRIPTS and value is not None}
    return rest | {"passages": [for_model(each) for each in (*passages, *result.get("more_passages", ()))]}


def for_model(passage: Json) -> dict[str, str]:
    """From `offering.described`. What is special about it is said in words."""
    notes = {
        "is_other_product": f"From the {passage.get('docs')} docs.",
        "only_for_versions": f"Only for {listed(passage.get('only_for_versions', []))}.",
        "added_in": f"Added in {passage.get('added_in')}.",
        "removed_in": f"Removed in {passage.get('removed_in')}.",
        "caution": passage.get("caution", ""),
        "is_abridged": "Abridged.",
    }
    note = " ".join(words for name, words in notes.items() if passage.get(name))
    shown = {"source": f"{passage['page']}:{passage['line']}", "heading": passage["heading"], "note": note}
    return {name: value for name, value in shown.items() if value} | {"text": passage["text"]}


def _is_passage(value: object) -> bool:
    """A program may add tools of its own."""
    return isinstance(value, dict) and {"page", "line", "heading", "text"} <= value.keys()


def _memory(entry: Json) -> Json:
    about = entry.get("custom_metadata", {})
    text = "".join(part.get("text", "") for part in entry["content"].get("parts", ()))
    marks = {name: about[name] for name in ("out_of_date", "no_longer_true") if name in about}
    marks |= {"kind": about["kind"]} if about.get("kind") in ("fact", "note") else {}
    return {"on": entry.get("timestamp", "")[:10], "from": entry.get("author", "user"), "text": text} | marks
