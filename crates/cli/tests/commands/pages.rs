//! `--out` as a page: sound in every form, true to the JSON, safe with users' text, and repeatable.

use std::fs;

use roxmltree::{Document, Node, ParsingOptions};

use super::{Desk, HUGE, SHOP};

const ROADS: &str = include_str!("../../../tiles/tests/roads.tiles");
const DUEL: &str = include_str!("../../../../examples/kuhn_poker.game");
const DICE: &str = "param sides = 6\nmeasure total = die(sides) + die(sides)\n";
/// Building pays while it costs less than 4, and ties at 4.
const BUILD: &str = "
param cost = 2
param days = 3
enum Action: trade, build
var gold = 0
var shops = 1
for day in 1..days:
    choose action in Action
    if action == build:
        gold -= cost
        shops += 1
    else:
        gold += 4 * shops
maximize gold
check \"pays\": best(score) >= 14
check \"pays well\": best(score) >= 15
";
const MARKUP: &str = "<script>a()</script>]]>&amp;[x](http://e.com)|*b*";

fn parsed(text: &str) -> Document<'_> {
    Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() }).unwrap()
}

fn words(node: Node) -> String {
    node.descendants().filter(Node::is_text).filter_map(|own| own.text()).collect()
}

fn tagged<'a>(page: &'a Document, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    page.descendants().filter(move |node| node.has_tag_name(tag))
}

fn texts(page: &Document, tag: &str) -> Vec<String> {
    tagged(page, tag).map(words).collect()
}

fn number(node: Node, name: &str) -> f64 {
    node.attribute(name).unwrap().parse().unwrap()
}

/// It is well formed, runs nothing, and points to nothing outside itself.
#[track_caller]
fn assert_closed(text: &str) {
    for node in parsed(text).descendants().filter(Node::is_element) {
        assert!(!["script", "a", "link", "img", "iframe", "object", "b"].contains(&node.tag_name().name()), "{node:?}");
        assert!(!node.has_tag_name("style") || !["url(", "@import"].iter().any(|own| words(node).contains(own)));
        for own in node.attributes() {
            let is_link = ["href", "src"].contains(&own.name()) && !own.value().starts_with("data:image/png");
            assert!(!is_link && !own.name().starts_with("on") && own.name() != "style", "{own:?}");
            assert!(own.name() == "aria-label" || own.name() == "href" || !own.value().contains("NaN"), "{own:?}");
        }
    }
}

impl Desk {
    /// The HTML page of a command, once it and the SVG have been found sound.
    #[track_caller]
    fn page(&self, status: i32, command: &str) -> String {
        ["html", "svg"].iter().for_each(|ending| _ = self.exits(status, &format!("{command} --out p.{ending}")));
        ["p.html", "p.svg"].iter().for_each(|name| assert_closed(&self.read(name)));
        self.read("p.html")
    }
}

#[test]
fn the_chance_of_at_least_so_much_falls_at_once_past_a_value() {
    let html = Desk::new("measure x = 100 if chance(1%) else d2").page(0, "odds m.game");
    let page = parsed(&html);
    let curve = tagged(&page, "path").find(|path| path.attribute("class") == Some("s-blue")).unwrap();
    let points =
        Vec::from_iter(curve.attribute("d").unwrap()[1..].split('L').map(|point| point.split_once(' ').unwrap()));
    // From 2 to 100 it is level, at the chance of 100.
    let [.., (two, high), (also_two, low), (_, also_low)] = points[..] else { panic!("{points:?}") };
    assert!(two == also_two && high != low && low == also_low, "{points:?}");
}

#[test]
fn every_command_leads_with_its_answer_and_label() {
    let desk = Desk::new(SHOP);
    let gap = &ROADS[..ROADS.find("rule crossroads").unwrap()];
    let never = "choose x in 1..3\nrequire x > 5\nmaximize x\n";
    let files = [("d.game", DICE), ("b.game", BUILD), ("k.game", DUEL), ("h.game", HUGE), ("n.game", never)];
    let tiles = [("r.tiles", ROADS), ("g.tiles", gap), ("m.map", "##\n#.\n")];
    files.iter().chain(&tiles).for_each(|(name, text)| desk.write(name, text));
    desk.write("v.game", format!("{DICE}vary sides in 4..12\ntarget minimize abs(mean(total) - 10)\n"));
    desk.write("t.xlsx", include_bytes!("../../../../examples/taxes.xlsx"));
    let cases = [
        (0, "run m.game --bots baker", "One play", "ended with score = 6", 1),
        (0, "odds d.game", "Exact", "total averages 7.", 2),
        (0, "solve m.game", "Proven", "Proven best: 15.", 1),
        (0, "solve h.game --work 3000", "Best found", "not proven", 1),
        (1, "solve n.game", "Infeasible", "Proven infeasible", 0),
        (0, "solve k.game", "Proven", "-0.05555556 on average for Player 1", 5),
        (0, "solve t.xlsx", "Proven", "(Revenue) = 232", 1),
        (0, "playtest k.game --games 4000", "Estimated", "Player 1", 5),
        (0, "sweep b.game cost=1..6", "Proven", "At cost = 5, build is no longer", 1),
        (0, "sweep b.game cost=1..6 days=2..3", "Proven", "flips over cost and days", 2),
        (0, "sweep b.game", "Proven", "with days at 2 rather than 3", 3),
        (1, "check b.game", "Failed", "\"pays well\" failed", 2),
        (0, "tune v.game", "Proven", "Change sides from 6 to 9", 2),
        (0, "tiles check r.tiles", "Proven", "No map that keeps the assumptions shows", 0),
        (1, "tiles check g.tiles", "Failed", "1 gap", 1),
    ];
    for (status, command, label, answer, pictures) in cases {
        let html = desk.page(status, command);
        let page = parsed(&html);
        assert!(texts(&page, "h1")[0].contains(answer), "{command}: {:?}", texts(&page, "h1"));
        assert_eq!(texts(&page, "strong")[0], label, "{command}");
        assert!(tagged(&page, "svg").count() >= pictures, "{command}: {:?}", texts(&page, "figcaption"));
        assert!(texts(&page, "pre").contains(&format!("minmaxer {command}")), "{command}");
        assert!(texts(&page, "dd").contains(&format!("Minmaxer {}", env!("CARGO_PKG_VERSION"))));
        desk.exits(status, &format!("{command} --out p.md"));
        assert!(desk.read("p.md").contains(&format!("\n\n**{label}**: ")), "{command}");
    }
    desk.exits(0, "tiles apply r.tiles m.map --view isometric --out p.html");
    desk.exits(0, "tiles sheet r.tiles --out p.svg");
    for (name, pictures) in [("p.html", 1), ("p.svg", 6)] {
        assert_closed(&desk.read(name));
        assert_eq!(tagged(&parsed(&desk.read(name)), "image").count(), pictures);
    }
}

/// As a reader would: by the heights of the bars against the labels of the axis.
#[test]
fn the_bars_can_be_read_back_as_the_chances() {
    let desk = Desk::new(DICE);
    let html = desk.page(0, "odds m.game");
    let page = parsed(&html);
    let chart = tagged(&page, "svg").next().unwrap();
    let label = |text: &str| chart.children().find(|node| node.has_tag_name("text") && words(*node) == text).unwrap();
    let tenth = number(label("0%"), "y") - number(label("10%"), "y");
    let bars = Vec::from_iter(chart.descendants().filter(|node| node.has_tag_name("rect")));
    assert_eq!(bars.len(), 11);
    for (total, bar) in (2_i32..).zip(bars) {
        let (chance, middle) = (number(bar, "height") / tenth / 10.0, number(bar, "x") + number(bar, "width") / 2.0);
        assert!((chance - f64::from(6 - (total - 7).abs()) / 36.0).abs() < 1e-3, "{total}: {chance}");
        assert!((middle - number(label(&total.to_string()), "x")).abs() < 0.2);
    }
    desk.exits(0, "odds m.game --out p.md");
    assert!(desk.read("p.md").contains("| 7 | 16.67% | 58.33% |"));
}

#[test]
fn a_flip_is_marked_between_its_two_points() {
    let html = Desk::new(BUILD).page(0, "sweep m.game cost=1..6");
    let page = parsed(&html);
    let across = Vec::from_iter(tagged(&page, "circle").map(|dot| number(dot, "cx")));
    let mark = tagged(&page, "path").find(|path| path.attribute("class") == Some("s-text")).unwrap();
    let at: f64 = mark.attribute("d").unwrap()[1..].split(' ').next().unwrap().parse().unwrap();
    assert!(across.len() == 6 && (at - across[3].midpoint(across[4])).abs() < 0.2, "{at} {across:?}");
}

#[test]
fn a_playtest_shows_the_figures_of_its_json() {
    let desk = Desk::new(DUEL);
    let answer = desk.exits(0, "playtest m.game --games 2000 --json --out p.html").json();
    let html = desk.read("p.html");
    let page = parsed(&html);
    for (name, measure) in answer["measures"].as_object().unwrap() {
        let row = tagged(&page, "tr").map(|row| Vec::from_iter(row.children().map(words))).find(|row| row[0] == *name);
        let row = row.unwrap();
        let shown = [&row[1]].into_iter().map(String::as_str).chain(row[2].split(" to "));
        for (shown, wanted) in shown.zip([&measure["mean"], &measure["interval"][0], &measure["interval"][1]]) {
            assert!((shown.parse::<f64>().unwrap() - wanted.as_f64().unwrap()).abs() < 0.000_501, "{row:?}");
        }
    }
}

#[test]
fn names_and_notes_stay_text() {
    let rules = format!(
        "table Item from \"t.csv\"\nfor turn in 1..4:\n    choose pick in Item\n    note \"{MARKUP}\"\n    track turn, pick\n\
         choose last in Item\nmeasure taken = last\nmaximize last.cost\ncheck \"{MARKUP}\": best(score) > 0\n"
    );
    let desk = Desk::new(&rules);
    desk.write("t.csv", format!("name,cost\nx{MARKUP},2\n\"剣 שלום \u{202e}\u{1}\"\"`\n# y\",1\n"));
    for command in
        ["run m.game", "odds m.game", "solve m.game", "playtest m.game --games 50", "sweep m.game", "check m.game"]
    {
        let html = desk.page(0, command);
        let page = parsed(&html);
        let shown = tagged(&page, "article").flat_map(|all| all.children()).filter(|part| !part.has_tag_name("footer"));
        assert!(shown.map(words).any(|text| text.contains(MARKUP)) && !html.contains('\u{202e}'), "{command}");
        desk.exits(0, &format!("{command} --out p.md"));
        let markdown = desk.read("p.md");
        let prose = markdown.split("```").next().unwrap();
        assert!(
            prose.contains(r"&lt;script&gt;a()&lt;/script&gt;\]\]&gt;&amp;amp;\[x\](http\://e.com)\|\*b\*"),
            "{prose}"
        );
        assert!(!prose.contains("<script") && !prose.contains("\n# y"), "{prose}");
    }
}

#[cfg(unix)]
#[test]
fn the_command_on_a_page_repeats_its_answer() {
    let (desk, name) = (Desk::new(""), "it's $(touch pwned) `a`;\n\"b\".game");
    desk.write(name, DICE);
    // The first stops by its own rule, and so the page must say how many games that came to.
    for options in ["playtest --seed 7 --set sides=8 --work 5000", "odds --set sides=4"] {
        let first = super::Printed::by(desk.command(options).args([name, "--json", "--out", "p.html"]), 0).json();
        let command = texts(&parsed(&desk.read("p.html")), "pre").remove(0);
        let mut shell = std::process::Command::new("bash");
        shell
            .arg("-c")
            .arg(format!("minmaxer() {{ \"$0\" \"$@\"; }}; {command} --json"))
            .arg(env!("CARGO_BIN_EXE_minmaxer"));
        let again = super::Printed::by(shell.current_dir(desk.path("")), 0).json();
        assert_eq!((&again["measures"], &again["games"]), (&first["measures"], &first["games"]), "{command}");
        assert!(!desk.path("pwned").exists() && !command.contains("--work"));
    }
}

#[test]
fn huge_and_empty_answers_give_bounded_pages() {
    let long = "a".repeat(2_000);
    let many = String::from_iter(
        (1..=100).map(|n| format!("measure m{n}_{} = die({n}) * 10.0 ^ {}\n", &long[..200], 6 * n - 300)),
    );
    let rows = format!(
        "var {long} = 1.0\nfor turn in 1..20_000:\n    choose x in 1..9\n    {long} *= 1.01\n    track turn, {long}, x\n"
    );
    for (rules, command) in
        [(&*many, "odds"), (&rows, "run"), ("measure one = 1\n", "odds"), ("", "run"), ("", "playtest --games 5")]
    {
        let desk = Desk::new(rules);
        let html = desk.page(0, &format!("{command} m.game"));
        let height = number(parsed(&desk.read("p.svg")).root_element(), "height");
        assert!(html.len() < 1_000_000 && height < 5_000.0, "{command}: {} bytes, {height} high", html.len());
    }
}

#[test]
fn a_png_is_the_svg_at_twice_the_size() {
    let desk = Desk::new(DICE);
    desk.page(0, "odds m.game");
    desk.exits(0, "odds m.game --out p.PNG");
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(fs::read(desk.path("p.PNG")).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    let svg = desk.read("p.svg");
    let page = parsed(&svg);
    assert_eq!(
        [frame.width, frame.height].map(f64::from),
        ["width", "height"].map(|side| 2.0 * number(page.root_element(), side))
    );
    let bars = tagged(&page, "rect").filter(|own| own.attribute("class") == Some("f-blue"));
    let area: f64 = bars.map(|bar| 4.0 * number(bar, "width") * number(bar, "height")).sum();
    let blue = bytes.chunks(4).filter(|pixel| *pixel == [0x00, 0x72, 0xb2, 255]).count() as f64;
    assert!((0.97..1.06).contains(&(blue / area)), "{blue} pixels for {area}");
}
