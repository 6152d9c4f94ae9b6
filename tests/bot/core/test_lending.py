"""A lent value is kept for the length of the outermost block."""

import pytest

from bot.core.lending import Lent


def test_the_outermost_block_decides_the_value_and_removes_it_even_on_an_error():
    kept = {"other": 0}
    with pytest.raises(ZeroDivisionError), Lent(kept, "key", 1):
        with Lent(kept, "key", 2):
            assert kept == {"other": 0, "key": 1}
        assert kept == {"other": 0, "key": 1}
        raise ZeroDivisionError
    assert kept == {"other": 0}
