"""Models, tables, workbooks and tile rules of any size, for `scale.py`. Most functions give files by their names."""

import io
import json
import math
import random
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

# Each is text or bytes.
Files = dict[str, Any]
Rows = Sequence[Sequence[object]]

ROADS = Path(__file__).resolve().parent.parent / "examples" / "roads" / "roads.tiles"
WIDE_POSITION = """var a = [0.5 for i in 1..131_073]
for t in 1..2:
    choose i in 1..3
    a[i] += 1
    a[t] *= 2
maximize max(a)"""
MANY_VALUES = "".join(f"var v{n} = [0 for i in 1..1_000_000]\n" for n in range(17))
DOUBLING_CALLS = (
    "func f0(x): return x + d6\n"
    + "".join(f"func f{n + 1}(x): return f{n}(f{n}(x))\n" for n in range(19))
    + "measure x = f19(1)"
)


def model(text: str) -> Files:
    return {"m.game": text + "\n"}


def farm(turns: int, harvest: str = "field") -> Files:
    """Each turn has the same few positions."""
    return model(f"""param price = 3
enum Action: sow, reap, rest
var field = 0
var gold = 0
for turn in 1..{turns}:
    choose action in Action
    if action == sow: field = min(field + 2, 9)
    if action == reap:
        gold += price * {harvest} - 4
        field = 0
    track turn, field, gold
maximize gold
check "it pays": best(score) > 0
vary price in 1..5
target minimize abs(best(score) - {4 * turns})""")


def lucky_farm(turns: int) -> Files:
    return farm(turns, harvest="min(field, d6)")


def replay(turns: int) -> Files:
    return {**farm(turns), "play.json": json.dumps({"plan": [{"decision": "action", "option": "sow"}] * turns})}


def goods(count: int) -> Rows:
    return [["name", "price"]] + [[f"Good {n}", n * 7919 % 10_007 + 1] for n in range(count)]


def shop(rows: int, file: str = "t.csv") -> Files:
    rules = f'table Good from "{file}"\nchoose good in Good where good.price > 0\nmaximize good.price'
    return {**model(rules), "t.csv": "".join(f"{name},{price}\n" for name, price in goods(rows))}


def shop_in_workbook(rows: int) -> Files:
    return {**shop(0, "t.xlsx"), "t.xlsx": workbook(goods(rows), {}, strings=True)}


def long_rules(lines: int, luck: bool = True) -> Files:
    steps = "".join(f"if x mod {n % 7 + 2} == {n % 2}: x = (x * 3 + p{n}) mod 1000\n" for n in range(lines // 2))
    parameters = "".join(f"param p{n} = {n + 1}\n" for n in range(lines // 2))
    start = "d6" if luck else "0"
    return model(f"{parameters}choose start in 1..6\nvar x = start + {start}\n{steps}maximize x")


def used_files(count: int) -> Files:
    used = {f"u{n}.game": f"param p{n} = {n}\n" for n in range(count)}
    return {**used, **model("".join(f'use "{name}"\n' for name in used) + "measure x = p0")}


def cards(kinds: int, copies: int = 1) -> Files:
    return model(f"""players 2
var deck = bag([{copies} for n in 1..{kinds}])
var hand = [draw(deck, 5) for p in Player]
var points = [0 for p in Player]
while len(deck) >= 2:
    for p in Player:
        p chooses card in hand[p]
        hand[p].remove(card)
        hand[p].add(draw(deck))
        points[p] += card
maximize points[p] for p in Player""")


def two_cards(kinds: int) -> Files:
    return model(f"var deck = bag([2 for n in 1..{kinds}])\nvar gap = draw(deck) - draw(deck)\nmeasure gap = gap")


def pity(pulls: int) -> Files:
    return model(f"""var dry = 0
for pull in 1..{pulls}:
    dry = 0 if dry == 49 or chance(2%) else dry + 1
measure dry = dry""")


def allocation(kinds: int) -> Files:
    rows = "".join(f"    T{n} | {n * 37 % 91 + 9} | {n * 53 % 83 + 9} | {n * 17 % 29 + 5}\n" for n in range(kinds))
    return model(f"""table Troop:
    name | wood | ore | power
{rows}choose army[t] in 0..10 step any for t in Troop
require sum(army[t] * t.wood for t in Troop) <= {100 * kinds}
require sum(army[t] * t.ore for t in Troop) <= {100 * kinds}
maximize sum(army[t] * t.power for t in Troop)""")


def nim(stones: int) -> Files:
    return model(f"""players 2
var left = {stones}
var mover = Player(2)
while left > 0:
    mover = next(mover)
    mover chooses take in 1..3 where take <= left
    left -= take
maximize p == mover for p in Player""")


def poker(kinds: int) -> Files:
    return model(f"""players 2
secret var card = [die({kinds}) for p in Player]
Player(1) chooses bets in [true, false]
var gain = 1 if card[1] > card[2] else -1
if bets:
    Player(2) chooses calls in [true, false]
    gain = 2 * gain if calls else 1
maximize gain if p == 1 else -gain for p in Player""")


def race(players: int) -> Files:
    return model(f"""players {players}
var place = [0 for p in Player]
for round in 1..10:
    for p in Player:
        p chooses bold in [true, false]
        place[p] += d6 if bold else 3
maximize place[p] for p in Player""")


def board(cells: int) -> Files:
    return model(f"""board Cell = grid(10, {cells // 10})
var built = [false for c in Cell]
for turn in 1..10:
    choose site in Cell where not built[site]
    built[site] = true
maximize count(built[c] and built[n] for c in Cell for n in neighbors(c))""")


def measures(count: int) -> Files:
    return model("var x = d6\n" + "".join(f"measure m{n} = x + {n}\n" for n in range(count)))


def replay_with_settings(count: int) -> Files:
    rules = "".join(f"param p{n} = 1\n" for n in range(count)) + "measure x = p0"
    return {**model(rules), "play.json": json.dumps({"set": {f"p{n}": "2" for n in range(count)}, "plan": []})}


def checks(count: int) -> Files:
    promises = "".join(f'check "at {n}": mean(x, bonus = {n}) > {n}\n' for n in range(count))
    return model(f"param bonus = 0\nmeasure x = 3d6 + bonus\n{promises}")


def boss(settings: int) -> Files:
    rules = "param armor = 1\nmeasure hurt = max(3d6 * 100 - armor, 0)"
    return model(f"{rules}\nvary armor in 1..{settings}\ntarget minimize abs(mean(hurt) - 900)")


def knobs(count: int) -> Files:
    table = shop(count)
    table["m.game"] += "vary Good.price in 1..20_000\ntarget minimize best(score)\n"
    return table


def csv_of_ones(rows: int, columns: int) -> str:
    return ",".join(f"c{n}" for n in range(columns)) + "\n" + (",".join("1" * columns) + "\n") * rows


def long_workbook(rows: int) -> Files:
    """A balance that one decision feeds, row after row."""
    cells = [[1, f"C{rows}", "A1"]] + [[0, 0, f"C{row}*0.99+$A$1"] for row in range(1, rows)]
    return {"b.xlsx": workbook(cells, solver("$A$1", [("$A$1", 5)]))}


def filled_down(formula: str, rows: int) -> Files:
    """Each row has a name in C, a number in D and this formula, where `#` is the row and `@` the last row."""
    formula = formula.replace("@", str(rows)).replace("<", "&lt;")
    cells = [[0, 0, f'"Unit {row}"', row, formula.replace("#", str(row))] for row in range(1, rows + 1)]
    cells[0][1] = f"A1+SUM(E1:E{rows})"
    return {"b.xlsx": workbook(cells, solver("$A$1", [("$A$1", 5)]))}


def lookups(rows: int) -> Files:
    return filled_down("A$1*VLOOKUP(C#,C$1:D$@,2,FALSE)+MATCH(D#,D$1:D$@)+SUMIF(C$1:C$@,C#,D$1:D$@)", rows)


def wide_workbook(count: int) -> Files:
    totals = [f"SUMPRODUCT(A1:A{count},C1:C{count})", f"SUMPRODUCT(A1:A{count},D1:D{count})"] + [0] * count
    cells = [[0, totals[n], n * 17 % 29 + 5, n * 37 % 91 + 9] for n in range(count)]
    amounts = f"$A$1:$A${count}"
    return {"b.xlsx": workbook(cells, solver(amounts, [(amounts, 10), ("$B$2", 100 * count)]))}


def solver(decisions: str, limits: list[tuple[str, int]]) -> dict[str, object]:
    names = {"solver_adj": decisions, "solver_opt": "$B$1", "solver_typ": 1, "solver_neg": 1, "solver_num": len(limits)}
    for number, (cells, most) in enumerate(limits, 1):
        names |= {f"solver_lhs{number}": cells, f"solver_rel{number}": 1, f"solver_rhs{number}": most}
    return names


def workbook(rows: Rows, names: dict[str, object], padding: Iterable[bytes] = (), strings: bool = False) -> bytes:
    """The bytes of a workbook of one sheet, with `padding` as further parts. A text is a formula, unless `strings`."""

    def cell(value: object) -> str:
        if not isinstance(value, str):
            return f"<c><v>{value}</v></c>"
        return f'<c t="inlineStr"><is><t>{value}</t></is></c>' if strings else f"<c><f>{value}</f></c>"

    def relation(kind: str, target: str) -> str:
        return f'<Relationships><Relationship Id="one" Type="x/{kind}" Target="{target}"/></Relationships>'

    cells = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    defined = "".join(
        f'<definedName name="{name}" localSheetId="0">{text}</definedName>' for name, text in names.items()
    )
    sheets = '<sheets><sheet name="Plan" id="one"/></sheets>'
    parts = {
        "_rels/.rels": relation("officeDocument", "book.xml"),
        "_rels/book.xml.rels": relation("worksheet", "sheet.xml"),
        "book.xml": f"<workbook>{sheets}<definedNames>{defined}</definedNames></workbook>",
        "sheet.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
        for number, content in enumerate(padding):
            archive.writestr(f"padding{number}", content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def tile_picture(number: int, tile: str) -> str:
    """A picture of 5 by 5, with eight orientations that no other number has."""
    cell = ["#" if number >> bit & 1 else "." for bit in range(13)]
    rows = [["#", "#", ".", ".", "."], [".", *cell[:3], "?"], [cell[3], cell[4], "@", cell[5], cell[6]]]
    rows += [["?", *cell[7:10], "."], [".", *cell[10:13], "."]]
    return "".join(f"    {' '.join(row)}{f'  -> {tile}' * ('@' in row)}\n" for row in rows)


def tile_rules(count: int) -> Files:
    text = "else ".join(f"rule r{number}:\n{tile_picture(number, 'odd')}" for number in range(count))
    return {"t.tiles": f"layer road\ntile plain\ntile odd\n{text}else rule rest:\n    @  -> plain\n"}


def tile_ports(count: int) -> Files:
    """Each rule has a tile of its own, with a port towards each neighbor, and the road rules take the other cells."""
    text = ""
    for number in range(count):
        ports = " ".join("street" if number >> bit & 1 else "-" for bit in (1, 5, 8, 4))
        text += f"tile t{number} {ports}\nrule r{number}:\n{tile_picture(number, f't{number}')}"
    return {"t.tiles": ROADS.read_text(encoding="utf-8").replace("\nrule ", f"\n{text}else rule ", 1)}


def tile_map(cells: int) -> Files:
    side, luck = math.isqrt(cells), random.Random(1)
    rows = ("".join(luck.choices("#.", k=side)) + "\n" for _ in range(side))
    return {"t.tiles": ROADS.read_text(encoding="utf-8"), "t.map": "".join(rows)}
