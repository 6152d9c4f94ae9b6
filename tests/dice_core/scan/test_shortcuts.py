"""The scanner's quick first looks change nothing that it finds."""

import random
import re

import pytest

from dice_core.scan import find_dice, markup, shape
from dice_core.syntax import typed

PIECES = [
    *'"“”[]()<>:~!/*_|#•-\\`\n.,+—（',
    *[" "] * 12,
    *(
        "d20",
        "2d6",
        "1d8+3",
        "d6 - 2d4",
        "２ｄ６",
        "5",
        "[[",
        "]]",
        "||",
        "**",
        "~~",
        "> ",
        "WWW.",
        "a://",
        "gold",
    ),
    *("roll ", "costs ", "<@1>", ":die:", "\\*", "\u00a0"),
]
ALWAYS, NEVER = re.compile(""), re.compile("(?!)")


@pytest.mark.parametrize(
    ("module", "name", "without"),
    [(markup, "_ANY_MARKUP", ALWAYS), (typed, "_NOT_PLAIN", ALWAYS), (shape, "_DICE_AND_NUMBERS", NEVER)],
)
def test_the_same_is_found_without_a_shortcut(monkeypatch, module, name, without):
    rng = random.Random(1)
    messages = ["".join(rng.choices(PIECES, k=rng.randint(1, 6))) for _ in range(4_000)]

    def found():
        return [(markup.readable(message), find_dice(message)) for message in messages]

    quickly = found()
    monkeypatch.setattr(module, name, without)
    assert found() == quickly
