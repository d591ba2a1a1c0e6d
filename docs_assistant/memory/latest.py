"""The newest episodes, whatever they are about."""

import numpy as np
from sqlalchemy import Connection

from docs_assistant.inference import ranking
from docs_assistant.memory import episodes
from docs_assistant.memory.episodes import Episode
from docs_assistant.memory.scopes import Scope


def episodes_between(connection: Connection, scope: Scope, start: float, end: float, most: int) -> list[Episode]:
    """Oldest first."""
    traits = episodes.traits(connection, scope)
    is_within = traits["alive"] & (traits["at"] >= start) & (traits["at"] < end)
    numbers = ranking.best(np.where(is_within, traits["at"], -np.inf), most)
    return sorted(episodes.numbered(connection, scope, numbers).values(), key=lambda each: each.at)
