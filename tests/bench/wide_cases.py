"""The cases of the job `wide`: for any size, a flow, its input, and what it must give."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from servers import FLOWS

BODY_SIZES = [100, 1024, 10 * 1024, 100 * 1024, 1024 * 1024, 10 * 1024 * 1024]
NAME = "Brass hinge, pair"


@dataclass(frozen=True)
class Case:
    """The nodes lie between the input "in" and the output "out"."""
    domain: str
    nodes: str
    given: Sequence[str]
    expected: Sequence[str]
    queues: Sequence[str] = ()


@dataclass(frozen=True)
class Family:
    """Every size gets about `work` units: bytes of input, or else `size` items for each message."""
    name: str
    unit: str
    sizes: Sequence[int]
    work: int
    make: Callable[[int], Case]


def wired(*names: str) -> str:
    return "".join(f'<wire from="{start}" to="{end}"/>' for start, end in zip(names, names[1:]))


def compute(name: str, script: str) -> str:
    return f'<Compute name="{name}"><![CDATA[{script}]]></Compute>'


def through(domain: str, node: str, given: str, *expected: str) -> Case:
    """With one node, called "it"."""
    return Case(domain, node + wired("in", "it", "out"), [given], expected)


def scripted(domain: str, script: str, given: str, expected: str) -> Case:
    return through(domain, compute("it", script), given, expected)


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def rows(count: int) -> list[dict[str, str]]:
    return [{"Sku": f"SKU-{number:06}", "Name": NAME, "Qty": str(number % 9 + 1)}
            for number in range(count)]


def xml_lines(count: int) -> list[str]:
    return ["<Line>" + "".join(f"<{name}>{text}</{name}>" for name, text in row.items()) + "</Line>"
            for row in rows(count)]


def batch(parts: Sequence[str]) -> str:
    return f"<Batch>{''.join(parts)}</Batch>"


def blob_body(size: int) -> Case:
    return Case("BLOB", wired("in", "out"), ["x" * size], ["x" * size])


def xml_body(size: int) -> Case:
    lines = xml_lines(size // len(xml_lines(1)[0]))
    return scripted("XML", "Root.XML.Batch.Seen = 1", batch(lines),
                    batch([*lines, "<Seen>1</Seen>"]))


def json_body(size: int) -> Case:
    lines = rows(size // len(compact(rows(1))))
    return scripted("JSON", "Root.JSON.Seen = 1", compact({"Line": lines}),
                    compact({"Line": lines, "Seen": 1}))


def edit_each_level(domain: str, name: str) -> str:
    return f"""local node = Root.{domain}.a
               while node do
                 node["{name}"] = 2
                 node = node.a
               end"""


def deep_xml(depth: int) -> Case:
    given = '<a n="1">' * depth + "</a>" * depth
    return scripted("XML", edit_each_level("XML", "@n"), given, given.replace("1", "2"))


def deep_json(depth: int) -> Case:
    given = '{"a":' + '{"n":1,"a":' * depth + "null" + "}" * (depth + 1)
    return scripted("JSON", edit_each_level("JSON", "n"), given, given.replace("1", "2"))


def edit_each_name(parent: str, stem: str, count: int) -> str:
    return f"""local parent = Root.{parent}:node()
               for number = 1, {count} do
                 parent["{stem}" .. number] = "new"
               end"""


def wide_xml(count: int) -> Case:
    given = batch([f"<f{number}>old</f{number}>" for number in range(1, count + 1)])
    return scripted("XML", edit_each_name("XML.Batch", "f", count), given,
                    given.replace("old", "new"))


def wide_json(count: int) -> Case:
    given = compact({f"f{number}": "old" for number in range(1, count + 1)})
    return scripted("JSON", edit_each_name("JSON", "f", count), given, given.replace("old", "new"))


def parallel_arrays(length: int) -> Case:
    """Twenty arrays, read side by side."""
    columns = [[number % 7 for number in range(length)]] * 20
    script = f"""local total = 0
                 for row = 1, {length} do
                   for column = 1, 20 do total = total + Root.JSON.Columns[column][row] end
                 end
                 Root.JSON.Total = total"""
    return scripted("JSON", script, compact({"Columns": columns}),
                    compact({"Columns": columns, "Total": 20 * sum(columns[0])}))


def scattered(count: int) -> Case:
    """Every line is read by its position, in no order."""
    script = f"""local total = 0
                 for turn = 1, {count} do
                   total = total + Root.XML.Batch.Line[turn * 7919 % {count} + 1].Qty
                 end
                 Root.XML.Batch.Total = total"""
    total = sum(int(row["Qty"]) for row in rows(count))
    return scripted("XML", script, batch(xml_lines(count)),
                    batch([*xml_lines(count), f"<Total>{total}</Total>"]))


def attributes(count: int) -> Case:
    given = "<r" + "".join(f' f{number}="old"' for number in range(1, count + 1)) + "/>"
    return scripted("XML", edit_each_name("XML.r", "@f", count), given, given.replace("old", "new"))


def xml_to_json(count: int) -> Case:
    return scripted("XML", "Root.JSON = Root.XML", batch(xml_lines(count)),
                    compact({"Batch": {"Line": rows(count)}}))


def json_to_xml(count: int) -> Case:
    return scripted("JSON", "Root.XML = Root.JSON", compact({"Batch": {"Line": rows(count)}}),
                    batch(xml_lines(count)))


def csv_text(table: list[dict[str, str]]) -> str:
    lines = [list(table[0]), *(list(row.values()) for row in table)]
    return "".join(",".join(f'"{cell}"' if "," in cell else cell for cell in line) + "\r\n"
                   for line in lines)


def csv_rows(count: int) -> Case:
    script = "for row in Root.CSV.Row:each() do row.Twice = row.Qty * 2 end"
    doubled = [{**row, "Twice": str(int(row["Qty"]) * 2)} for row in rows(count)]
    return scripted("CSV", script, csv_text(rows(count)), csv_text(doubled))


def csv_columns(count: int) -> Case:
    given = csv_text([{f"f{number}": "old" for number in range(1, count + 1)}])
    return scripted("CSV", edit_each_name("CSV.Row", "f", count), given,
                    given.replace("old", "new"))


def json_to_csv(count: int) -> Case:
    return scripted("JSON", "Root.CSV = Root.JSON", compact(rows(count)), csv_text(rows(count)))


def opposite_columns(count: int) -> Case:
    """The second row has its cells in the opposite order to the first."""
    row = {f"f{number}": str(number) for number in range(count)}
    return scripted("JSON", "Root.CSV = Root.JSON", compact([row, dict(reversed(row.items()))]),
                    csv_text([row, row]))


def xslt(count: int) -> Case:
    items = "".join(f'<Item sku="{row["Sku"]}">{row["Qty"]}</Item>' for row in rows(count))
    return through("XML", f'<XSLT name="it" stylesheet="{FLOWS.resolve()}/wide/lines.xsl"/>',
                   batch(xml_lines(count)), f"<Items>{items}</Items>")


def validate(count: int) -> Case:
    body = batch(xml_lines(count))
    return through("XML", f'<Validate name="it" schema="{FLOWS.resolve()}/wide/lines.xsd"/>',
                   body, body)


def split(count: int) -> Case:
    return through("XML", '<Split name="it" path="Root.XML.Batch.Line"/>',
                   batch(xml_lines(count)), *xml_lines(count))


def counted(count: int) -> str:
    return batch([f"<Count>{count}</Count>", *xml_lines(10)])


def counters(count: int) -> tuple[list[str], str]:
    """The names of nodes that each add one to the count, and those nodes."""
    names = [f"add{number}" for number in range(count)]
    script = "Root.XML.Batch.Count = Root.XML.Batch.Count + 1"
    return names, "".join(compute(name, script) for name in names)


def chain(count: int) -> Case:
    names, nodes = counters(count)
    return Case("XML", nodes + wired("in", *names, "out"), [counted(0)], [counted(count)])


def fan_out(count: int) -> Case:
    names, nodes = counters(count)
    wires = "".join(wired("in", name, "out") for name in names)
    return Case("XML", nodes + wires, [counted(0)], [counted(1)] * count)


def queues(count: int) -> Case:
    """Each part passes through the queue that it names."""
    names = [f"Q.{number}" for number in range(count)]
    parts = [f"<To>{name}</To>" for name in names]
    nodes = ('<Split name="split" path="Root.XML.Batch.To"/>'
             '<MQOutput name="put" queue="{Root.XML.To}" transaction="no"/>'
             '<MQGet name="get" queue="{Root.XML.To}" location="Root"/>'
             '<Discard name="lost"/>')
    wires = wired("in", "split", "put", "get", "out") + wired("get.nomessage", "lost")
    return Case("XML", nodes + wires, [batch(parts)], parts, names)


def documents(paths: Sequence[Path], count: int) -> Case:
    """Each file's content, that many times in a batch."""
    texts = [re.sub(r"^<\?xml\s.*?\?>", "", path.read_bytes().decode("utf-8-sig"), flags=re.DOTALL)
             for path in paths]
    script = """local count = 0
                for _ in Root.XML.Batch:children() do count = count + 1 end
                Root.XML.Batch.Count = count"""
    return Case("XML", compute("it", script) + wired("in", "it", "out"),
                [batch([text] * count) for text in texts],
                [batch([*[text] * count, f"<Count>{count}</Count>"]) for text in texts])


def folder_family(folder: Path) -> Family:
    paths = sorted(folder.rglob("*.xml"))
    if not paths:
        raise SystemExit(f"wide: there is no .xml file in {folder}")
    return Family(f"{len(paths)} XML files, copies", "byte", [1, 10], 20_000_000,
                  partial(documents, paths))


FAMILIES = [
    Family("BLOB body, bytes", "byte", BODY_SIZES, 30_000_000, blob_body),
    Family("XML body, bytes", "byte", BODY_SIZES, 20_000_000, xml_body),
    Family("JSON body, bytes", "byte", BODY_SIZES, 20_000_000, json_body),
    Family("deep XML, levels", "level", [500, 5000], 200_000, deep_xml),
    Family("deep JSON, levels", "level", [500, 5000], 200_000, deep_json),
    Family("wide XML, names", "name", [1000, 10_000], 200_000, wide_xml),
    Family("wide JSON, names", "name", [1000, 10_000], 200_000, wide_json),
    Family("20 arrays, rows", "row", [1000, 10_000], 20_000, parallel_arrays),
    Family("lines in no order", "line", [1000, 10_000], 100_000, scattered),
    Family("attributes", "attribute", [50, 500], 200_000, attributes),
    Family("XML to JSON, lines", "line", [1000, 10_000], 200_000, xml_to_json),
    Family("JSON to XML, lines", "line", [1000, 10_000], 200_000, json_to_xml),
    Family("JSON to CSV, rows", "row", [1000, 10_000], 200_000, json_to_csv),
    Family("CSV rows", "row", [1000, 10_000], 200_000, csv_rows),
    Family("CSV columns", "column", [50, 500], 200_000, csv_columns),
    Family("CSV columns, reordered", "column", [500, 5000], 200_000, opposite_columns),
    Family("XSLT, lines", "line", [100, 1000], 50_000, xslt),
    Family("Validate, lines", "line", [100, 1000], 100_000, validate),
    Family("Split, parts", "part", [1000, 10_000], 100_000, split),
    Family("chain, nodes", "node", [50, 500], 200_000, chain),
    Family("fan-out, branches", "branch", [10, 100], 40_000, fan_out),
    Family("queues", "message", [1000, 10_000], 50_000, queues),
]
