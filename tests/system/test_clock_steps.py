"""The wall clock is set forwards or back. Only across a restart may that count as time."""

import datetime
import pathlib
import subprocess
import time

import pytest

from driver import outputs, wait_until

INPUT = '<MQInput name="in" queue="IN" domain="XML"/>'
STATE = "WEIR.STATE.test.n"
YEAR = 365 * 24 * 3600
HOUR_IN_TENTHS = 36000

either_way = pytest.mark.parametrize("seconds", [YEAR, -YEAR], ids=["forwards", "back"])


@pytest.fixture(scope="module")
def stepped_clock(tmp_path_factory):
    library = tmp_path_factory.mktemp("clock") / "clock.so"
    source = pathlib.Path(__file__).parent / "plugins" / "stepped_clock.c"
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", library], check=True)
    return library


@pytest.fixture
def step(weir, stepped_clock):
    """Sets how far the wall clock is from the true time, and checks that Weir sees it so."""
    weir.environment["LD_PRELOAD"] = str(stepped_clock)
    weir.environment["ASAN_OPTIONS"] += ":verify_asan_link_order=0"

    def set_step(seconds):
        (weir.folder / "next step").symlink_to(str(seconds))
        (weir.folder / "next step").rename(weir.folder / "step")
        weir.put("CLOCK", "")
        stamp = datetime.datetime.strptime(weir.browse("CLOCK")[-1].mqmd["PutDate"], "%Y%m%d")
        assert abs(stamp.timestamp() - time.time() - seconds) < 3 * 24 * 3600
    return set_step


def has_most_of_an_hour(message):
    return HOUR_IN_TENTHS - 1200 < message.mqmd["Expiry"] <= HOUR_IN_TENTHS


def hold_one(weir, records):
    server = weir.start()
    weir.put("IN", "<A/>", Expiry="1h")
    wait_until(lambda: weir.depth(STATE) == records or weir.depth("OUT") > 0)
    return server


@either_way
def test_queued_messages_expire_on_time(weir, step, seconds):
    weir.flow(INPUT + outputs("OUT"), "in > OUT")
    weir.start()
    weir.put("Q", "lasting", Expiry="1h")
    weir.put("Q", "brief", Expiry="500ms")
    step(seconds)
    wait_until(lambda: weir.depth("Q") < 2)
    assert has_most_of_an_hour(weir.only("Q"))


@either_way
@pytest.mark.parametrize("node, wiring, records", [
    ('<Delay name="n" for="1s"/>', "n > OUT", 1),
    ('<Collect name="n" timeout="1s"/>', "n.timeout > OUT", 3),
    ('<Aggregate name="n" timeout="1s"/>'
     '<MQOutput name="ask" queue="ASK" request="true" replyToQueue="REPLIES"/>',
     "n.request > ask, n.timeout > OUT", 4),
], ids=["Delay", "Collect", "Aggregate"])
def test_a_kept_message_leaves_on_time_with_its_expiry(weir, step, seconds, node, wiring, records):
    weir.flow(INPUT + node + outputs("OUT"), f"in > n, {wiring}")
    began = time.monotonic()
    hold_one(weir, records)
    step(seconds)
    wait_until(lambda: weir.depth("OUT") == 1)
    assert time.monotonic() - began >= 1
    assert has_most_of_an_hour(weir.only("OUT"))


@either_way
def test_no_long_wait_or_window_ends(weir, step, seconds):
    weir.flow(INPUT + '<Deduplicate name="seen" key="1" window="1h"/><Delay name="n" for="1h"/>'
              '<Collect name="set" timeout="1h"/>' + outputs("OUT", "AGAIN"),
              "in > seen > n > OUT, seen > set.timeout > OUT, seen.duplicate > AGAIN")
    server = hold_one(weir, 1)
    step(seconds)
    weir.put("IN", "<A/>")
    wait_until(lambda: weir.depth("AGAIN") == 1)
    server.stop()
    assert (weir.depth("OUT"), weir.depth(STATE), weir.depth("WEIR.STATE.test.set")) == (0, 1, 3)


def put_time(message):
    stamp = message.mqmd["PutDate"] + message.mqmd["PutTime"] + "+0000"
    return datetime.datetime.strptime(stamp, "%Y%m%d%H%M%S%f%z").timestamp()


@either_way
def test_a_timer_keeps_its_beat(weir, step, seconds):
    """The step ends halfway through a beat. Load may make some ticks late, but not all."""
    beat = 0.4
    weir.flow('<Timer name="n" every="400ms"/>' + outputs("OUT"), "n > OUT")
    weir.start()
    wait_until(lambda: weir.depth("OUT") >= 2)
    step(seconds + 1)
    before = weir.depth("OUT")
    wait_until(lambda: weir.depth("OUT") >= before + 4)
    times = [put_time(tick) for tick in weir.browse("OUT")]
    origin = min(at - n * beat for n, at in enumerate(times[:2]))
    lateness = [(at - seconds - 1 - origin + beat / 4) % beat for at in times[before + 1:]]
    assert min(lateness) < beat / 2


def test_across_a_restart_a_step_forwards_counts_as_time(weir, step):
    weir.flow(INPUT + '<Delay name="n" for="10m"/>' + outputs("OUT"), "in > n > OUT")
    hold_one(weir, 1).stop()
    weir.put("Q", "brief", Expiry="10m")
    step(1800)
    weir.run()
    assert weir.bodies("Q") == []
    assert 0 <= HOUR_IN_TENTHS / 2 - weir.only("OUT").mqmd["Expiry"] < 1200


def test_across_a_restart_nothing_waits_out_a_step_back(weir, step):
    weir.flow(INPUT + '<Delay name="n" for="1s"/><Timer name="timer" every="300ms"/>'
              + outputs("OUT", "TICKS"), "in > n > OUT, timer > TICKS")
    hold_one(weir, 1).kill()
    ticks = weir.depth("TICKS")
    step(-YEAR)
    weir.start()
    wait_until(lambda: weir.depth("OUT") == 1 and weir.depth("TICKS") >= ticks + 2)
    assert has_most_of_an_hour(weir.only("OUT"))
