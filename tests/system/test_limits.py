"""Past each limit comes a refusal that names it, from a server with little memory and CPU time."""

import contextlib
import http.client
import pathlib
import re
import resource
import socket

import pytest

from admin_site import AdminSite
from driver import DEAD, outputs, wait_until
from http_site import Call, Site, replying

MIB = 1 << 20
MOST_MEMORY = 768 * MIB
MOST_CPU_SECONDS = 20
STACK = 32 * MIB


@contextlib.contextmanager
def capped(server, clients=0):
    """The kernel refuses the server more memory, and kills it at more CPU time. A sanitizer maps
    terabytes that it never touches, so with one the memory is only checked afterwards.
    Each client has a thread, whose untouched stack the kernel counts too."""
    pid = server.process.pid
    process = pathlib.Path(f"/proc/{pid}")
    is_sanitized = re.search(r"lib[at]san", (process / "maps").read_text())
    allowance = 3 if is_sanitized else 1
    resource.prlimit(pid, resource.RLIMIT_CPU, (MOST_CPU_SECONDS * allowance,) * 2)
    if not is_sanitized:
        resource.prlimit(pid, resource.RLIMIT_DATA, (MOST_MEMORY + clients * STACK,) * 2)
    yield
    peak = re.search(r"VmHWM:\s*(\d+) kB", (process / "status").read_text())
    assert int(peak[1]) * 1024 < MOST_MEMORY * allowance
    server.stop()


def assert_refused(weir, bodies):
    """Each body must end as a dead letter with its cause. The flow's input is IN."""
    weir.settings('<queue name="IN" backoutThreshold="1"/>')
    server = weir.start()
    with capped(server):
        for body in bodies:
            weir.put("IN", body)
        wait_until(lambda: server.process.poll() is not None
                   or weir.depth(DEAD) + weir.depth("OUT") == len(bodies))
        assert server.process.poll() is None, server.log
    letters = weir.browse(DEAD)
    assert [letter.body for letter in letters] == list(bodies)
    for letter, cause in zip(letters, bodies.values()):
        assert cause in letter.cause


def numbered(pattern, count):
    return "".join(pattern.format(n) for n in range(count))


def entities(first, levels, width=10):
    return f'<!ENTITY e0 "{first}">' + "".join(
        f'<!ENTITY e{n + 1} "{f"&e{n};" * width}">' for n in range(levels))


BODIES = {
    "XML": {
        "<a>" * 1_000_000: "nest more than 10000 deep",
        "<a" + numbered(" a{}=''", 100_000) + "/>": "more than 10000 attributes",
        numbered("<a xmlns:p{0}='u' xmlns:q{0}='u'>", 6000): "more than 10000 namespaces",
        f"<a>{numbered('<a{}/>', 300_000)}</a>": "different names",
        f"<{'a' * 70_000}/>": "name is too long",
        f"<!DOCTYPE a [{entities('x', 5000)}]><a/>": "DOCTYPE is longer than 256 KiB",
        f"<!DOCTYPE a [{entities('ha', 12)}]><a>&e12;</a>": "expand",
        f"<!DOCTYPE a [{entities('', 12)}]><a>&e12;</a>": "expand",
        f"<!DOCTYPE a [{entities('ha', 12)}]><a b='&e12;'/>": "expand",
        f"<!DOCTYPE a [{entities('x' * 100_000, 0)}]><a>{'&e0;' * 100_000}</a>": "expand",
        f"<!DOCTYPE a [{entities('x', 5000, 1)}]><a>&e5000;</a>": "entit",
    },
    "JSON": {
        "[" * 1_000_000: "nest more than 10000",
        '{"a":' * 1_000_000: "nest more than 10000",
        f'{{"{"a" * 70_000}":1}}': "name",
    },
    "CSV": {
        numbered("c{},", 100_000) + "\n1\n": "more than 16384",
    },
}


@pytest.mark.parametrize("domain", BODIES)
def test_a_body_past_a_limit_is_a_dead_letter(weir, domain):
    weir.flow(f'<MQInput name="in" queue="IN"/><Parse name="p" domain="{domain}"/>'
              + outputs("OUT"), "in > p > OUT")
    assert_refused(weir, BODIES[domain])


def running(weir, scripts, attributes=""):
    """A flow that runs the script whose number is the body. Gives the bodies with their causes."""
    cases = "".join(f"function() {script} end,\n" for script in scripts)
    weir.write("cases.lua", f"local cases = {{{cases}}}\ncases[tonumber(Root.JSON.n)]()")
    weir.flow('<MQInput name="in" queue="IN" domain="JSON"/><Compute name="c" script="cases.lua"/>'
              + outputs("OUT"), "in > c > OUT", attributes=attributes)
    return {f'{{"n":{n}}}': cause for n, cause in enumerate(scripts.values(), 1)}


def test_a_script_is_stopped_at_its_time(weir):
    scripts = dict.fromkeys([
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "(('a'):rep(60)):find(('a*'):rep(30) .. 'b')",
        "while true do pcall(string.gsub, ('a'):rep(60), ('.-'):rep(30) .. 'b', '') end",
        "(('a'):rep(3000000)):find(('a'):rep(1000000) .. '.b')",
    ], "time limit of 100ms")
    assert_refused(weir, running(weir, scripts, 'scriptTimeLimit="100ms"'))


def test_a_script_is_stopped_at_its_memory_and_depth(weir):
    scripts = {
        "local s = 'x' while true do s = s .. s end": "memory limit of 256MiB",
        "while true do pcall(string.rep, 'x', 1 << 30) end": "memory limit of 256MiB",
        "local s = ('x'):rep(1 << 20) while true do Local.A:append(s) end": "memory limit",
        "local function f() return 1 + f() end f()": "stack overflow",
        "local function f() (('a'):gsub('a', f)):len() end f()": "stack overflow",
        "(('a'):rep(300000)):find(('a?'):rep(300000))": "too complex",
        "local t = {} for i = 1, 100000 do t = {a = t} end Local.T = t": "200",
        "Local" + ".a" * 70 + " = 1": "more than 64 steps",
    }
    assert_refused(weir, running(weir, scripts, 'scriptTimeLimit="1m"'))


@pytest.mark.parametrize("script, cause", [
    ("Local.a = " + "(" * 100_000 + "1" + ")" * 100_000, "overflow"),
    ("do " * 100_000 + "end " * 100_000, "overflow"),
    ("Local" + ".a" * 100_000 + " = 1", "too many"),
], ids=["brackets", "blocks", "path"])
def test_a_script_that_nests_too_deep_does_not_load(weir, script, cause):
    weir.flow(f'<MQInput name="in" queue="IN"/><Compute name="c">{script}</Compute>'
              + outputs("OUT"), "in > c > OUT")
    assert cause in weir.shell(f"ulimit -t {MOST_CPU_SECONDS}; weir check", status=1).err


@pytest.mark.parametrize("node, wiring, cause", [
    ('<Compute name="n">Local.a = 1</Compute>', "in > n > n", "endless loop"),
    ('<Filter name="n" test="true"/>', "in > n.true > n", "endless loop"),
    ('<Filter name="n" test="true"/>', "in > n.true > n.true > n.failure > n", "endless loop"),
    ('<Compute name="n">while true do pcall(propagate) end</Compute>', "in > n > n", "too deeply"),
], ids=["scripts", "one wire", "three wires", "pcall"])
def test_a_loop_in_the_graph_ends(weir, node, wiring, cause):
    weir.flow('<MQInput name="in" queue="IN"/>' + node + outputs("OUT"), wiring)
    assert_refused(weir, {"a": cause})


def test_one_xpath_expression_cannot_run_for_ever(weir):
    weir.write("t.xsl", """<B xsl:version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
        <xsl:value-of select="count(//b[count(//b[count(//b[count(//b[count(//b) = 0]) = 1]) = 1])
                                        = 1])"/></B>""")
    weir.flow('<MQInput name="in" queue="IN"/><XSLT name="x" stylesheet="t.xsl"/>'
              + outputs("OUT"), "in > x > OUT")
    assert_refused(weir, {f"<a>{'<b/>' * 500}</a>": "XPath expressions took more than"})


@pytest.mark.parametrize("templates", [
    """<xsl:template match="/" name="double"><xsl:param name="text" select="'x'"/>
         <xsl:call-template name="double">
           <xsl:with-param name="text" select="concat($text, $text)"/>
         </xsl:call-template></xsl:template>""",
    """<xsl:template match="/">
         <B><xsl:for-each select="//b"><xsl:copy-of select="/"/></xsl:for-each></B>
       </xsl:template>""",
], ids=["text", "nodes"])
def test_a_stylesheet_cannot_take_all_memory(weir, templates):
    weir.write("t.xsl", f"""<xsl:stylesheet version="1.0"
        xmlns:xsl="http://www.w3.org/1999/XSL/Transform">{templates}</xsl:stylesheet>""")
    weir.flow('<MQInput name="in" queue="IN"/><XSLT name="x" stylesheet="t.xsl"/>'
              + outputs("OUT"), "in > x > OUT")
    assert_refused(weir, {f"<a>{'<b/>' * 10_000}</a>": "took more than 259 MiB of memory"})


def test_a_message_that_is_too_large_is_refused_at_the_put(weir):
    weir.settings('<queue name="SMALL" maxMessageLength="1KiB"/>')
    weir.flow('<MQInput name="in" queue="IN"/>' + outputs("OUT"), "in > OUT")
    with capped(weir.start()):
        assert "2030" in weir("put", "SMALL", stdin="x" * 1025, status=1).err
        for options in "", "--lines", "--json":
            assert "longer than" in weir.shell(f"weir put OUT {options} </dev/zero", status=1).err
        line = f'{{"Properties":{{"a":"{"x" * 5 * MIB}"}},"body":""}}'
        assert "4 MiB" in weir("put", "OUT", "--json", stdin=line, status=1).err
        assert weir.depth("SMALL") == weir.depth("OUT") == 0


@pytest.fixture
def sockets():
    """A list whose sockets are closed after the test, and room for more than the usual 1,024."""
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    opened = []
    yield opened
    close_all(opened)


def close_all(sockets):
    while sockets:
        sockets.pop().close()


def test_a_client_past_the_limit_is_refused_until_one_leaves(weir, sockets, monkeypatch):
    weir.flow('<MQInput name="in" queue="IN"/>' + outputs("OUT"), "in > OUT")
    server = weir.start()
    monkeypatch.chdir(weir.data)
    [name] = [path.name for path in weir.data.iterdir() if path.is_socket()]
    with capped(server, clients=1000):
        for _ in range(1000):
            sockets.append(socket.socket(socket.AF_UNIX))
            sockets[-1].connect(name)
        refusal = weir("queues", status=1).err
        assert "2025" in refusal and "1000 clients" in refusal
        sockets.pop().close()
        wait_until(lambda: weir("queues", status=(0, 1)).returncode == 0)
        close_all(sockets)


def send_without_end(port, start):
    """Gives the answer to a request that goes on for 8 MiB more, if the server lets it."""
    with socket.create_connection(("127.0.0.1", port), 60) as client:
        with contextlib.suppress(ConnectionError):
            client.sendall(start + b"a" * 8 * MIB)
        return client.recv(100)


def test_http_input_bounds_headers_and_connections(weir, sockets):
    replying(weir)
    site = Site(weir, 'maxConnections="200"')
    with capped(site.server):
        assert b" 431 " in send_without_end(site.port, b"GET / HTTP/1.1\r\nA: ")
        assert b" 414 " in send_without_end(site.port, b"GET /")
        huge = Call(site.port, f"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: {1 << 40}")
        assert huge.response().status == 413
        for _ in range(200):
            connection = site.connect()
            connection.request("GET", "/")
            connection.getresponse().read()
            sockets.append(connection)
        waiting = site.send()
        sockets[0].request("GET", "/")
        assert sockets[0].getresponse().status == 200 and not waiting.is_answered
        close_all(sockets)
        assert waiting.response().status == 200


def is_served(site):
    with contextlib.suppress(ConnectionError, http.client.HTTPException):
        return site.get("/api/status").status == 200
    return False


def test_the_admin_api_bounds_headers_and_connections(weir, sockets):
    weir.flow('<MQInput name="in" queue="IN"/>' + outputs("OUT"), "in > OUT")
    site = AdminSite(weir)
    with capped(site.server, clients=256):
        for _ in range(256):
            sockets.append(site.send("GET", "/api/status"))
            assert sockets[-1].getresponse().read()
        assert not is_served(site)
        close_all(sockets)
        wait_until(lambda: is_served(site))
        assert b" 431 " in send_without_end(site.port, b"GET / HTTP/1.1\r\nA: ")
        assert b" 414 " in send_without_end(site.port, b"GET /")
