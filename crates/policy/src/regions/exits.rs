//! The ways out of a region from one real entry.
//!
//! A choice at the frontier is taken at once, since that is where the carried bytes come in and where plays come
//! together again. A roll or an end at the frontier is itself a way out.

use minmaxer_game::{Branch, Branches, Pause};

use super::template::Template;
use crate::rules::Rules;
use crate::table::{Table, Word};

/// Finding the exits of one entry cannot be stopped.
const MOST_STEPS: usize = 1 << 19;

pub struct Exits {
    /// For each place of the frontier, how many options it has and then the exit that each takes.
    pub pattern: Vec<u16>,
    /// A position, the gains on the way there, and whether play has ended.
    found: Table,
    pauses: Vec<Pause>,
    from: Vec<Word>,
    key: Vec<Word>,
    gains: Vec<f64>,
    branches: Branches,
}

impl Exits {
    pub fn new(rules: Rules<'_>) -> Self {
        let key = vec![Word::default(); rules.words + rules.width() + 1];
        let (pattern, pauses, branches) = Default::default();
        Exits {
            pattern,
            found: Table::new(key.len()),
            pauses,
            from: rules.position(),
            key,
            gains: rules.gains(),
            branches,
        }
    }

    /// Fails at a fault or a dead end, or if there are too many.
    pub fn find(&mut self, rules: Rules<'_>, template: &Template, entry: &[Word], steps: &mut u64) -> bool {
        self.pattern.clear();
        self.found.clear();
        self.pauses.clear();
        let found = (0..template.frontier).try_for_each(|place| self.leave(rules, template, place, entry));
        *steps += self.pattern.len().saturating_sub(template.frontier) as u64;
        found.is_some()
    }

    pub fn count(&self) -> usize {
        self.pauses.len()
    }

    pub fn get(&self, exit: usize, at: &mut [Word], gains: &mut [f64]) -> Pause {
        let (position, rest) = self.found.key(exit as u32).split_at(at.len());
        at.copy_from_slice(position);
        gains.iter_mut().zip(rest).for_each(|(gain, &word)| *gain = f64::from_le_bytes(word));
        self.pauses[exit]
    }

    #[inline]
    fn leave(&mut self, rules: Rules<'_>, template: &Template, place: usize, entry: &[Word]) -> Option<()> {
        let pause = template.pauses[place];
        if !matches!(pause, Pause::Choice { .. }) {
            template.fill_in(place, entry, &mut self.key);
            self.gains.fill(0.0);
            self.pattern.push(1);
            return self.add(rules, pause);
        }
        template.fill_in(place, entry, &mut self.from);
        rules.branches(&self.from, &mut self.branches).ok()?;
        let count = u16::try_from(self.branches.count()).ok()?;
        if count == 0 || self.branches.interval().is_some() || self.pattern.len() > MOST_STEPS {
            return None;
        }
        self.pattern.push(count);
        (0..u64::from(count)).try_for_each(|index| {
            let to = &mut self.key[..rules.words];
            let pause = rules.step_from(&self.from, self.branches.get(index), to, &mut self.gains).ok()?;
            self.add(rules, pause)
        })
    }

    #[inline]
    fn add(&mut self, rules: Rules<'_>, pause: Pause) -> Option<()> {
        let (position, rest) = self.key.split_at_mut(rules.words);
        match pause {
            Pause::DeadEnd => return None,
            Pause::End => position.fill(Word::default()),
            _ => {}
        }
        rest.iter_mut().zip(&self.gains).for_each(|(word, gain)| *word = gain.to_le_bytes());
        rest[self.gains.len()] = u64::from(pause == Pause::End).to_le_bytes();
        let (exit, new) = self.found.add(&self.key);
        if new {
            // Wide positions must not make this table the largest thing in memory.
            (self.pauses.len() * self.key.len() < 1 << 18).then(|| self.pauses.push(pause))?;
        }
        self.pattern.push(u16::try_from(exit).ok()?);
        Some(())
    }
}

/// The exits of each place of the frontier.
#[inline]
pub fn by_place(mut pattern: &[u16]) -> impl Iterator<Item = &[u16]> {
    std::iter::from_fn(move || {
        let (&count, rest) = pattern.split_first()?;
        let exits;
        (exits, pattern) = rest.split_at(usize::from(count));
        Some(exits)
    })
}

pub fn path(rules: Rules<'_>, template: &Template, pattern: &[u16], entry: &[Word], exit: usize) -> Vec<Branch> {
    let option = |exits: &[u16]| exits.iter().position(|&taken| usize::from(taken) == exit);
    let found = by_place(pattern).enumerate().find_map(|(place, exits)| Some((place, option(exits)?)));
    let (place, option) = found.expect("each exit is in its pattern");
    let (mut path, mut at, mut branches) = (template.path_to(place), rules.position(), Branches::default());
    template.fill_in(place, entry, &mut at);
    if matches!(template.pauses[place], Pause::Choice { .. }) && rules.branches(&at, &mut branches).is_ok() {
        path.push(branches.get(option as u64));
    }
    path
}
