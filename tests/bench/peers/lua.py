"""The scripts in lua/, which touch no tree, beside stock Lua 5.4. Each returns its answer."""

import subprocess
import sys
import time

from servers import Command

from .stage import HERE, Stage
from .table import Row


def timed(stage: Stage, script: str, side: str, command: Command) -> bytes:
    start = time.perf_counter()
    answer = subprocess.check_output(command)
    stage.table.record(script, side, (time.perf_counter() - start) * 1000)
    return answer


def compare(stage: Stage) -> None:
    for path in sorted((HERE / "lua").glob("*.lua")):
        call = f"(function()\n{path.read_text()}\nend)()"
        for _ in range(stage.rounds):
            if (timed(stage, path.name, "Weir", [stage.weir, "eval", call])
                    != timed(stage, path.name, "Lua 5.4", ["lua5.4", "-e", f"print({call})"])):
                sys.exit(f"{path.name}: the answers differ")
        stage.table.rows.append(
            Row(f"Lua: {path.stem}", path.name, [path.name], "ms", 1.3, less_is_better=True))
