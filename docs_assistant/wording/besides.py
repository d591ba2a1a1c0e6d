"""What a turn did besides answering."""

from docs_assistant.records.answer import Answer, Feedback, Forgettable, Forgotten
from docs_assistant.records.reasons import Reason
from docs_assistant.text.shortening import abridged
from docs_assistant.text.strings import counted, listed
from docs_assistant.wording.sentences import LISTED_WORDS, MAX_REPLY_WORDS, SENTENCES, paragraphs
from docs_assistant.wording.verified import signature


def asides(answer: Answer) -> str:
    """What ends a reply, whichever model wrote it: the fact that steered it, and what else the turn did."""
    said = [signature(answer, answer.verified)] if answer.verified else []
    if answer.feedback and answer.feedback.verdict == "wrong":
        said.append(_reported(answer.feedback))
    if answer.setup:
        said.append(SENTENCES["setup"].format(on=answer.setup.on, said=abridged(answer.setup.said, LISTED_WORDS)))
    if answer.version_before:
        said.append(SENTENCES["version_now"].format(then=answer.version_before, now=answer.user_version))
    if answer.further_versions and answer.reason not in (Reason.VERSION_SAVED, Reason.VERSION_RECALLED):
        said.append(SENTENCES["further_versions"].format(versions=listed(answer.further_versions)))
    if answer.forgotten:
        said.append(_forgotten(answer.forgotten, answer.product))
    if answer.to_forget:
        said.append(_confirmation(answer.to_forget.items, answer.product))
    return paragraphs(*said)


def forgotten_in_full(item: Forgettable) -> str:
    return SENTENCES["forgotten_in_full"].format(said=abridged(item.said, MAX_REPLY_WORDS))


def _forgotten(forgotten: Forgotten, product: str) -> str:
    counts = [counted(forgotten.facts, "fact"), counted(forgotten.messages, "message")]
    what = [f"“{abridged(each, LISTED_WORDS)}”" for each in forgotten.named if each != "…"]
    has_text = bool(forgotten.named or forgotten.facts or forgotten.messages)
    what = counts if has_text and len(what) < max(len(forgotten.named), 1) else what
    what += [SENTENCES["own_version"].format(product=product)] if forgotten.version else []
    if not what:
        return SENTENCES["forgot_nothing"]
    return f"{SENTENCES['forgot'].format(what=listed(what))} {SENTENCES['also_blanked'] if has_text else ''}".strip()


def _confirmation(items: tuple[Forgettable, ...], product: str) -> str:
    whole = {"version": SENTENCES["own_version"].format(product=product), "everything": SENTENCES["everything"]}
    named = [whole.get(each.kind) or f"“{abridged(each.said, LISTED_WORDS)}”" for each in items]
    if len(named) == 1:
        return SENTENCES["confirm_one"].format(what=named[0])
    return "\n".join([SENTENCES["confirm_several"], *(f"{at}. {each}" for at, each in enumerate(named, 1))])


def _reported(feedback: Feedback) -> str:
    if not feedback.is_shared:
        return SENTENCES["reported_privately"]
    if feedback.is_comment_shared is False:
        return f"{SENTENCES['reported']} {SENTENCES['comment_withheld']}"
    return SENTENCES["reported_with_comment" if feedback.is_comment_shared else "reported"]
