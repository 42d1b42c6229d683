//! Writes small random allocation models that make no mistakes.

use minmaxer_game::{Purpose, Random};

pub struct Writer {
    random: Random,
    /// The numbers that are in scope.
    names: Vec<String>,
    has_reals: bool,
    has_curves: bool,
}

impl Writer {
    pub fn model(seed: u64, has_reals: bool) -> String {
        let mut random = Random::new(seed, Purpose::Search);
        let has_curves = random.below(2) == 0;
        let mut writer = Writer { random, names: Vec::new(), has_reals, has_curves };
        let mut text =
            "table Kind:\n    name | cost\n    A | 3\n    B | -1.5\n    C | 7\nvar spent = 0.0\nvar row = [0, 0, 0]\n"
                .to_string();
        for place in 0..2 + writer.random.below(if has_reals { 2 } else { 3 }) {
            text += &writer.choice(format!("x{place}"));
            text += &writer.statement();
        }
        for _ in 0..writer.random.below(3) {
            text += &format!("require {}\n", writer.condition(2));
        }
        let terms: Vec<String> = (0..1 + writer.random.below(4) / 3).map(|_| writer.number(3)).collect();
        text + &format!("{} spent + row[2] + {}\n", writer.one_of(&["maximize", "minimize"]), terms.join(", "))
    }

    fn one_of(&mut self, words: &[&'static str]) -> &'static str {
        words[self.random.index(words.len())]
    }

    fn name(&mut self) -> String {
        self.names[self.random.index(self.names.len())].clone()
    }

    fn choice(&mut self, name: String) -> String {
        let source = match self.random.below(10) {
            way if self.has_reals && (way < 5 || self.names.is_empty()) => {
                self.one_of(&["0..4 step any", "-2.5..3 step any"]).to_string()
            }
            0 => "[true, false]".to_string(),
            1 => self.one_of(&["0..1 step 0.2", "9..-3 step -3", "[5, 1, 2.5]", "0..18"]).to_string(),
            2 => {
                self.names.push(format!("({name}.cost if {name} != none else 0)"));
                return format!("choose {name} in Kind or none where {name}.cost < {}\n", 2 + self.random.below(7));
            }
            3 if !self.names.is_empty() => format!("0..min(4, floor({}) + 2)", self.name()),
            4 if !self.names.is_empty() => format!("-2..4 where {name} + {} != 3", self.name()),
            5 if !self.names.is_empty() => {
                let text = format!(
                    "var {name} = 1\nif {}:\n    choose inner in 0..3\n    {name} = inner\n",
                    self.condition(0)
                );
                self.names.push(name);
                return text;
            }
            _ => self.one_of(&["0..5", "-3..3", "0..1", "1..7"]).to_string(),
        };
        self.names.push(format!("({name} + 0)"));
        format!("choose {name} in {source}\n")
    }

    fn statement(&mut self) -> String {
        match self.random.below(12) {
            0 => format!("if {}:\n    spent += {}\nelse:\n    spent -= 1\n", self.condition(1), self.number(1)),
            1 => format!("if {}:\n    require {}\n", self.condition(0), self.condition(0)),
            2 => format!("row[1 + floor({}) mod 3] += 2\n", self.name()),
            3 => format!("for i in 1..3:\n    if i > {}:\n        break\n    spent += i * 0.5\n", self.name()),
            4 => format!("for i in 1..min(3, floor({})):\n    spent -= 0.3\n", self.name()),
            _ => String::new(),
        }
    }

    fn number(&mut self, depth: u32) -> String {
        if depth == 0 {
            return if self.random.below(5) == 0 {
                self.one_of(&["1", "2", "0.3", "-4", "2.5"]).to_string()
            } else {
                self.name()
            };
        }
        let (a, b) = (self.number(depth - 1), self.number(depth - 1));
        match self.random.below(if self.has_curves { 22 } else { 15 }) {
            0..=2 => format!("({a} + {b})"),
            3 | 4 => format!("({a} - {b})"),
            5 | 6 => format!("({} * {a} + {b})", self.one_of(&["3", "-2", "0.1", "1.75"])),
            7 => format!("min({a}, {b})"),
            8 => format!("max({a}, {b})"),
            9 => format!("abs({a} - {b})"),
            10 => format!("({a} if {} else {b})", self.condition(0)),
            11 => format!("{}({a} / {})", self.one_of(&["floor", "ceil", "round"]), self.one_of(&["2", "3", "0.4"])),
            12 => format!("(floor({a}) {} {})", self.one_of(&["//", "mod"]), self.one_of(&["2", "3", "-4"])),
            13 => format!("lookup(max({a}, -5), [-5, 0.3, 2, 4], [1, 6, -2, 3.5])"),
            14 => format!("(({}) * {a})", self.condition(0)),
            15 | 16 => format!("({a} * {b})"),
            17 => format!("({a} / (1 + abs({b})))"),
            18 => format!("({a} - 1) ^ {}", self.one_of(&["2", "3", "2.0"])),
            19 => format!("{}(abs({a}) + 0.5)", self.one_of(&["sqrt", "ln", "sin", "cos"])),
            20 => format!("(max({a}, 0) ^ 0.7 + exp(min({b}, 2)))"),
            _ => format!("({a} {} 1.5)", self.one_of(&["//", "mod"])),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.random.below(if depth == 0 { 1 } else { 6 }) {
            4 => {
                format!("({} {} {})", self.condition(depth - 1), self.one_of(&["and", "or"]), self.condition(depth - 1))
            }
            5 => format!("not ({})", self.condition(depth - 1)),
            _ => {
                let relation = self.one_of(&["<=", "<=", ">=", ">=", "<", ">", "==", "!="]);
                format!("{} {relation} {}", self.number(depth.min(1)), self.number(0))
            }
        }
    }
}
