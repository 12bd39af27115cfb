"""The format version of pickles.

Format 1 carries no version. Every format must open in all later releases, so a pickle's state
holds only plain data, NumPy arrays and public classes, and its keys keep their meaning.
"""

from __future__ import annotations

import pickle
from typing import Any

FORMAT = 2


def versioned(**state: Any) -> dict[str, Any]:
    """An object's state, with the current format."""
    return {"format": FORMAT, **state}


def checked(state: dict[str, Any]) -> dict[str, Any]:
    """The state without its format. One from a newer release is refused."""
    if (found := state.get("format", 1)) > FORMAT:
        raise pickle.UnpicklingError(
            f"this pickle has format {found}, from a newer wayfield; "
            f"this one reads formats up to {FORMAT}, so upgrade it"
        )
    return {name: value for name, value in state.items() if name != "format"}
