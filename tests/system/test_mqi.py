"""The MQI library, as C programs meet it. The programs are in mqi/."""

import pathlib
import re
import stat
import subprocess

import pytest

from mqi_library import MQM, build, output_of

PROGRAMS = pathlib.Path(__file__).parent / "mqi"
LIBRARY = MQM / "lib64/libmqm_r.so"

VERBS = """BACK BEGIN BUFMH CB CLOSE CMIT CONN CONNX CRTMH CTL DISC DLTMH DLTMP GET INQ INQMP MHBUF
           OPEN PUT PUT1 SET SETMP STAT SUB SUBRQ""".split()


@pytest.mark.parametrize("source", sorted(PROGRAMS.glob("*_test.c")), ids=lambda path: path.stem)
def test_program(weir, source):
    program = build(weir.folder / source.stem, "-D_GNU_SOURCE", source, PROGRAMS / "fixture.c",
                    packages=["check"])
    result = subprocess.run([program], cwd=weir.folder, env=weir.environment, text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert result.returncode == 0, result.stdout


def test_it_exports_the_verbs_and_nothing_else():
    symbols = output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", LIBRARY)
    assert symbols.split() == ["MQ" + verb for verb in VERBS]


def test_it_needs_only_the_c_library():
    needed = re.findall(r"NEEDED.*\[lib(\w+)", output_of("readelf", "--dynamic", LIBRARY))
    assert set(needed) - {"asan", "ubsan", "pthread"} == {"c"}


@pytest.mark.parametrize("name", ["libmqm.so", "libmqic.so", "libmqic_r.so"])
def test_it_has_its_other_names(name):
    assert (MQM / "lib64" / name).samefile(LIBRARY)


@pytest.mark.parametrize("compiler, standard", [("cc", "c89"), ("c++", "c++98"), ("c++", "c++17")])
def test_the_headers_suit_other_languages(weir, compiler, standard):
    headers = "".join(path.read_text() for path in (MQM / "inc").rglob("*.h"))
    structures = re.findall(r"struct tag(\w+) {", headers)
    defaults = [f"{name} a{name} = {{{name}_DEFAULT}};" for name in structures if name != "MQCBC"]
    weir.write("program.c", "\n".join(["#include <cmqc.h>", "#include <cmqxc.h>", *defaults, """
        MQCHARV all = {MQPROP_INQUIRE_ALL};
        int main(void) {
            MQLONG completion, reason;
            MQCMIT(MQHC_UNUSABLE_HCONN, &completion, &reason);
            return reason != MQRC_HCONN_ERROR || aMQMD.Priority != -1;
        }
        """]))
    output_of(build(weir.folder / "program", f"-std={standard}", "-pedantic", "-Wextra",
                    weir.folder / "program.c", compiler=compiler))


def test_only_the_owner_and_group_can_open_the_socket(weir):
    weir.flow('<MQInput name="in" queue="IN"/><Discard name="end"/>', "in > end")
    server = weir.start()
    [socket] = [path for path in weir.data.iterdir() if path.is_socket()]
    assert stat.S_IMODE(socket.stat().st_mode) == 0o660
    server.stop()
