import pytest

from docs_assistant.understanding import syntax


@pytest.mark.parametrize(
    ("text", "looks_private", "has_contact"),
    [
        ("Write to DANA@EXAMPLE.COM", True, True),
        ("email:dana@example.com", True, True),
        ("I use node@18.x", False, False),
        ("git@example.com:acme/docs", True, False),
        ("postgresql://app:password@db.example.com/shop", True, False),
    ],
)
def test_an_address_is_told_from_a_version_and_from_a_url(text, looks_private, has_contact):
    assert (syntax.looks_private(text), syntax.has_contact(text)) == (looks_private, has_contact)
