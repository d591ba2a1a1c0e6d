import pytest

from docs_assistant.text.shortening import abridged, fitted


@pytest.mark.parametrize(("room", "left"), [(-3, "…"), (0, "…"), (1, "…"), (2, "… f"), (4, "a … e f")])
def test_a_text_shrinks_however_little_room_there_is(room, left):
    assert abridged("a b c d e f", room) == fitted("a b c d e f", room) == left
