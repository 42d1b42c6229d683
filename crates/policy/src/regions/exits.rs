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
/// In the exits of one entry.
const MOST_WORDS: usize = 1 << 17;
/// So many steps are taken before any is looked up. Reading a position just after the game has written single bytes of
/// it stalls the processor.
const BATCH: usize = 32;

pub struct Exits {
    /// For each place of the frontier, how many options it has and then the exit that each takes.
    pub pattern: Vec<u16>,
    /// A position, the gains on the way there, and whether play has ended.
    found: Table,
    pauses: Vec<Pause>,
    from: Vec<Word>,
    branches: Branches,
    /// Steps that have yet to be looked up: their keys, their gains, and their pauses with where they go in the
    /// pattern.
    keys: Vec<Word>,
    gains: Vec<f64>,
    taken: Vec<(Pause, usize)>,
}

impl Exits {
    pub fn new(rules: Rules<'_>) -> Self {
        let (pattern, pauses, branches, keys, gains, taken) = Default::default();
        Exits {
            pattern,
            found: Table::new(key_words(rules)),
            pauses,
            from: rules.position(),
            branches,
            keys,
            gains,
            taken,
        }
    }

    /// Fails at a fault or a dead end, or if there are too many.
    pub fn find(&mut self, rules: Rules<'_>, template: &Template, entry: &[Word], steps: &mut u64) -> bool {
        self.pattern.clear();
        self.found.clear();
        self.pauses.clear();
        self.taken.clear();
        self.keys.resize(BATCH * key_words(rules), Word::default());
        self.gains.clear();
        self.gains.resize(BATCH * rules.width(), 0.0);
        // Nearly all time goes here. With sizes that are known, the compiler unrolls the copying and the comparing.
        macro_rules! with_known_sizes {
            ($($words:literal)*) => {
                match (rules.words, rules.width()) {
                    $(($words, 1) => {
                        self.leave_all(Rules { words: $words, terms: 1, opposed: false, ..rules }, template, entry)
                    })*
                    _ => self.leave_all(rules, template, entry),
                }
            };
        }
        let left = with_known_sizes!(1 2 3 4 5 6 7 8 9 10 11 12);
        *steps += self.pattern.len().saturating_sub(template.frontier) as u64;
        left.is_some()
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

    #[inline(always)]
    fn leave_all(&mut self, rules: Rules<'_>, template: &Template, entry: &[Word]) -> Option<()> {
        for place in 0..template.frontier {
            template.fill_in(place, entry, &mut self.from[..rules.words]);
            let (is_choice, mut count) = (matches!(template.pauses[place], Pause::Choice { .. }), 1);
            if is_choice {
                rules.branches(&self.from, &mut self.branches).ok()?;
                count = u16::try_from(self.branches.count()).ok().filter(|_| self.branches.interval().is_none())?;
            }
            if count == 0 || self.pattern.len() > MOST_STEPS {
                return None;
            }
            self.pattern.push(count);
            for index in 0..u64::from(count) {
                let at = &mut self.keys[self.taken.len() * key_words(rules)..][..rules.words];
                let gains = &mut self.gains[self.taken.len() * rules.width()..][..rules.width()];
                at.copy_from_slice(&self.from[..rules.words]);
                let pause = match is_choice {
                    true => rules.step(at, self.branches.get(index), gains).ok()?,
                    false => template.pauses[place],
                };
                self.taken.push((pause, self.pattern.len()));
                self.pattern.push(0);
                if self.taken.len() == BATCH {
                    self.look_up(rules)?;
                }
            }
        }
        self.look_up(rules)
    }

    #[inline(always)]
    fn look_up(&mut self, rules: Rules<'_>) -> Option<()> {
        let steps = self.keys.chunks_exact_mut(key_words(rules)).zip(self.gains.chunks_exact_mut(rules.width()));
        for ((key, gains), &(pause, in_pattern)) in steps.zip(&self.taken) {
            let (position, rest) = key.split_at_mut(rules.words);
            match pause {
                Pause::DeadEnd => return None,
                Pause::End => position.fill(Word::default()),
                _ => {}
            }
            let (has_ended, gain_words) = rest.split_last_mut()?;
            *has_ended = u64::from(pause == Pause::End).to_le_bytes();
            gain_words.iter_mut().zip(gains).for_each(|(word, gain)| *word = gain.to_le_bytes());
            let (exit, new) = self.found.add(key);
            if new {
                (self.pauses.len() * key.len() < MOST_WORDS).then(|| self.pauses.push(pause))?;
            }
            self.pattern[in_pattern] = u16::try_from(exit).ok()?;
        }
        self.taken.clear();
        self.gains.fill(0.0);
        Some(())
    }
}

#[inline]
fn key_words(rules: Rules<'_>) -> usize {
    rules.words + rules.width() + 1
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
