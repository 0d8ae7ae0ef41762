"""Generated orders for the benchmarks, and what each job must turn them into."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

GOODS = ["Brass hinge 75 mm, pair", "Oak dowel 8 mm, pack of 50", "Steel bracket, galvanised",
         "Masonry anchor M10 x 80", "Rubber grommet, assorted"]


@dataclass(frozen=True)
class Order:
    number: int
    xml: str
    json: str
    total: Decimal

    @property
    def transformed(self) -> str:
        return self.xml.replace("<Channel>web</Channel>",
                                f"<Channel>priority</Channel><Total>{self.total}</Total>")

    @property
    def transformed_json(self) -> str:
        return self.json.replace('"Channel":"web"', f'"Channel":"priority","Total":{self.total}')

    @property
    def customer(self) -> str:
        return f"account {self.number}"

    @property
    def enriched(self) -> str:
        return self.xml.replace("</Order>", f"<Data>{self.customer}</Data></Order>")


@dataclass(frozen=True)
class FlowJob:
    given: Callable[[Order], str]
    expected: Callable[[Order], str]


# Each is the flow of that name in flows/.
FLOW_JOBS = {
    "pass-through": FlowJob(lambda order: order.xml, lambda order: order.xml),
    "xml-route": FlowJob(lambda order: order.xml, lambda order: order.xml),
    "xml-transform": FlowJob(lambda order: order.xml, lambda order: order.transformed),
    "json-transform": FlowJob(lambda order: order.json, lambda order: order.transformed_json),
    "lua-node": FlowJob(lambda order: order.xml, lambda order: order.transformed),
    "mqget-enrich": FlowJob(lambda order: order.xml, lambda order: order.enriched),
}


def make_order(number: int, line_count: int, chance: random.Random) -> Order:
    """With four lines, an order is a little over 1 KiB."""
    lines = [(chance.randint(1, 40), Decimal(chance.randint(100, 9999)).scaleb(-2))
             for _ in range(line_count)]
    goods = [(chance.randint(100000, 999999), chance.choice(GOODS)) for _ in lines]
    numbered = list(enumerate(zip(goods, lines), 1))
    items = "".join(
        f'<Line no="{position}"><Sku>SKU-{sku}</Sku>'
        f"<Description>{description}</Description>"
        f"<Qty>{quantity}</Qty><Price>{price}</Price></Line>"
        for position, ((sku, description), (quantity, price)) in numbered)
    xml = (
        '<?xml version="1.0" encoding="UTF-8"?><Order xmlns="urn:example:orders"><Header>'
        f"<MessageId>{number:036}</MessageId><OrderType>EXPRESS</OrderType>"
        "<Created>2027-01-02T08:15:00Z</Created><Channel>web</Channel></Header>"
        f"<Customer><Id>C-{number:07}</Id><Name>Timber &amp; Tools Limited</Name>"
        "<Email>buying@timber.example</Email><Address><Street>3 Sawmill Lane</Street>"
        "<City>Norwich</City><Postcode>NR1 1AA</Postcode><Country>GB</Country></Address></Customer>"
        f"<Lines>{items}</Lines>"
        "<Payment><Method>INVOICE</Method><Currency>GBP</Currency></Payment></Order>")
    objects = ",".join(
        f'{{"no":{position},"Sku":"SKU-{sku}","Description":"{description}",'
        f'"Qty":{quantity},"Price":{price}}}'
        for position, ((sku, description), (quantity, price)) in numbered)
    json = (
        f'{{"Order":{{"Header":{{"MessageId":"{number:036}","OrderType":"EXPRESS",'
        '"Created":"2027-01-02T08:15:00Z","Channel":"web"},'
        f'"Customer":{{"Id":"C-{number:07}","Name":"Timber & Tools Limited",'
        '"Email":"buying@timber.example","Address":{"Street":"3 Sawmill Lane",'
        '"City":"Norwich","Postcode":"NR1 1AA","Country":"GB"}},'
        f'"Lines":{{"Line":[{objects}]}},'
        '"Payment":{"Method":"INVOICE","Currency":"GBP"}}}')
    total = sum((quantity * price for quantity, price in lines), Decimal(0))
    return Order(number, xml, json, total)


def make_orders(count: int, line_count: int) -> list[Order]:
    chance = random.Random(1)
    return [make_order(number, line_count, chance) for number in range(count)]
