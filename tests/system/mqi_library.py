"""The MQI library that is installed with $WEIR, and building programs against it."""

import os
import pathlib
import shlex
import subprocess

PREFIX = pathlib.Path(os.environ["WEIR"]).resolve().parents[1]
MQM = PREFIX / "lib/weir/mqm"


def output_of(*command):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def build(program, *arguments, packages=(), compiler="cc"):
    flags = output_of("pkg-config", "--cflags", "--libs", PREFIX / "lib/pkgconfig/weir-mqi.pc",
                      *packages)
    output_of(compiler, "-g", "-Wall", "-Werror", *arguments, "-o", program, *shlex.split(flags))
    return program
