"""Keeps a value in a dictionary for the length of a `with` block."""

from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Lent(Generic[Key, Value]):
    """Blocks with one key may be nested, and then the outermost decides the value and removes it.

    Every roll enters three of these, and one made with `contextlib` would take longer.
    """

    __slots__ = ("_is_outermost", "_kept", "_key", "_value")

    def __init__(self, kept: dict[Key, Value], key: Key, value: Value) -> None:
        self._kept, self._key, self._value = kept, key, value

    def __enter__(self) -> None:
        self._is_outermost = self._key not in self._kept
        if self._is_outermost:
            self._kept[self._key] = self._value

    def __exit__(self, _kind: object, _error: object, _traceback: object) -> None:
        if self._is_outermost:
            del self._kept[self._key]
