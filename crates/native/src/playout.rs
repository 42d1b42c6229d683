//! The playout form as machine code, and the room that it plays in.

use minmaxer_game::{Branches, Fault, LONGEST_PLAY, Played, Playout, Purpose, Random, Runner};
use minmaxer_ir::{Entry, PlayoutForm, SiteKind};

use crate::Unavailable;
use crate::abi::{self, Count, LEAST_CAPACITY, PlayFn, Room};
use crate::build::Code;
use crate::decks::Decks;
use crate::memory::Rows;
use crate::playing::Playing;

pub struct NativePlayout {
    code: Code<PlayFn>,
    form: PlayoutForm,
    room: Room,
    /// Whether the rules, and the bots, ever draw.
    draws: [bool; 2],
}

/// A playout with values for its dials.
pub struct Dialled<'p> {
    pub playout: &'p NativePlayout,
    pub dials: &'p [i64],
}

impl NativePlayout {
    pub fn new(form: PlayoutForm, dial_count: usize) -> Result<NativePlayout, Unavailable> {
        let stepping = form.stepping();
        let rows = Rows::for_playout(&form);
        let mut luck = rows.scratch_bytes;
        let decks = Decks::new(stepping.program(), &mut luck);
        let [bots, fuel, counts, capacity, dials] = [8, 16, 24, 48, 56].map(|offset| luck + offset);
        let room = Room { luck, bots, fuel, counts, capacity, dials, dial_count, offers: dials + 8 * dial_count };
        let code =
            Code::playout(stepping, rows, |is_crowded| Playing::new(room, decks.clone(), form.entry(), is_crowded))?;
        let of_rules = |site: &minmaxer_ir::SiteInfo| matches!(site.kind, SiteKind::Luck { for_bots: false, .. });
        let sites = &stepping.program().sites;
        let draws = [sites.iter().any(of_rules), !sites.iter().all(of_rules)];
        Ok(NativePlayout { code, form, room, draws })
    }
}

impl Playout for NativePlayout {
    fn runner(&self) -> Box<dyn Runner + '_> {
        Box::new(NativeRunner::new(self, &[]))
    }
}

impl Playout for Dialled<'_> {
    fn runner(&self) -> Box<dyn Runner + '_> {
        Box::new(NativeRunner::new(self.playout, self.dials))
    }
}

struct NativeRunner<'p> {
    playout: &'p NativePlayout,
    /// Starts at 0, and only ever holds what this code has put in it. So each cell is within its slot's range.
    words: Vec<u64>,
    /// The caller's gains, for starting again with more room.
    before: Vec<f64>,
}

impl<'p> NativeRunner<'p> {
    fn new(playout: &'p NativePlayout, dials: &[i64]) -> Self {
        let room = playout.room;
        let mut words = vec![0; room.offers / 8 + 2 * LEAST_CAPACITY];
        words[room.dials / 8..room.offers / 8].iter_mut().zip(dials).for_each(|(word, &dial)| *word = dial as u64);
        NativeRunner { playout, words, before: Vec::new() }
    }
}

impl Runner for NativeRunner<'_> {
    fn play(&mut self, from: Option<&[u8]>, seed: u64, gains: &mut [f64]) -> Result<Played, Fault> {
        let NativePlayout { code, form, room, draws } = self.playout;
        let shape = form.stepping().shape();
        let size = matches!(form.entry(), Entry::Choices { .. }).then_some(shape.size);
        if from.map(<[u8]>::len) != size || gains.len() != shape.results {
            return Err(Fault::Foreign);
        }
        if from.is_some() {
            self.before.clear();
            self.before.extend_from_slice(gains);
        }
        loop {
            let words = &mut self.words[..];
            for (word, bytes) in words.iter_mut().zip(from.unwrap_or_default().as_chunks().0) {
                *word = u64::from_ne_bytes(*bytes);
            }
            if draws[0] {
                words[room.luck / 8] = Random::first_state(seed, Purpose::Luck);
            }
            if draws[1] {
                words[room.bots / 8] = Random::first_state(seed, Purpose::Bots);
            }
            words[room.capacity / 8] = ((words.len() - room.offers / 8) / 2) as u64;
            // SAFETY: the buffers have the sizes that the code was made for, and it lists no more offers than the
            // capacity. Code that starts from the caller's position checks every index. Code that starts afresh skips
            // the check where the index's range lies inside the row, and ranges hold for all that `words` contains.
            let word = unsafe { (code.functions)(words.as_mut_ptr(), gains.as_mut_ptr()) };
            if word == abi::END || word == abi::DEAD_END {
                let [choices, rolls] = [Count::Choices, Count::Rolls].map(|count| words[room.count(count) / 8] as u32);
                let steps: u64 = room.all_counts().iter().map(|offset| words[offset / 8]).sum();
                let played = Played { finished: word == abi::END, choices, rolls };
                return if steps > LONGEST_PLAY as u64 { Err(Fault::Endless) } else { Ok(played) };
            } else if word != abi::CRAMPED {
                return abi::pause(word).and(Err(Fault::Foreign));
            }
            let needed = words[room.capacity / 8] as usize;
            if needed > Branches::MOST_LISTED {
                return Err(Fault::TooManyBranches);
            }
            self.words.resize(room.offers / 8 + 2 * (needed + 1).next_power_of_two(), 0);
            if from.is_some() { gains.copy_from_slice(&self.before) } else { gains.fill(0.0) }
        }
    }
}
