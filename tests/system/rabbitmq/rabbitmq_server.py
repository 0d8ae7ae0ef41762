"""A RabbitMQ of the tests' and benchmarks' own, on loopback in a scratch folder.

It is Debian's, unless $WEIR_RABBITMQ names the rabbitmq-server program of another installation."""

import contextlib
import logging
import os
import random
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pika  # type: ignore[import]

USER = "weir"
PASSWORD = "hunter2"
PATIENCE = 120

logging.getLogger("pika").setLevel(logging.CRITICAL)  # it reports each try while the broker starts

PROGRAM = Path(os.environ.get("WEIR_RABBITMQ", "/usr/lib/rabbitmq/bin/rabbitmq-server"))

CONFIGURATION = """
listeners.tcp.1 = 127.0.0.1:{port}
listeners.ssl.1 = 127.0.0.1:{tls_port}
ssl_options.certfile = {folder}/broker.pem
ssl_options.keyfile = {folder}/broker.key
ssl_options.cacertfile = {folder}/broker.pem
ssl_options.verify = verify_peer
ssl_options.fail_if_no_peer_cert = false
ssl_cert_login_from = common_name
auth_mechanisms.1 = PLAIN
auth_mechanisms.2 = EXTERNAL
default_user = {user}
default_pass = {password}
"""

# Erlang's schedulers otherwise spin while idle, and take the processors from what is measured.
ERLANG_FLAGS = ("-start_epmd false -kernel inet_dist_use_interface {127,0,0,1} "
                "+sbwt none +sbwtdcpu none +sbwtdio none")


def is_free(port: int) -> bool:
    with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
        return True
    return False


def free_ports(count: int) -> list[int]:
    """Below those that Linux gives to clients, one of which might take it during the slow start."""
    return list(filter(is_free, random.sample(range(20_000, 32_000), 10 * count)))[:count]


def make_certificate(stem: Path, name: str, *signer: str | Path) -> None:
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2",
                    "-subj", f"/CN={name}", "-addext", f"subjectAltName=DNS:{name}", *signer,
                    "-keyout", stem.with_suffix(".key"), "-out", stem.with_suffix(".pem")],
                   check=True, capture_output=True)


class RabbitMQ:
    user = USER
    password = PASSWORD

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.port, self.tls_port, self.epmd_port, distribution_port = free_ports(4)
        self.url = f"amqp://{USER}:{PASSWORD}@127.0.0.1:{self.port}"
        self.process: subprocess.Popen[bytes] | None = None
        self.version = 0
        make_certificate(folder / "broker", "localhost")
        make_certificate(folder / "client", USER, "-CA", folder / "broker.pem",
                         "-CAkey", folder / "broker.key")
        (folder / "rabbitmq.conf").write_text(CONFIGURATION.format(
            port=self.port, tls_port=self.tls_port, folder=folder, user=USER, password=PASSWORD))
        (folder / "plugins").write_text("[rabbitmq_amqp1_0, rabbitmq_auth_mechanism_ssl].")
        self.environment = {
            "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}",
            "LANG": "C.UTF-8",
            "HOME": str(folder),
            "ERL_EPMD_PORT": str(self.epmd_port),
            "ERL_AFLAGS": ERLANG_FLAGS,
            "RABBITMQ_NODENAME": "weir@localhost",
            "RABBITMQ_DIST_PORT": str(distribution_port),
            "RABBITMQ_CONFIG_FILE": str(folder / "rabbitmq.conf"),
            "RABBITMQ_CONF_ENV_FILE": str(folder / "no-environment"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(folder / "plugins"),
            "RABBITMQ_MNESIA_BASE": str(folder / "data"),
            "RABBITMQ_LOG_BASE": str(folder / "log"),
            "RABBITMQ_PID_FILE": str(folder / "pid"),
        }

    @contextlib.contextmanager
    def channel(self) -> Iterator[Any]:
        """Over AMQP 0-9-1, since 1.0 has no way to manage queues."""
        with pika.BlockingConnection(pika.URLParameters(self.url)) as connection:
            yield connection.channel()

    def start(self) -> None:
        output = self.folder / "output"
        with output.open("w") as file:
            self.process = subprocess.Popen([PROGRAM], env=self.environment, cwd=self.folder,
                                            stdout=file, stderr=file, start_new_session=True)
        deadline = time.monotonic() + PATIENCE
        while not self.version_if_ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"RabbitMQ did not start:\n{output.read_text()}")
            time.sleep(0.1)

    def version_if_ready(self) -> int:
        with contextlib.suppress(pika.exceptions.AMQPConnectionError), self.channel() as channel:
            self.version = int(channel.connection._impl.server_properties["version"].split(".")[0])
            return self.version
        return 0

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        """After SIGKILL, a quorum queue that was made only moments before may not come back."""
        if self.process and self.process.poll() is None:
            os.kill(int((self.folder / "pid").read_text()), how)
            self.process.wait()

    def address(self, queue: str) -> str:
        return f"/queues/{queue}" if self.version >= 4 else f"/amq/queue/{queue}"

    def declare(self, *queues: str, kind: str = "quorum", max_length: int | None = None) -> None:
        """Makes each queue anew, empty."""
        arguments: dict[str, str | int] = {"x-queue-type": kind}
        if max_length is not None:
            arguments |= {"x-max-length": max_length, "x-overflow": "reject-publish"}
        with self.channel() as channel:
            for queue in queues:
                channel.queue_delete(queue)
                channel.queue_declare(queue, durable=True, arguments=arguments)

    def depth(self, queue: str) -> int:
        """Without the messages that a consumer holds."""
        with self.channel() as channel:
            return int(channel.queue_declare(queue, passive=True).method.message_count)


@contextlib.contextmanager
def scratch_broker(parent: Path | None = None) -> Iterator[RabbitMQ]:
    with tempfile.TemporaryDirectory(prefix="weir-rabbitmq-", dir=parent) as folder:
        broker = RabbitMQ(Path(folder))
        with subprocess.Popen(["epmd", "-address", "127.0.0.1", "-port", str(broker.epmd_port)],
                              env=broker.environment) as epmd:
            try:
                broker.start()
                yield broker
            finally:
                broker.stop(signal.SIGKILL)
                epmd.kill()
