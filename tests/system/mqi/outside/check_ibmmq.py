"""IBM's Node.js binding, unmodified, against Weir. $NODE_PATH is where it is installed."""

import pathlib
import re

import pytest

from mqi_library import MQM, output_of

CLIENT = pathlib.Path(__file__).parent / "client.js"


@pytest.fixture
def client(weir):
    weir.settings('<queueManager name="QM1"/><queue name="Q"/>')
    weir.flow('<MQInput name="in" queue="IDLE"/><Discard name="end"/>', "in > end")
    server = weir.start()
    # Node.js has no sanitizer, so a library that has one needs it loaded first.
    sanitizers = re.findall(r"libasan\S* => (\S+)", output_of("ldd", MQM / "lib64/libmqm_r.so"))

    def run(scenario):
        command = ["env", f"LD_LIBRARY_PATH={MQM}/lib64", f"LD_PRELOAD={' '.join(sanitizers)}",
                   "ASAN_OPTIONS=detect_leaks=0", "node", CLIENT, scenario]
        assert weir.finish(command, "", 0, weir.folder).out == "done\n"

    yield run
    server.stop()


@pytest.mark.parametrize("scenario",
                         ["putBrowseAndGet", "commitAndBackOut", "callbacks", "wrongNames"])
def test_a_scenario_leaves_nothing_behind(weir, client, scenario):
    client(scenario)
    assert weir.depth("Q") == 0


def test_properties_reach_the_binding_and_the_command_line(weir, client):
    client("properties")
    properties = weir.only("Q").properties
    assert (properties["city"], properties["count"], properties["urgent"]) == ("Zürich", 42, True)
