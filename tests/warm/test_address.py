import os
import socket
import struct
import sys
from types import SimpleNamespace

import pytest

from docs_assistant import settings
from docs_assistant.warm import address


@pytest.mark.skipif(os.geteuid() != 0, reason="needs a second user")
def test_each_side_checks_the_others_user():
    assert address.is_own_user(socket.socketpair()[0])
    os.seteuid(65534)
    try:
        theirs = socket.socketpair()[0]
    finally:
        os.seteuid(0)
    assert not address.is_own_user(theirs)


@pytest.mark.parametrize("difference", [0, 1])
def test_the_user_is_read_from_the_record_of_macos(monkeypatch, difference):
    """`struct xucred` is a version, the user, and a counted list of 16 groups."""
    monkeypatch.setattr(address, "_socket", SimpleNamespace(LOCAL_PEERCRED=1))
    options = {(0, 1): struct.pack("IIh16I", 0, os.getuid() + difference, 1, *[os.getuid()] * 16)}
    peer = SimpleNamespace(getsockopt=lambda level, option, size: options[level, option][:size])
    assert address.is_own_user(peer) is not bool(difference)


def test_a_system_with_no_known_check_trusts_nobody(monkeypatch):
    monkeypatch.setattr(address, "_socket", SimpleNamespace())
    monkeypatch.setattr(sys, "platform", "openbsd7")
    assert not address.is_own_user(socket.socketpair()[0])


@pytest.mark.parametrize(
    ("platform", "wish", "expected"),
    [
        ("linux", "", (True, "fork")),
        ("linux", "Spawn", (True, "spawn")),
        ("darwin", "", (False, "spawn")),
        ("darwin", "1", (True, "spawn")),
        ("darwin", "spawn", (True, "spawn")),
    ],
)
def test_only_linux_forks_or_is_warm_unasked(monkeypatch, platform, wish, expected):
    monkeypatch.setattr(settings, "sys", SimpleNamespace(platform=platform))
    os.environ.update(CI="", DOCS_ASSISTANT_WARM=wish)
    chosen = settings.load()
    assert (chosen.warm, chosen.warm_mode) == expected


def test_doctor_offers_the_spawned_start_where_it_is_off(cli, monkeypatch):
    monkeypatch.setattr(settings, "sys", SimpleNamespace(platform="darwin"))
    del os.environ["DOCS_ASSISTANT_WARM"]
    assert "DOCS_ASSISTANT_WARM=spawn" in cli("doctor").out
    os.environ["DOCS_ASSISTANT_WARM"] = "spawn"
    assert "DOCS_ASSISTANT_WARM=spawn" not in cli("doctor").out
