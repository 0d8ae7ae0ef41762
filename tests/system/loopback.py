"""A port of the test's own that nothing should connect to."""

import contextlib
import select
import socket


@contextlib.contextmanager
def untouched_url():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/file"
        assert select.select([listener], [], [], 0)[0] == [], "something connected"
