//! Writes small random models with secrets. Some of their rounds leave nothing behind, so that stages begin.

use minmaxer_game::{Purpose, Random};

struct Writer {
    random: Random,
    players: usize,
    text: String,
    indent: usize,
    names: Vec<String>,
    count: usize,
    /// What is left of the number of plays that the model may have.
    plays: usize,
}

/// The public variable `score` is only ever added to.
pub fn write(seed: u64, players: usize) -> String {
    let (random, text) = (Random::new(seed, Purpose::Search), format!("players {players}\nvar score = 0\n"));
    let mut writer = Writer { random, players, text, indent: 0, names: Vec::new(), count: 0, plays: 2500 };
    writer.line("secret var hidden = 0".into());
    let opening = writer.random.index(3);
    writer.statements(opening);
    for _ in 0..2 {
        let (rounds, outer) = (1 + writer.random.index(2), (writer.names.len(), writer.plays));
        let own = if rounds == 2 { writer.plays.isqrt() } else { writer.plays };
        writer.line(format!("for round in 1..{rounds}:"));
        (writer.indent, writer.plays) = (1, own);
        let count = 2 + writer.random.index(5);
        writer.statements(count);
        writer.earn();
        writer.names.truncate(outer.0);
        (writer.indent, writer.plays) = (0, outer.1 / own.div_ceil(writer.plays).pow(rounds as u32).min(outer.1));
    }
    let terms = [&["score + hidden"][..], &["score + hidden"], &["abs(score - hidden)"], &["score", "hidden"]];
    let terms = terms[writer.random.index(terms.len())].iter();
    let terms: Vec<String> = match players {
        1 => terms.map(|term| term.to_string()).collect(),
        _ => terms.map(|term| format!("({term} if p == 1 else 3 - ({term}))")).collect(),
    };
    let goal = ["maximize", "minimize"][writer.random.index(2)];
    writer.line(format!("{goal} {}{}", terms.join(", "), if players == 2 { " for p in Player" } else { "" }));
    writer.text
}

impl Writer {
    fn line(&mut self, line: String) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.indent));
    }

    fn statements(&mut self, count: usize) {
        for _ in 0..count {
            let (size, seat) = (2 + self.random.index(2), 1 + self.random.index(self.players));
            let (name, kind) = (format!("x{}", self.count), self.random.index(12));
            self.count += 1;
            if kind >= 8 || self.plays < size {
                let (shown, test) = (self.number(), self.number());
                match kind % 5 {
                    0 => self.line(format!("reveal {shown} mod 2")),
                    1 => self.line(format!("reveal {shown} to {seat}")),
                    2 => self.line(format!("if {test} mod 3 == 0: reveal {shown} > 2")),
                    3 => self.line(format!("if {test} mod 4 == 0: stop")),
                    _ => self.earn(),
                }
                continue;
            }
            let (other, bias) = (self.number(), 1 + self.random.index(4));
            self.line(match kind {
                0 => format!("secret var {name} = die({size})"),
                1 => format!("secret var {name} = pick(1..2, [{bias}, 1 + {other} mod 2]) seen by {seat}"),
                2 => format!("secret var {name} = die({size}) seen by {seat}"),
                3 => format!("{seat} chooses {name} in 1..{size}"),
                4 => format!("{seat} chooses {name} in 1..{size} where {name} != {other} mod 4"),
                5 => format!("var {name} = d2"),
                _ => format!("{} secretly chooses {name} in 1..{size}", 1 + self.count % self.players),
            });
            self.names.push(name);
            self.plays /= size;
        }
    }

    fn earn(&mut self) {
        let (a, b, into) = (self.number(), self.number(), ["score", "hidden"][self.random.index(2)]);
        let (sign, modulus) = (["+=", "-="][self.random.index(2)], 2 + self.random.index(4));
        self.line(format!("{into} {sign} ({a} * 3 + {b}) mod {modulus}"));
    }

    fn number(&mut self) -> String {
        let mut name = || match self.names.len() {
            0 => "1".to_string(),
            count => self.names[count - 1 - self.random.index(count.min(4))].clone(),
        };
        let (a, b) = (name(), name());
        [a.clone(), format!("({a} + {b})"), format!("({a} * {b})")][self.random.index(3)].clone()
    }
}
