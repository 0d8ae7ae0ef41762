"""Runs a scenario again and again, with a later allocation failing each time."""

import contextlib
import os
import pathlib
import re
import shutil
import struct
import subprocess

from driver import ASAN_OPTIONS, Weir, wait_until

PLAN = struct.Struct("qqq")  # as in plugins/failing_allocator.c
NAMES_MEMORY = re.compile("(?i)memory|cannot start .*thread|cannot be loaded as a shared library")
FAILURES = (1, 127)  # the second is the dynamic loader's


def has_asan(program):
    return b"libasan" in subprocess.run(["ldd", program], capture_output=True, check=True).stdout


def build_allocator(folder):
    """What to preload. The tail calls of -O2 let the leak check know the loader's own blocks."""
    library = folder / "failing_allocator.so"
    source = pathlib.Path(__file__).parent / "plugins/failing_allocator.c"
    subprocess.run(["cc", "-O2", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library, source],
                   check=True)
    return str(library) if has_asan(os.environ["WEIR"]) else f"{library} liblsan.so.0"


def check_ending(status, said):
    assert status == 0 or (status in FAILURES and NAMES_MEMORY.search(said)), f"{status}: {said}"


def store_bytes(folder):
    return b"".join(path.read_bytes() for path in sorted(folder.glob("store.db*"))
                    if not path.name.endswith("-shm"))


class Starved(Weir):
    """The same program and store, with the failing allocator."""

    def __init__(self, weir, preload):
        super().__init__(weir.program, weir.folder)
        self.original = weir.folder / "original"
        self.plan_path = weir.folder / "plan"
        self.stack_path = weir.folder / "stack"
        self.plan_path.touch()
        # Reports go to files, since a keeper has no one to tell.
        reports = f"log_path={weir.folder}/report"
        self.environment.update(
            LD_PRELOAD=preload, FAIL_PLAN=str(self.plan_path), FAIL_STACK=str(self.stack_path),
            ASAN_OPTIONS=f"{ASAN_OPTIONS}:verify_asan_link_order=0:{reports}",
            UBSAN_OPTIONS=f"exitcode=99:{reports}",
            LSAN_OPTIONS=f"exitcode=99:intercept_tls_get_addr=0:{reports}")

    def plan(self, first_failure, failures):
        self.stack_path.unlink(missing_ok=True)
        with self.plan_path.open("r+b") as file:
            file.write(PLAN.pack(0, first_failure, failures))

    @contextlib.contextmanager
    def spared(self):
        """Allocations in here do not fail, and are not counted."""
        _, first_failure, failures = PLAN.unpack(self.plan_path.read_bytes())
        self.plan(0, 0)
        yield
        self.plan(first_failure, failures)

    @property
    def count(self):
        return PLAN.unpack(self.plan_path.read_bytes())[0]

    def attempt(self, *arguments, **options):
        """It may fail, if it says why. A keeper logs that only after it has dropped its client."""
        result = self(*arguments, **options, status=(0, *FAILURES))
        keeper_log = self.data / "keeper.log"

        def said():
            return result.err + (keeper_log.read_text() if keeper_log.exists() else "")

        with contextlib.suppress(AssertionError):  # the check below shows what was said
            wait_until(lambda: result.returncode == 0 or NAMES_MEMORY.search(said()))
        check_ending(result.returncode, said())
        return result

    @property
    def left_store_alone(self):
        return store_bytes(self.data) == store_bytes(self.original)

    def take_reports(self):
        reports = ""
        for path in self.folder.glob("report.*"):
            reports += path.read_text()
            path.unlink()
        return reports


def choose(total, sample):
    wanted = os.environ.get("WEIR_ALLOCATIONS")
    if wanted == "all":
        return range(1, total + 1)
    if wanted:
        return [number for number in map(int, wanted.split(",")) if number <= total]
    return range(1, total + 1, total // sample + 1)


def sweep(starved, scenario, failures, sample):
    """Each run starts from the store as it is now."""
    starved.data.mkdir(exist_ok=True)
    shutil.copytree(starved.data, starved.original)

    def find_fault(number):
        shutil.rmtree(starved.data)
        shutil.copytree(starved.original, starved.data)
        starved.plan(number, failures if number else 0)
        try:
            scenario()
        except (AssertionError, TimeoutError, subprocess.TimeoutExpired) as fault:
            return f"{starved.take_reports()}{fault}\n"
        finally:
            starved.kill_leftovers()
        return starved.take_reports()

    fault = find_fault(0)
    assert not fault, fault
    total = starved.count
    numbers = choose(total, sample)
    faults = struck = 0
    for number in numbers:
        fault = find_fault(number)
        stack = starved.stack_path.read_text() if starved.stack_path.exists() else ""
        struck += bool(stack)
        if fault:
            faults += 1
            print(f"== Allocation {number}: {fault}It was made at:\n{stack}", flush=True)
    print(f"{struck} of {total} allocations failed")
    assert faults == 0, "see the output"
    assert struck > len(numbers) // 2, "the allocator was not in use"
