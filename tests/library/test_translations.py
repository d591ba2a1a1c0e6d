"""A page's translations do not compete with it."""

import pytest

from docs_assistant.library.questions.query import Question
from tests.support.library import answer_to

ENGLISH = {
    "en/cache.md": "# Cache\n\n## keepDays\n\nHow long an unused entry stays on the disk before it is swept away.\n\n"
    "## sweepHour\n\nWhen the sweeping starts.",
    "en/proxy.md": "# Proxy\n\nSet `proxyUrl` to send requests through a gateway.",
}
PAGES = ENGLISH | {
    "de/cache.md": "# Zwischenspeicher\n\n## keepDays\n\nAufbewahrung in Tagen.",
    "pt-BR/cache.md": "# Cache\n\n## keepDays\n\nPrazo de uma entrada sem uso.",
    "ru/cache.md": "# Кэш\n\n## keepDays\n\nСрок хранения записи.",
    "ja/cache.md": "# キャッシュ\n\n## keepDays\n\n項目を保存する日数。",
    "zh-cn/cache.md": "# 缓存\n\n## keepDays\n\n条目保留的天数。",
    "ko/cache.md": "# 캐시\n\n## keepDays\n\n항목 보관 기간.",
    "ja/mirror.md": "# ミラー\n\n`tokyoMirror` で国内の配布元を使います。",
}


@pytest.fixture(params=["keyword", "both"])
def library(request, indexed):
    return indexed(PAGES, request.getfixturevalue("embeddings") if request.param == "both" else None)


def test_a_question_is_answered_in_its_language(library):
    for question, page in {
        "What is keepDays?": "en/cache.md",
        "keepDays": "en/cache.md",
        "Was ist keepDays?": "de/cache.md",
        "Aufbewahrung": "de/cache.md",
        "O que é keepDays?": "pt-BR/cache.md",
        "Что такое keepDays?": "ru/cache.md",
        "keepDaysとは何ですか": "ja/cache.md",
        "keepDays 是什么？": "zh-cn/cache.md",
        "keepDays는 무엇인가요?": "ko/cache.md",
    }.items():
        assert [each.page for each in answer_to(library, question).citations[:1]] == [page], question
        assert {each.passage.page for each in library.search(question) if "cache" in each.passage.page} == {page}


@pytest.mark.parametrize(
    ("question", "page"),
    [
        ("What is tokyoMirror?", "ja/mirror.md"),
        ("Was ist proxyUrl?", "en/proxy.md"),
        ("Was ist sweepHour?", "en/cache.md"),
    ],
)
def test_what_a_language_lacks_is_found_in_another(library, question, page):
    assert answer_to(library, question).citations[0].page == page


def test_a_follow_up_stays_in_the_language_of_the_answer(library):
    finding = library.consult(Question("keepDays", "Was ist das?", ("de/cache.md",)), None)
    assert finding.candidates[0].passage.page == "de/cache.md"


def test_translations_change_no_score(indexed):
    alone, together = (
        [(each.passage.heading, each.score) for each in library.search("how long does keepDays keep the cache")]
        for library in (indexed(ENGLISH, folder="one/acme"), indexed(PAGES, folder="all/acme"))
    )
    assert alone == together != []


def test_a_translation_is_embedded_only_once_its_original_is_gone(indexed, write, embeddings):
    pages = {name: PAGES[name] for name in ("en/cache.md", "en/proxy.md", "de/cache.md")}
    library = indexed(pages, embeddings)
    assert library.complete() == 0
    (write({}) / "en/cache.md").unlink()
    assert library.complete() == 1
