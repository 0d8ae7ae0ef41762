"""The Split node."""

import pytest

from driver import DEAD, outputs

NOTE = """<Compute name="note">
  local place = Local.Split
  Root.Properties.place = place.Index .. "/" .. (place.Count or "?") .. " " .. tostring(place.Last)
</Compute>"""

streams = pytest.mark.parametrize("stream", ["false", "true"])


def splitting(weir, domain, path, stream, wiring="in > split > note > OUT, split.done > DONE"):
    weir.flow(f'<MQInput name="in" queue="IN" domain="{domain}"/>'
              f'<Split name="split" path="{path}" stream="{stream}"/>' + NOTE
              + outputs(*(["OUT", "DONE"] if "DONE" in wiring else ["OUT"])), wiring)


@streams
@pytest.mark.parametrize("domain, path, body, parts", [
    ("XML", "Root.XML.Batch.Order", '<Batch xmlns="urn:o"><Order n="1"/><x/><Order/></Batch>',
     ['<Order xmlns="urn:o" n="1"/>', '<Order xmlns="urn:o"/>']),
    ("JSON", "Root.JSON.orders", '{"orders": [{"n": 1.0}, "two"]}', ['{"n": 1.0}', '"two"']),
    ("CSV", "Root.CSV.Row", "a;b\r\n1;2\r\n\r\n3;4", ["a;b\r\n1;2\r\n", "a;b\r\n3;4\r\n"]),
])
def test_each_part_is_a_message(weir, stream, domain, path, body, parts):
    splitting(weir, domain, path, stream)
    weir.put("IN", body, **{"Priority": 6, "Properties.from": "shop"})
    weir.run()
    sent = weir.browse("OUT")
    assert [part.body for part in sent] == parts
    first = "1/? false" if stream == "true" else "1/2 false"
    assert [part.properties for part in sent] == [{"from": "shop", "place": first},
                                                  {"from": "shop", "place": "2/2 true"}]
    assert {part.mqmd["Priority"] for part in sent} == {6}
    assert weir.only("DONE").body == body
    assert weir.only("DONE").properties == {"from": "shop"}


@streams
def test_a_late_fault_undoes_every_part(weir, stream):
    splitting(weir, "CSV", "Root.CSV.Row", stream)
    weir.put("IN", "a,b\n" + f"1,{'x' * 200}\n" * 1000 + "3\n")
    weir.run()
    assert weir.depth("OUT") == weir.depth("DONE") == 0
    assert "CSV line 1002, column 2" in weir.only(DEAD).cause


@streams
def test_an_empty_list_is_done_but_a_wrong_path_fails(weir, stream):
    splitting(weir, "JSON", "Root.JSON.orders", stream, "in > split > note > OUT")
    weir.put_lines("IN", ['{"orders":[]}', '{"Orders":[1]}'])
    weir.run()
    assert weir.depth("OUT") == 0
    assert weir.only(DEAD).body == '{"Orders":[1]}'
    assert "nothing at Root.JSON.orders" in weir.only(DEAD).cause


@streams
def test_with_done_wired_a_message_without_parts_goes_there(weir, stream):
    splitting(weir, "XML", "Root.XML.Batch.Order", stream)
    weir.put("IN", "<Batch><Header/></Batch>")
    weir.run()
    assert (weir.depth("OUT"), weir.bodies("DONE")) == (0, ["<Batch><Header/></Batch>"])


@streams
def test_parts_keep_the_character_set(weir, stream):
    splitting(weir, "JSON", "Root.JSON", stream)
    weir.put("IN", '["a", "ü"]'.encode("cp500"), CodedCharSetId=500)
    weir.run()
    assert weir.bodies("OUT") == ['"a"'.encode("cp500"), '"ü"'.encode("cp500")]


@streams
def test_a_part_can_be_edited_and_split_again(weir, stream):
    weir.flow('<MQInput name="in" queue="IN" domain="JSON"/>'
              f'<Split name="orders" path="Root.JSON" stream="{stream}"/>'
              '<Compute name="keep">Local.Order = Local.Split.Index</Compute>'
              f'<Split name="lines" path="Root.JSON.lines" stream="{stream}"/>'
              '<Compute name="mark">Root.JSON.at = {Local.Order, Local.Split.Index}</Compute>'
              + outputs("OUT"), "in > orders > keep > lines > mark > OUT")
    weir.put("IN", '[{"lines":[{},{}]},{"lines":[{"a":1}]}]')
    weir.run()
    assert weir.bodies("OUT") == ['{"at":[1,1]}', '{"at":[1,2]}', '{"a":1,"at":[2,1]}']


def test_a_path_that_cannot_be_split_is_a_load_error(weir):
    splitting(weir, "CSV", "Root.CSV", "false")
    assert "the parts of CSV are Root.CSV.Row" in weir("check", ".", status=1).err
