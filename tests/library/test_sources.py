import pytest

from docs_assistant.library.sources import credentials, docs_folder


def test_a_short_parameter_of_the_address_stays_in_the_docs_own_words():
    _, secret = credentials.split("https://docs.example/?lang=en&key=abc")
    words = b"Run `acme build --lang=en`, or set lang=en. See /a?lang=english, and the hotkey=abcd option."
    assert secret.removed_from(words) == words
    assert secret.removed_from(b'<a href="a?lang=en&amp;key=abc">') == b'<a href="a?&amp;">'


def test_a_long_token_is_removed_wherever_it_stands():
    _, secret = credentials.split("https://docs.example/?key=0123456789abcdef")
    assert b"0123" not in secret.removed_from(b"Your key is 0123456789abcdef, as in --key=0123456789abcdef.")


@pytest.mark.parametrize("extension", [".md", ".mkd", ".rest", ".xhtml"])
def test_a_repositorys_docs_are_found_in_any_format_that_is_read(extension):
    assert docs_folder.find(["main.c", f"docs/start{extension}"], lambda _: {}) == "docs"
