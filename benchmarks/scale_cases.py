"""The cases of `scale.py`: what grows, and what lies just past a limit."""

from collections.abc import Callable
from dataclasses import dataclass

import scale_inputs as make


@dataclass
class Growth:
    name: str
    usual: int
    words: str
    files: Callable[[int], dict]
    # The job's work grows as this power of the size.
    power: int = 1


@dataclass
class Limit:
    name: str
    # The refusal must hold this.
    phrase: str
    files: Callable[[], dict]
    words: str = "run m.game"


@dataclass
class Blank:
    """A file of zeros, which takes no room on most disks."""

    size: int


ONE = "--threads 1"
PLAYTEST = f"playtest m.game --games 1000 {ONE}"
SOLVE = f"solve m.game {ONE}"
ODDS = f"odds m.game {ONE}"
BOOK = f"solve b.xlsx {ONE}"

GROWTHS = [
    Growth("run: turns", 5_000, "run m.game", make.farm),
    Growth("run --out .xlsx: turns", 2_000, "run m.game --out a.xlsx", make.farm),
    Growth("run --out .html: turns", 2_000, "run m.game --out a.html", make.farm),
    Growth("run --replay: turns", 5_000, "run m.game --replay play.json", make.replay),
    Growth("run --replay: settings", 4_000, "run m.game --replay play.json", make.replay_with_settings),
    Growth("run: measures", 4_000, "run m.game", make.measures),
    Growth("run: rows of a CSV table", 5_000, "run m.game", make.shop),
    Growth("run: rows of an XLSX table", 5_000, "run m.game", make.shop_in_workbook),
    Growth("run: lines of rules", 1_000, "run m.game", make.long_rules),
    Growth("run: files", 40, "run m.game", make.used_files),
    Growth("run: cards", 1_000, "run m.game", lambda n: make.cards(50, copies=n // 50)),
    Growth("run: kinds of card", 200, "run m.game", make.cards, power=2),
    Growth("odds: turns", 100, ODDS, make.pity),
    Growth("odds: dice in a sum", 30, ODDS, lambda n: make.model(f"measure x = {n}d6"), power=2),
    Growth("odds: cards", 20, ODDS, make.two_cards, power=2),
    Growth("odds: lines of rules", 100, ODDS, make.long_rules),
    Growth("solve: turns", 500, SOLVE, make.farm),
    Growth("solve: turns, with luck", 200, SOLVE, make.lucky_farm),
    Growth("solve: rows", 1_000, SOLVE, make.shop),
    Growth("solve: lines of rules", 200, SOLVE, lambda n: make.long_rules(n, luck=False)),
    Growth("solve: amounts to allocate", 30, SOLVE, make.allocation, power=2),
    Growth("solve: turns of two players", 500, SOLVE, make.nim),
    Growth("solve: cards, with secrets", 4, SOLVE, make.poker, power=2),
    Growth("solve: rows of a workbook", 1_000, BOOK, make.long_workbook),
    Growth("solve: rows of lookups", 1_000, BOOK, make.lookups),
    Growth("solve: decision cells", 100, BOOK, make.wide_workbook, power=2),
    Growth("playtest: games", 100_000, f"playtest m.game --games {{n}} {ONE}", lambda _: make.race(4)),
    Growth("playtest: turns", 100, PLAYTEST, make.lucky_farm),
    Growth("playtest: players", 10, PLAYTEST, make.race),
    Growth("playtest: cards", 200, PLAYTEST, lambda n: make.cards(50, copies=n // 50)),
    Growth("playtest: kinds of card", 100, PLAYTEST, make.cards, power=2),
    Growth("playtest: rows", 200, PLAYTEST, make.shop),
    Growth("playtest: cells of a board", 100, PLAYTEST, make.board),
    Growth("playtest: lines of rules", 200, PLAYTEST, make.long_rules),
    Growth(
        "playtest: mcts's budget", 100, f"playtest m.game --games 20 --bots mcts:{{n}} {ONE}", lambda _: make.nim(20)
    ),
    Growth("sweep: points", 50, f"sweep m.game price=1..{{n}} {ONE}", lambda _: make.farm(20)),
    Growth("sweep: turns", 100, f"sweep m.game price=1..10 {ONE}", make.farm),
    Growth("sweep: numbers to survey", 5, f"sweep m.game {ONE}", make.shop, power=2),
    Growth("check: checks", 200, f"check m.game {ONE}", make.checks),
    Growth("check: turns", 200, f"check m.game {ONE}", make.farm),
    Growth("tune: settings", 30, f"tune m.game {ONE}", make.boss),
    Growth("tune: turns", 100, f"tune m.game {ONE}", make.farm),
    Growth("tiles check: rules", 400, "tiles check t.tiles", make.tile_rules),
    Growth("tiles check: rules of one rank, with ports", 40, "tiles check t.tiles", make.tile_ports),
    Growth("tiles export: rules", 200, "tiles export t.tiles", make.tile_rules),
    Growth("tiles sheet: rules", 400, "tiles sheet t.tiles", make.tile_rules),
    Growth("tiles apply: cells", 100_000, "tiles apply t.tiles t.map", make.tile_map),
    Growth("tiles apply --out .json: cells", 20_000, "tiles apply t.tiles t.map --out a.json", make.tile_map),
    Growth("tiles apply --out .tmx: cells", 20_000, "tiles apply t.tiles t.map --out a.tmx", make.tile_map),
    Growth("tiles apply --out .png: cells", 1_000, "tiles apply t.tiles t.map --out a.png", make.tile_map),
]


def rules(name: str, phrase: str, text: str, words: str = "run m.game") -> Limit:
    return Limit(name, phrase, lambda: make.model(text), words)


def table(name: str, phrase: str, file: str, content: Callable[[], str | bytes | Blank]) -> Limit:
    return Limit(name, phrase, lambda: {**make.model(f'table T from "{file}"\nmeasure x = len(T)'), file: content()})


def book(name: str, phrase: str, rows: Callable[[], make.Rows], **names: object) -> Limit:
    names = {"solver_adj": "$A$1", "solver_opt": "$B$1", "solver_typ": 1, **names}
    return Limit(name, phrase, lambda: {"b.xlsx": make.workbook(rows(), names)}, BOOK)


def steps(name: str, formula: str) -> Limit:
    return Limit(f"200,000,000 steps of {name}", "200,000,000", lambda: make.filled_down(formula, 25_000), BOOK)


def tiles(name: str, phrase: str, files: Callable[[], dict], words: str = "tiles apply t.tiles t.map") -> Limit:
    return Limit(name, phrase, lambda: {**make.tile_map(4), **files()}, words)


MB = 1_000_000
SMALL = "param a = 1\nparam b = 1\nchoose x in 1..2\nmaximize x * a * b"
ART = 'art "a.png" 32\nlayer road\ntile t at 0,0\nrule r:\n    @ -> t'
SOLVER_BOUND = {"solver_num": 1, "solver_lhs1": "$A$1", "solver_rel1": 1}

LIMITS = [
    Limit("10 MB in a model", "10 MB", lambda: {"m.game": Blank(10 * MB + 1)}),
    table("50 MB in a table", "50 MB", "t.csv", lambda: Blank(50 * MB + 1)),
    Limit("200 MB in a play", "200 MB", lambda: {**make.farm(1), "p": Blank(200 * MB + 1)}, "run m.game --replay p"),
    Limit("500 files", "500", lambda: make.used_files(500)),
    rules("1,000,000 rolls in a play", "1,000,000", "var x = 0\nfor i in 0..1_000_000: x += d6\nmeasure x = x"),
    rules("300,000,000 operations in a play", "300 million", "var x = 0\nwhile x >= 0: x += 1"),
    rules("3,000,000 tracked values", "3,000,000", "for i in 0..1_000_000: track i, j = i, k = i"),
    rules("4,194,304 options", "4,194,304", "choose x in 0..4_194_304 where x >= 0"),
    rules("1 MiB in a position", "1,048,576", make.WIDE_POSITION, SOLVE),
    rules("100 brackets", "100", f"measure x = {'(' * 101}1{')' * 101}"),
    rules("100 blocks", "100", "".join(" " * depth + "if true:\n" for depth in range(101)) + " " * 101 + "pass"),
    rules("100 players", "100", "players 101"),
    Limit("100,000 members", "100,000", lambda: make.model("enum E: " + ", ".join(f"m{n}" for n in range(100_001)))),
    Limit("100,000 rows of CSV", "100,000", lambda: make.shop(100_001)),
    Limit("100,000 rows of XLSX", "100,000", lambda: make.shop_in_workbook(100_001)),
    rules("100,000 cells of a board", "100,000", "board Cell = grid(11, 9091)"),
    rules("32,767 copies", "32,767", "var b = bag([32_768 for n in 1..2])\nmeasure x = len(b)"),
    rules("32,767 dice", "32,767", "measure x = len(roll(32_768, d6))"),
    rules("1,000,000 numbers in a value", "1,000,000", "var x = [[0 for a in 1..101] for b in 1..9901]"),
    rules("16,000,000 numbers in all", "16,000,000", make.MANY_VALUES),
    rules("500,000 steps of rules", "500,000", make.DOUBLING_CALLS),
    rules("256 threads", "256", SMALL, "solve m.game --threads 257"),
    rules("10,000 points of a sweep", "10,000", SMALL, "sweep m.game a=1..73 b=1..137"),
    Limit("1,000 numbers of a survey", "1,000", lambda: make.shop(1_001), "sweep m.game"),
    Limit("200 things to tune", "200", lambda: make.knobs(201), "tune m.game"),
    table("2,000,000 cells of a table", "2,000,000", "t.csv", lambda: make.csv_of_ones(20_001, 100)),
    table("10,000 parts of a workbook", "10,000", "t.xlsx", lambda: make.workbook([], {}, [b""] * 10_000)),
    table("400 MB unpacked", "400 MB", "t.xlsx", lambda: make.workbook([], {}, [bytes(9 * MB)] * 45)),
    table("300 times its packed size", "unpack", "t.xlsx", lambda: make.workbook([], {}, [bytes(11 * MB)])),
    book("2,000,000 cells in use", "2,000,000", lambda: [[1] * 100] * 20_001),
    book("50,000 decision cells", "50,000", lambda: [[1, "A1"]], solver_adj="$A$1:$A$50001"),
    book(
        "500,000 cells in constraints",
        "500,000",
        lambda: [[1, "A1"]],
        **SOLVER_BOUND | {"solver_lhs1": "$A$1:$A$500001", "solver_rhs1": 1},
    ),
    book("4,000,000 values in an array", "4,000,000", lambda: [[1, "SUM(A1*SEQUENCE(2001,2000))"]]),
    book("3,000,000 operations on decisions", "3,000,000", lambda: [[1, "SUM(SIN(A1*SEQUENCE(1001,1500)))"]]),
    steps("totals", "SUM(D$1:D$@)"),
    steps("totals inside IF", "IF(D#>0,SUM(D$1:D#))"),
    steps("lookups with wildcards", 'MATCH("*"&amp;C#,C$1:C$@,0)'),
    steps("conditions on texts", 'COUNTIF(C$1:C$@,"<>Unit 1")'),
    steps("statistics", "CORREL(D$1:D$@,D$1:D$@)"),
    steps("arrays", "IF(D#>0,SUMPRODUCT(IF(D$1:D$@>D#,D$1:D$@^1.5)))"),
    steps("arrays of decisions", "IF(D#>0,SUMPRODUCT(A$1*D$1:D$@))"),
    book(
        "10,000 possible offsets",
        "10,000",
        lambda: [[1, "OFFSET(C1,A1,0)"]],
        **SOLVER_BOUND,
        solver_rhs1=10_001,
        solver_neg=1,
    ),
    tiles("10 MB of tile rules", "10 MB", lambda: {"t.tiles": Blank(10 * MB + 1)}),
    Limit("50 MB in a workbook", "50 MB", lambda: {"b.xlsx": Blank(50 * MB + 1)}, BOOK),
    Limit("200 MB in an LDtk file", "200 MB", lambda: {"t.ldtk": Blank(200 * MB + 1)}, "tiles check t.ldtk"),
    tiles(
        "50 MB in a picture of art",
        "50 MB",
        lambda: {"t.tiles": ART, "a.png": Blank(50 * MB + 1)},
        "tiles check t.tiles",
    ),
    tiles("200 MB in a map", "200 MB", lambda: {"t.map": Blank(200 * MB + 1)}),
    tiles(
        "128 layers and passes",
        "128",
        lambda: {"t.tiles": "".join(f"layer l{n}\n" for n in range(128)) + "rule r:\n @ -> t"},
    ),
    tiles(
        "10,000 tiles",
        "10,000",
        lambda: {"t.tiles": make.tile_rules(1)["t.tiles"] + "".join(f"tile t{n}\n" for n in range(9_999))},
    ),
    tiles("50,000 tile rules", "50,000", lambda: make.tile_rules(6_300)),
    tiles("16,777,216 cells of a map", "16,777,216", lambda: {"t.map": ("#" * 4_097 + "\n") * 4_096}),
    tiles("32,768 cells to a side", "32,768", lambda: {"t.map": "#" * 32_769}),
]
