"""Fake secrets, built at run time so that no scanner finds one in the source."""

import random
import string

_chance = random.Random(7)


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(_chance.choice(alphabet) for _ in range(length))


def github_token():
    return "gh" + "p_" + noise(36)
