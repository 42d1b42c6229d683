//! Writes random models that compile. They may go wrong during play, as by overflow or a bad index.

use minmaxer_game::{Purpose, Random};

#[derive(Clone, Copy)]
pub struct Style {
    pub luck: bool,
    /// Whether to leave indexes, divisors and sizes unguarded now and then.
    pub risky: bool,
    /// The most choices along one play, roughly.
    pub choices: u32,
}

pub struct Writer {
    random: Random,
    style: Style,
    text: String,
    /// The whole numbers and the members that are in scope and cannot be changed.
    wholes: Vec<String>,
    members: Vec<String>,
    choices_left: u32,
    /// How often the statement being written may run.
    repeats: u32,
    in_loop: bool,
    is_pure: bool,
    has_functions: bool,
    names: u32,
}

const PRELUDE: &str = "\
table Kind:
    name | cost | rate
    Red  | 2    | 10%
    Blue | 5    | 0.25
    Teal | 3    | 1.5
record Unit: hp = 3, kind = none
var a = 1
var b = 4
var gain = 0
var r = 0.5
var bonus = 0.0
var flag = false
var last = red
var stock = Kind.cost
var wide = [i mod 3 for i in 1..20]
var pool = bag([1 for n in 1..4])
var queue = list(Kind, 3)
var units = [Unit(hp = n) for n in 1..2]
";

impl Writer {
    pub fn model(seed: u64, style: Style) -> String {
        let mut writer = Writer {
            random: Random::new(seed, Purpose::Search),
            style,
            text: PRELUDE.to_string(),
            wholes: vec!["v".into()],
            members: Vec::new(),
            choices_left: 0,
            repeats: 1,
            in_loop: false,
            is_pure: true,
            has_functions: false,
            names: 0,
        };
        writer.functions();
        writer.choices_left = style.choices;
        writer.choice(0);
        for _ in 0..3 + writer.random.below(5) {
            writer.statement(0);
        }
        writer.is_pure = true;
        let terms =
            ["gain + W", "7 - gain - b", "gain", "bonus", "2 * gain - bonus + R", "gain, W", "T, -gain", "W, R"];
        let (direction, terms) = (writer.one_of(&["maximize", "minimize"]), writer.one_of(&terms));
        let goal = writer.fill(terms, 1);
        format!("{}{direction} {goal}\n", writer.text)
    }

    fn functions(&mut self) {
        let pure = self.fill("func worth(v):\n    if T:\n        return W\n    return W\n", 2);
        let changing = self.fill("func spend(v):\n    b = W\n    gain += W\n    return W\n", 1);
        self.text += &(pure + &changing);
        (self.has_functions, self.is_pure, self.wholes) = (true, false, Vec::new());
    }

    fn one_of<'t>(&mut self, all: &[&'t str]) -> &'t str {
        all[self.random.index(all.len())]
    }

    /// One of the safe forms, or now and then one of the others that are allowed.
    fn form(&mut self, safe: &[&'static str], risky: &[&'static str], lucky: &[&'static str]) -> &'static str {
        match self.random.below(14) {
            0 if self.style.risky && !risky.is_empty() => self.one_of(risky),
            1 | 2 if self.style.luck && !self.is_pure && !lucky.is_empty() => self.one_of(lucky),
            _ => self.one_of(safe),
        }
    }

    /// Replaces each lone `W`, `R`, `T` and `M` by a whole number, a real, a truth or a member.
    fn fill(&mut self, form: &str, depth: u32) -> String {
        let lone = |at: usize| !form[at + 1..].starts_with(char::is_alphabetic);
        let part = |(at, letter): (usize, char)| match letter {
            'W' | 'R' | 'T' | 'M' if lone(at) => self.expression(letter, depth),
            other => other.to_string(),
        };
        form.char_indices().map(part).collect()
    }

    fn expression(&mut self, kind: char, depth: u32) -> String {
        let is_leaf = depth == 0 || self.random.below(4) == 0;
        let local = match kind {
            'W' => &self.wholes,
            'M' => &self.members,
            _ => &Vec::new(),
        };
        if is_leaf && !local.is_empty() && self.random.below(3) > 0 {
            return local[self.random.index(local.len())].clone();
        }
        let form = match (kind, is_leaf) {
            ('W', true) => self.form(
                &["a", "b", "0", "1", "2", "7", "(-3)", "len(queue)", "sum(pool)", "units[1].hp"],
                &["40000", "3037000500", "9223372036854775807"],
                &["d4"],
            ),
            ('R', true) => self.form(&["r", "0.1", "2.5", "(-0.3)", "30%"], &["1e308", "0.0"], &[]),
            ('T', true) => self.one_of(&["flag", "true", "(a < b)", "(last == blue)"]),
            (_, true) => self.one_of(&["last", "red", "blue", "teal"]),
            ('W', _) if self.has_functions && self.random.below(8) == 0 => {
                self.one_of(if self.is_pure { &["worth(W)"] } else { &["worth(W)", "spend(W)"] })
            }
            ('W', _) => self.form(
                &[
                    "(W + W)",
                    "(W - W)",
                    "(W * W mod 50)",
                    "(W // 3)",
                    "(W mod -4)",
                    "min(W, W)",
                    "max(W, 0)",
                    "abs(W)",
                    "(W if T else W)",
                    "floor(R)",
                    "round(R)",
                    "ceil(W / 4)",
                    "stock[M]",
                    "M.cost",
                    "index(M)",
                    "wide[W mod 20 + 1]",
                    "pool[W mod 4 + 1]",
                    "count(x > W for x in stock)",
                    "sum(highest(pool, W))",
                    "max(x + W for x in 1..3)",
                    "argmin(abs(x - W) for x in 1..4)",
                    "(T + T)",
                    "lookup(abs(R), [0, 0.3, 1], [4, 5, 6])",
                ],
                &[
                    "(W * W)",
                    "(W // W)",
                    "(W mod W)",
                    "wide[W]",
                    "(W ^ 3)",
                    "min(pool)",
                    "clamp(W, W, W)",
                    "index(queue[W])",
                ],
                &["2d3", "sum(roll(2, d2))", "pick(1..3)", "pick([W, W], [1, 2.5])"],
            ),
            ('R', _) => self.form(
                &[
                    "(R + R)",
                    "(R - W)",
                    "(R * 0.7)",
                    "(W / 8)",
                    "min(R, W)",
                    "abs(R)",
                    "M.rate",
                    "sin(R)",
                    "sqrt(abs(R))",
                    "(R mod 0.7)",
                    "round(R, 1)",
                    "(R if T else W)",
                ],
                &["(R * R)", "(R / R)", "ln(R)", "exp(R)", "(R ^ R)", "sqrt(R)"],
                &[],
            ),
            ('T', _) => self.form(
                &[
                    "(W < W)",
                    "(W == W)",
                    "(R <= R)",
                    "(R == R)",
                    "(R > W)",
                    "(T and T)",
                    "(T or T)",
                    "(not T)",
                    "(M != M)",
                    "(M < M)",
                    "(W in pool)",
                    "(M in queue)",
                    "(W in [1, 2, W])",
                    "any(x == W for x in wide)",
                    "(0 <= W <= 3)",
                    "(units[1] == units[2])",
                ],
                &[],
                &["chance(30%)"],
            ),
            _ => self.form(
                &["(M if T else M)", "argmax(stock)", "Kind(W mod 3 + 1)"],
                &["Kind(W)", "queue[1]"],
                &["pick(Kind)"],
            ),
        };
        self.fill(form, depth.saturating_sub(1))
    }

    fn line(&mut self, indent: usize, form: &str) {
        let line = self.fill(form, 2);
        self.text += &format!("{}{line}\n", "    ".repeat(indent));
    }

    fn block(&mut self, indent: usize) {
        let (wholes, members) = (self.wholes.len(), self.members.len());
        for _ in 0..=self.random.below(3) {
            self.statement(indent);
        }
        self.wholes.truncate(wholes);
        self.members.truncate(members);
    }

    fn new_name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn statement(&mut self, indent: usize) {
        match self.random.below(if indent < 3 { 14 } else { 10 }) {
            0..=2 if self.choices_left >= self.repeats => self.choice(indent),
            10 => {
                self.line(indent, "if T:");
                self.block(indent + 1);
                self.line(indent, "else:");
                self.block(indent + 1);
            }
            11 => {
                self.line(indent, "match M:");
                for arm in ["red:", "teal, blue:"] {
                    self.line(indent + 1, arm);
                    self.block(indent + 2);
                }
            }
            12 | 13 => self.repeated(indent),
            3 if self.in_loop => {
                let form = self.one_of(&["if T: break", "if T: continue"]);
                self.line(indent, form);
            }
            _ => {
                let form = self.form(
                    &[
                        "a = W",
                        "b += W",
                        "gain += W",
                        "gain += W",
                        "gain -= 3 * W",
                        "bonus += R",
                        "r = R",
                        "flag = T",
                        "last = M",
                        "stock[M] += W",
                        "wide[W mod 20 + 1] = W",
                        "pool.add(W mod 4 + 1)",
                        "if 2 in pool: pool.remove(2)",
                        "if len(queue) < 3: queue.push(last)",
                        "if len(queue) > 0: last = queue.remove_at(1)",
                        "units[W mod 2 + 1] = Unit(hp = W, kind = M)",
                        "units[2] = units[1]",
                        "require T or T",
                        "if T and T: stop",
                        "track x = W",
                        "pool = pool - lowest(pool, 1)",
                    ],
                    &[
                        "pool.remove(W)",
                        "queue.push(M)",
                        "last = queue.pop()",
                        "assert T or T",
                        "pool[1] = W",
                        "a *= 30000",
                        "gain *= 2",
                    ],
                    &["if len(pool) > 1: a = draw(pool)"],
                );
                self.line(indent, form);
            }
        }
    }

    fn repeated(&mut self, indent: usize) {
        let (name, outer) = (self.new_name("i"), (self.repeats, self.in_loop));
        match self.random.below(4) {
            0 => {
                self.line(indent, &format!("var {name} = 0"));
                self.line(indent, &format!("while {name} < 2 and T:"));
                self.line(indent + 1, &format!("{name} += 1"));
            }
            1 => self.line(indent, &format!("for {name} in 1..W mod 3:")),
            2 => self.line(indent, &format!("for {name} in highest(pool, 2):")),
            _ => self.line(indent, &format!("for {name} in 1..2:")),
        }
        (self.repeats, self.in_loop) = (2 * self.repeats, true);
        self.wholes.push(name);
        self.block(indent + 1);
        self.wholes.pop();
        (self.repeats, self.in_loop) = outer;
    }

    fn choice(&mut self, indent: usize) {
        self.choices_left -= self.repeats;
        let name = self.new_name("c");
        let (head, kind) = [
            ("N in 0..2", 'W'),
            ("N in [a, b, 2]", 'W'),
            ("N in pool", 'W'),
            ("N in 5..1 step -2", 'W'),
            ("N in Kind", 'M'),
            ("N in [last, teal]", 'M'),
            ("stock[M] in 1..3", ' '),
            ("N in subsets(lowest(pool, 2))", 'S'),
            ("N in 0..1 step 0.5", 'R'),
        ][self.random.index(9)];
        let head = self.fill(&format!("choose {}", head.replace('N', &name)), 1);
        match kind {
            'W' => self.wholes.push(name.clone()),
            'M' => self.members.push(name.clone()),
            'S' => self.wholes.push(format!("sum({name})")),
            'R' => self.wholes.push(format!("floor(4 * {name})")),
            _ => {}
        }
        self.is_pure = true;
        let tail = self.one_of(&["", "", " where T or T", " where T else: stop"]);
        self.line(indent, &format!("{head}{tail}"));
        self.is_pure = false;
        let effect = self.one_of(&["gain += W", "a = W", "bonus += W / 4"]);
        self.line(indent, effect);
    }
}
