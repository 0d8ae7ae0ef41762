"""Weir beside its peers, each set up as an expert would. The sides of a row take turns in every
round, and every output is checked."""

from pathlib import Path

from . import clients, flows, footprint, http, lua
from .stage import Stage

GROUPS = {"flows": flows.compare, "clients": clients.compare, "http": http.compare,
          "footprint": footprint.compare, "lua": lua.compare}


def run(weir: Path, folder: Path, rounds: int, messages: int, groups: list[str]) -> None:
    with Stage(weir, folder, rounds, messages) as stage:
        for group in groups or GROUPS:
            GROUPS[group](stage)
    stage.table.print()
