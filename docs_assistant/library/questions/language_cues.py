"""What gives a question's language away even where the docs are too short to: its script, and the words that ask."""

import re
from functools import cache

from docs_assistant.library import terms
from docs_assistant.library.sites.languages import ENGLISH
from docs_assistant.text import words

_SCRIPTS = {
    "zh": "\u3400-\u4dbf\u4e00-\u9fff",
    "ja": "\u3040-\u30ff",
    "ko": "\uac00-\ud7af",
    "ru uk bg be kk mk mn tg": "\u0400-\u04ff",
    "ar fa ur ug": "\u0600-\u06ff",
    "hi mr ne bn pa gu ta te kn ml si": "\u0900-\u0dff",
    "th lo my km": "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff",
    "el": "\u0370-\u03ff",
    "he": "\u0590-\u05ff",
    "hy": "\u0530-\u058f",
    "ka": "\u10a0-\u10ff",
}
_SCRIPT_OF = {code: f"[{letters}]" for codes, letters in _SCRIPTS.items() for code in codes.split()}
_FUNCTION_WORDS = {
    "es": "qué cómo cuál dónde cuándo es son el la los las un una de del en para por con se puedo hace sirve significa",
    "pt": "que como qual onde quando é são o a os as um uma de do da em no na para por com se eu posso faz faço serve",
    "fr": "que qu quoi quel quelle comment où pourquoi est ce c le la les l un une de des du d à en pour je puis sert",
    "de": "was wie wo wann warum welche wofür ist sind der die das den dem ein eine einen ich man kann für mit von zu",
    "it": "che cosa cos come quale qual dove quando perché è il lo la le gli l un una di del per con si posso serve",
    "nl": "wat hoe waar wanneer waarom welke is zijn de het een ik kan voor met van doet",
    "pl": "co jak gdzie kiedy dlaczego czym czy to jest się w z na do mogę",
    "tr": "ne nedir nasıl nerede neden hangi bir için ile mi mı",
    "id": "apa itu bagaimana cara mana kapan mengapa yang untuk dengan di saya adalah",
    "vi": "là gì làm sao thế nào như của để tôi",
    "ru": "что такое как где когда почему зачем какой это я можно ли в на для и делает",
    "uk": "що таке як де коли чому навіщо який це я можна чи в на для робить",
    "ar": "ما ماذا هو هي كيف أين متى لماذا هل في من على يمكنني",
    "fa": "چیست چه چگونه چطور کجا چرا آیا است را در از به کنم",
    "he": "מה זה איך איפה מתי למה האם את של",
    "hi": "क्या कैसे कहाँ कब क्यों है हैं का की के को में मैं करें",
}
ASKING_WITHOUT_SPACES = re.compile(
    "是什[么麼]意思|什[么麼]是|[为為是]?什[么麼]|怎[么麼][样樣]?|怎[样樣]|如何|[请請][问問]|[吗嗎呢]"
    "|(?:とは|って|は)?(?:何|なん)ですか|とは|どうすれば(?:いい|よい)?|どうやって|どのように|[でま]すか|教えて(?:ください)?"
    "|무엇\\w*|뭐\\w*|뭔가요|어떻게|[하되인]나요|인가요|[합입]니까|คืออะไร|อย่างไร|ยังไง"
)
"""The like of "what is" and "how do I" in Chinese, Japanese, Korean and Thai."""


@cache
def function_words(language: str) -> frozenset[str]:
    """They tell the language, and nothing of the subject."""
    return words.STOP_WORDS if language == ENGLISH else frozenset(all_words(_FUNCTION_WORDS.get(language, "")))


def all_words(text: str) -> list[str]:
    """English stop words too, since they may be words of another language."""
    return [*terms.content_words(text), *(word for word in words.words(text) if word in words.STOP_WORDS)]


def has_own_script(language: str) -> bool:
    return language in _SCRIPT_OF


def is_in_script(word: str, language: str) -> bool:
    """Never for the Latin script, in which names and commands are written in any language."""
    return language in _SCRIPT_OF and bool(re.search(_SCRIPT_OF[language], word))
