//! What is counted inside the watched games: decisions, tracked values, and the lines that ran.

use std::collections::{BTreeMap, BTreeSet};

use minmaxer_answers::Span;
use minmaxer_game::{Branch, Branches, Game, Player, Site};
use minmaxer_ir::{Glance, Watched};
use minmaxer_playtest::{Decisions, Onlooker, Tally};
use serde::{Deserialize, Serialize};

/// Every turn up to this one has a band. After it, a quarter as many do for each doubling.
const ALL_TURNS_TO: u64 = 64;

type ByTurn = BTreeMap<u64, Vec<Tally>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Inside {
    pub games: u64,
    pub decisions: Decisions,
    /// By the names of a `track`'s columns, and then by turn.
    pub tracks: Vec<(Vec<String>, ByTurn)>,
    pub ran: BTreeSet<Span>,
}

impl Inside {
    pub fn new(decisions: usize) -> Inside {
        Inside { decisions: Decisions::new(decisions), ..Inside::default() }
    }

    pub fn merge(&mut self, later: &Inside) {
        self.games += later.games;
        self.decisions.merge(&later.decisions);
        self.ran.extend(&later.ran);
        for (names, turns) in &later.tracks {
            let track = self.track(names);
            for (&turn, theirs) in turns {
                let ours = self.tracks[track].1.entry(turn).or_insert_with(|| vec![Tally::default(); theirs.len()]);
                ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| ours.merge(theirs));
            }
        }
    }

    fn track(&mut self, names: &[String]) -> usize {
        self.tracks.iter().position(|track| track.0 == names).unwrap_or_else(|| {
            self.tracks.push((names.to_vec(), BTreeMap::new()));
            self.tracks.len() - 1
        })
    }
}

pub(super) struct Watcher<'a> {
    watched: &'a Watched,
    game: &'a dyn Game,
    inside: &'a mut Inside,
    /// For each glance that is a `track`, its place among the tracks.
    tracks: Vec<usize>,
    /// How often each track has run in this game.
    turns: Vec<u64>,
    /// The greatest of each result so far.
    highest: Vec<f64>,
    /// For each glance, whether it could only show lines that are known to run.
    is_spent: Vec<bool>,
    listed: Branches,
    /// Whether the latest glance listed the options of the coming choice, and whether it could.
    has_glanced: Option<bool>,
    options: Vec<Branch>,
    cells: Vec<f64>,
    key: Vec<u64>,
}

impl<'a> Watcher<'a> {
    pub fn new(watched: &'a Watched, game: &'a dyn Game, inside: &'a mut Inside) -> Self {
        let track = |glance: &Glance| match glance {
            Glance::Row(columns) => inside.track(&Vec::from_iter(columns.iter().map(|column| column.name.clone()))),
            Glance::Options | Glance::Lines(_) => 0,
        };
        let tracks = watched.glances.iter().map(track).collect();
        let (turns, highest) = (vec![0; inside.tracks.len()], vec![0.0; game.shape().results]);
        let (listed, options, cells, key) = Default::default();
        let is_spent = vec![false; watched.glances.len()];
        Watcher {
            watched,
            game,
            inside,
            tracks,
            turns,
            highest,
            is_spent,
            listed,
            has_glanced: None,
            options,
            cells,
            key,
        }
    }

    /// `score` gives a seat's, unless the game has none.
    pub fn end_game(&mut self, results: &[f64], score: impl Fn(u32) -> Option<f64>) {
        self.inside.games += 1;
        self.inside.decisions.end_play(score);
        self.turns.fill(0);
        self.highest.iter_mut().zip(results).for_each(|(highest, result)| *highest = highest.max(*result));
        if self.inside.games.is_power_of_two() {
            let unseen = self.watched.lines.values().filter(|results| !self.has_run(results));
            let open: BTreeSet<usize> = unseen.flatten().copied().collect();
            let is_spent =
                |glance: &Glance| matches!(glance, Glance::Lines(own) if open.range(own.clone()).next().is_none());
            self.is_spent = self.watched.glances.iter().map(is_spent).collect();
        }
    }

    pub fn finish(self) {
        let ran = Vec::from_iter(self.watched.lines.iter().filter(|line| self.has_run(line.1)).map(|line| *line.0));
        self.inside.ran.extend(ran);
    }

    fn has_run(&self, results: &[usize]) -> bool {
        results.iter().any(|&result| self.highest[result] > 0.0)
    }
}

impl Onlooker for Watcher<'_> {
    fn glances(&mut self, site: Site, game: &dyn Game, at: &[u8], gains: &mut [f64]) -> bool {
        let Some(glance) = site.0.checked_sub(self.watched.first_glance.0).map(|glance| glance as usize) else {
            return false;
        };
        if self.is_spent[glance] {
            return true;
        }
        self.options.clear();
        self.cells.clear();
        // A mistake in the offers is for the choice itself to meet.
        let is_read = game.branches(at, &mut self.listed).is_ok() && self.listed.is_listed();
        if is_read {
            Watched::read(&self.listed, gains, &mut self.options, &mut self.cells);
        }
        if let Glance::Options | Glance::Lines(_) = self.watched.glances[glance] {
            self.has_glanced = Some(is_read);
            return true;
        }
        let track = self.tracks[glance];
        self.turns[track] += 1;
        let turn = self.turns[track];
        if turn <= ALL_TURNS_TO || turn.is_multiple_of(1 << (turn.ilog2() - (ALL_TURNS_TO / 4).ilog2())) {
            let row =
                self.inside.tracks[track].1.entry(turn).or_insert_with(|| vec![Tally::default(); self.cells.len()]);
            row.iter_mut().zip(&self.cells).for_each(|(tally, &cell)| tally.add(cell));
        }
        true
    }

    fn choice(&mut self, site: Site, player: Player, options: &Branches, taken: Branch) {
        let (decision, decisions) =
            (self.game.shape().sites[site.0 as usize].decision as usize, &mut self.inside.decisions);
        let counted = |options: &Branches| options.interval().is_none().then_some(options.count());
        let count = match self.has_glanced.take() {
            Some(true) => Some(self.options.len() as u64),
            Some(false) => counted(&self.listed),
            None => {
                self.options.clear();
                self.cells.clear();
                self.options.extend(options.iter().take(Watched::MOST_OPTIONS + 1));
                counted(options)
            }
        };
        decisions.faced(decision, count);
        let is_told = count == Some(self.options.len() as u64) && self.watched.option_types.contains_key(&site);
        if !is_told || !(1..=Watched::MOST_OPTIONS).contains(&self.options.len()) {
            decisions.decisions[decision].is_partial = true;
            return;
        }
        let (width, seat) = (self.cells.len() / self.options.len(), Some(player.0).filter(|_| self.options.len() > 1));
        for (place, &option) in self.options.iter().enumerate() {
            // A key is a branch alone, or else a 0 and the cells.
            if width == 0 {
                decisions.offered(decision, &[option.0 as u64], option == taken, seat);
            } else {
                self.key.clear();
                self.key.push(0);
                self.key.extend(self.cells[place * width..][..width].iter().map(|cell| (cell + 0.0).to_bits()));
                decisions.offered(decision, &self.key, option == taken, seat);
            }
        }
    }
}
