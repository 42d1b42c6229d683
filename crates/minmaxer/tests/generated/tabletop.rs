//! Writes random games of cards and boards, which the playout form keeps as sets of bits, decks and counters.

use minmaxer_game::{Purpose, Random};

/// In these, `P` and `Q` are seats, `C` is a card, `S` is a square and `N` is a small number.
const TESTS: &[&str] = &[
    "any(alive)",
    "all(alive[o] or o == P for o in Player)",
    "count(alive) >= N",
    "any(alive[o] and o != P and len(hand[o]) > 0 for o in Player)",
    "count(len(hand[o]) > N for o in Player) == 1",
    "C in hand[P]",
    "any(k > C for k in hand[P])",
    "any(usable(P, k) for k in hand[Q])",
    "count(hand[P][k] >= 2 for k in 1..kinds) > 0",
    "count(hand[P][k] > 0 and k not in hand[Q] for k in 1..kinds) < N",
    "all(field[s] != 0 for s in 1..squares)",
    "count(field[s] == N for s in 1..squares) mod 2 == 0",
    "any(field[s] < 0 and s != S for s in 1..squares)",
    "any(field[s] == 1 and field[s + 1] == 0 for s in 1..squares - 1)",
    "count(field[s] <= N for s in 1..squares) + turns > 9",
    "beside(S) != none and field[index(beside(S))] == 0",
    "(S * 7 mod 5 + (3 if S > 2 else S) - index(P)) // 2 == N",
    "chance(40%)",
];
const ACTIONS: &[&str] = &[
    "if len(deck) > 0: hand[P].add(draw(deck))",
    "if len(deck) > 1: hand[P] += draw(deck, 2)",
    "if len(pile) > 0: story += draw(pile)",
    "if len(hand[P]) > 0: pile.add(draw(hand[P]))",
    "if len(hand[P]) > 0: story += pick(hand[P])",
    "if len(deck) > 0: story += pick(deck)",
    "deck.add(C)",
    "deck[C] = N * N * 700",
    "deck[C] = 200 + N * 9",
    "deck += pile",
    "pile.clear()",
    "hand[P] = hand[Q]",
    "trade(P, Q)",
    "hand[P] = hand[P] - hand[Q]",
    "hand[P][C] = N",
    "hand[P].clear()",
    "if C in hand[P]: hand[P].remove(C)",
    "alive[P] = TEST",
    "alive[P] = not alive[Q]",
    "alive = [true for o in Player]",
    "field[S] = N - 1",
    "field[S] += 1",
    "field = [(s + N) mod 3 for s in 1..squares]",
    "story += d6",
    "story += sum(k * N for k in hand[P])",
    "story += index(beside(S)) if beside(S) != none else 0",
    "turns += 1 if TEST else N",
    "if TEST: turns -= 1",
];
/// Each with what it chooses.
const CHOICES: &[(&str, char)] = &[
    ("in hand[P]", 'C'),
    ("in hand[P] where usable(Q, @)", 'C'),
    ("in hand[P] where @ != C and @ not in hand[Q]", 'C'),
    ("in 1..kinds where hand[P][@] < 2 or @ == 3", 'C'),
    ("in Player where alive[@] and @ != P", 'P'),
    ("in Player or none where len(hand[@]) > N", 'P'),
    ("in 1..squares where field[@] == 0", 'S'),
    ("in 1..squares where field[@] < N and (@ != S or TEST)", 'S'),
];
/// These may go wrong.
const RISKS: &[&str] =
    &["hand[P].remove(C)", "story += draw(pile)", "turns += 9_223_372_036_854_775_800", "assert TEST"];
/// What may be said to hold at every choice. The deck has none of kind 4.
const ALWAYS: &[&str] = &[
    "true",
    "all(4 not in hand[o] for o in Player)",
    "all(6 not in hand[o] for o in Player)",
    "all(4 not in hand[o] and (index(o) != 2 or 5 not in hand[o]) for o in Player)",
];

struct Writer {
    random: Random,
    text: String,
    /// What is in scope, each with its letter.
    names: Vec<(char, String)>,
}

pub fn model(seed: u64) -> String {
    of_sizes(seed, [[3, 4, 6, 7], [6, 9, 19, 33], [4, 9, 25, 63]], "true")
}

/// With too many kinds and squares for a set, and few of the kinds in the deck.
pub fn wide_model(seed: u64) -> String {
    let in_deck = format!("k < 7 or k == kinds or k * k mod {} < 3", 11 + seed % 50);
    of_sizes(seed, [[3, 3, 3, 4], [65, 73, 100, 290], [9, 65, 81, 100]], &in_deck)
}

fn of_sizes(seed: u64, sizes: [[u32; 4]; 3], in_deck: &str) -> String {
    let mut writer = Writer { random: Random::new(seed, Purpose::Search), text: String::new(), names: Vec::new() };
    let [seats, kinds, squares] = sizes.map(|sizes| *writer.any(&sizes));
    let always = writer.any(ALWAYS);
    writer.text = format!(
        "param kinds = {kinds}\nparam squares = {squares}\nplayers {seats}\n\
         var deck = bag([k mod 4 * ({in_deck}) for k in 1..kinds])\nvar pile = bag(1..kinds)\nvar hand = [bag(1..kinds) for p in Player]\n\
         var alive = [true for p in Player]\nvar field = [0 for s in 1..squares]\nvar story = 0\nvar turns = 0\n\
         board Cell = grid(squares // 2, 2)\nalways {always}\n\
         func beside(s):\n    if s > len(Cell): return none\n    return Cell(Cell(s).x - 1, Cell(s).y + 1)\n\
         func trade(p, q):\n    var old = hand[p]\n    hand[p] = hand[q]\n    hand[q] = old\n\
         func usable(p, k):\n    match k:\n        1, 5: return true\n        2: return count(alive) > 2\n        \
         3, 6: return 4 in hand[p]\n        else: return k > 7 and len(hand[p]) > 2\n\
         maximize story, turns\nfor round in 1..4:\n    for p in Player:\n        \
         if len(deck) > 0: hand[p].add(draw(deck))\n"
    );
    writer.names.push(('P', "p".into()));
    writer.block(2, 4);
    writer.text
}

impl Writer {
    fn any<'t, T>(&mut self, all: &'t [T]) -> &'t T {
        &all[self.random.index(all.len())]
    }

    fn block(&mut self, depth: usize, statements: usize) {
        let scope = self.names.len();
        for _ in 0..statements {
            match self.random.below(if depth < 4 { 40 } else { 32 }) {
                0 => self.any_line(depth, RISKS),
                1..14 => self.any_line(depth, ACTIONS),
                14..22 => self.line(depth, "story = (story * 3 + (TEST)) mod 1_000_003"),
                22..32 => self.choice(depth),
                32..34 => self.each_alive(depth),
                _ => {
                    self.any_line(depth, &["if TEST:", "if not (TEST):", "for again in 1..2:"]);
                    self.block(depth + 1, 2);
                }
            }
        }
        self.names.truncate(scope);
    }

    fn each_alive(&mut self, depth: usize) {
        let name = format!("o{}", self.text.len());
        self.line(depth, &format!("for {name} in Player:"));
        let inner = match self.random.below(2) {
            0 => (format!("if alive[{name}]:"), depth + 2),
            _ => (format!("if not alive[{name}]: continue"), depth + 1),
        };
        self.line(depth + 1, &inner.0);
        self.line(inner.1, &format!("story = (story * 7 + index({name}) * count(alive) + d4) mod 1_000_003"));
        self.names.push(('P', name));
        self.any_line(inner.1, &["alive[P] = not alive[Q]", "alive[P] = TEST", "if any(alive) and chance(20%): break"]);
        self.block(inner.1, 1);
        self.names.pop();
    }

    fn choice(&mut self, depth: usize) {
        let (&(options, letter), name) = (self.any(CHOICES), format!("x{}", self.text.len()));
        let options = options.replace('@', &name).replace("TEST", "any(alive)");
        self.line(depth, &format!("p chooses {name} {options} else: continue"));
        if options.contains("or none") {
            self.line(depth, &format!("if {name} == none: continue"));
        }
        let number = if letter == 'P' { format!("index({name})") } else { name.clone() };
        self.line(depth, &format!("story = (story * 67 + {number}) mod 1_000_003"));
        self.names.push((letter, name));
        self.any_line(depth, ACTIONS);
    }

    fn any_line(&mut self, depth: usize, patterns: &[&str]) {
        let pattern = *self.any(patterns);
        self.line(depth, pattern);
    }

    fn line(&mut self, depth: usize, pattern: &str) {
        let mut line = pattern.replace("TEST", self.any::<&str>(TESTS)).replace("Player", "@");
        for letter in ['P', 'Q', 'C', 'S', 'N'] {
            let kind = if letter == 'Q' { 'P' } else { letter };
            let mut values = Vec::from_iter(self.names.iter().filter(|own| own.0 == kind).map(|own| own.1.clone()));
            values.push(if kind == 'P' { "next(p)".into() } else { (1 + self.random.below(3)).to_string() });
            line = line.replace(letter, self.any::<String>(&values));
        }
        self.text += &format!("{}{}\n", "    ".repeat(depth), line.replace('@', "Player"));
    }
}
