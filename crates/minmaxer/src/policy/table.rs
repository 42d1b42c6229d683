//! A policy as a table. The interpreter goes through the plays beside the policy, since only it knows every name.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

use minmaxer_answers::{Named, PolicyTable, Situation, Value, Weighing, build};
use minmaxer_game::{Branch, Branches, Policy, Shape};
use minmaxer_ir::{Event, Halt, InScope, Machine, PauseStmt, Program, SeenBy, SiteKind};

use super::clues::{self, Past};
use super::guided::{Guided, share};

/// The walk gives up once the plays that wait take about this many bytes.
const MOST_WAITING_BYTES: usize = 400 << 20;
/// It also gives up after this many pauses for each row that was asked for, and this many more.
const PAUSES_FOR_A_ROW: usize = 40;
const LEAST_PAUSES: usize = 100_000;
/// An opponent's other options are not gone through where there are more than this.
const MOST_OPTIONS: u64 = 10_000;

/// A play at a pause.
#[derive(Clone)]
struct Walker<'r> {
    machine: Machine<'r>,
    guided: Guided<'r>,
    /// A bit for each seat that has left the policy.
    strayed: u8,
    /// With secrets, each choice and reveal so far, and the one seat that saw it, if not all did.
    seen: Vec<(Option<usize>, Rc<str>)>,
    /// Kept only for a table that needs clues.
    past: Option<Past>,
}

pub(crate) struct Tabulating<'r> {
    pub program: &'r Program,
    pub policy: &'r dyn Policy,
    pub most_rows: usize,
    pub stop: &'r AtomicBool,
}

impl<'r> Tabulating<'r> {
    pub fn table(&self) -> PolicyTable {
        let mut table = PolicyTable::default();
        table.is_whole = self.fill(&mut table.situations, None).is_some();
        if clues::are_needed(&table.situations) {
            let (mut again, mut found) = (Vec::new(), Vec::new());
            self.fill(&mut again, Some((&mut found, Past::for_rows(table.situations.len()))));
            // After a stop, the rows that have no clues yet are left out.
            table.is_whole &= again.len() >= table.situations.len();
            clues::add(&mut again, found);
            table.situations = again;
        }
        table
    }

    /// `None` if some situation is left out. Each row's clues go to the list, if there is one.
    fn fill(&self, rows: &mut Vec<Situation>, clues: Option<(&mut Vec<Vec<Named>>, Past)>) -> Option<()> {
        let (mut found, past) = clues.unzip();
        let first = Walker {
            machine: Machine::new(self.program),
            guided: Guided::start(self.policy).ok()?,
            strayed: 0,
            seen: Vec::new(),
            past,
        };
        let cells: usize = self.program.slots.iter().map(|slot| slot.cells.map_or(1, |cells| cells as usize + 1)).sum();
        let most_waiting = MOST_WAITING_BYTES / (8 * cells + self.policy.shape().size + 500);
        let (mut met, mut listed) = (HashSet::new(), HashSet::new());
        let mut waiting = VecDeque::from_iter(self.advance(first, None)?);
        let (mut branches, everyone) = (Branches::default(), (1u8 << self.program.players) - 1);
        while let Some((mut walker, pause)) = waiting.pop_front() {
            let is_spent = met.len() > self.most_rows.saturating_mul(PAUSES_FOR_A_ROW).saturating_add(LEAST_PAUSES)
                || waiting.len() > most_waiting;
            if is_spent || self.stop.load(Ordering::Relaxed) {
                return None;
            }
            walker.machine.branches(pause, &mut branches).ok()?;
            let is_choice = matches!(self.program.sites[pause.site.0 as usize].kind, SiteKind::Choice { .. });
            let (taken, own) = if is_choice {
                (walker.guided.takes().ok()?, 1 << (walker.machine.read(pause.player) - 1))
            } else {
                (branches.clone(), 0)
            };
            if is_choice
                && walker.strayed & own == 0
                && branches.count() > 1
                && listed.insert(self.policy.situation(&walker.guided.at))
            {
                rows.push(self.row(&mut walker, pause, &taken).filter(|_| rows.len() < self.most_rows)?);
                if let (Some(found), Some(past)) = (&mut found, &walker.past) {
                    found.push(clues::at(self.program, &mut walker.machine, (pause, &branches), past));
                }
            }
            if let Some(past) = walker.past.as_mut().filter(|_| is_choice && self.program.has_secrets) {
                past.note_views(|seat| self.view(&walker.machine, pause, seat), self.program.players);
            }
            let onward = if walker.strayed | own == everyone { &taken } else { &branches };
            if onward.count() > MOST_OPTIONS || onward.interval().is_some() {
                return None;
            }
            for branch in onward.iter() {
                let mut guided = walker.guided.clone();
                guided.step(branch).ok()?;
                let strayed = walker.strayed | if taken.contains(branch) { 0 } else { own };
                if !guided.is_over && met.insert((guided.at.clone(), strayed)) {
                    let (machine, seen, past) = (walker.machine.clone(), walker.seen.clone(), walker.past.clone());
                    let next = Walker { machine, guided, strayed, seen, past };
                    waiting.extend(self.advance(next, Some((pause, branch)))?);
                }
            }
        }
        Some(())
    }

    /// Plays on to the next pause, if there is one. `None` after a mistake.
    fn advance(
        &self,
        mut walker: Walker<'r>,
        taken: Option<(&'r PauseStmt, Branch)>,
    ) -> Option<Option<(Walker<'r>, &'r PauseStmt)>> {
        let machine = &mut walker.machine;
        let mut choice = None;
        if let Some((pause, branch)) = taken {
            if let (SiteKind::Choice { decision, is_secret, .. }, true) =
                (&self.program.sites[pause.site.0 as usize].kind, self.program.has_secrets)
            {
                choice =
                    Some((machine.phrase(decision, |key| key.key()), machine.read(pause.player) as usize, *is_secret));
            }
            machine.take(pause, branch);
        }
        loop {
            match machine.run().ok()? {
                Halt::Pause(pause) => return Some(Some((walker, pause))),
                Halt::End | Halt::DeadEnd(_) => return Some(None),
                Halt::Event(event) => match (&self.program.events[event.0 as usize], choice.take()) {
                    (Event::Taken(option), Some((decision, seat, is_secret))) => {
                        let who = if self.program.players > 1 { format!("P{seat} ") } else { String::new() };
                        walker.seen.push((
                            is_secret.then_some(seat),
                            format!("{who}{decision} = {}", machine.value(option)).into(),
                        ));
                    }
                    (Event::Taken(value), None)
                        if let (Some(past), false) = (&mut walker.past, self.program.has_secrets) =>
                    {
                        past.note_step(machine.value(value));
                    }
                    (Event::Reveal { value, to }, _) if self.program.has_secrets => {
                        walker.seen.push((
                            to.map(|seat| machine.read(seat) as usize),
                            format!("shown {}", machine.value(value)).into(),
                        ));
                    }
                    _ => {}
                },
            }
        }
    }

    fn row(&self, walker: &mut Walker<'r>, pause: &'r PauseStmt, taken: &Branches) -> Option<Situation> {
        let SiteKind::Choice { decision, .. } = &self.program.sites[pause.site.0 as usize].kind else {
            return None;
        };
        let (seat, machine) = (walker.machine.read(pause.player) as usize, &mut walker.machine);
        let known = self.view(machine, pause, seat);
        let seen = walker
            .seen
            .iter()
            .filter(|(only, _)| only.is_none_or(|only| only == seat))
            .map(|(_, words)| words.to_string());
        let decision = machine.phrase(decision, |key| key.key());
        let weighing = |branch: Branch| {
            let Event::Taken(option) = &self.program.events[machine.preview(pause, branch)?.0 as usize] else {
                return None;
            };
            Some(build!(Weighing { option: machine.value(option), share: share(taken, branch), score: None }))
        };
        let options = taken.iter().take(MOST_OPTIONS as usize).map(weighing).collect::<Option<_>>()?;
        Some(build!(Situation { decision, seat, known, seen: seen.collect(), options }))
    }

    fn view(&self, machine: &Machine<'r>, pause: &PauseStmt, seat: usize) -> Vec<Named> {
        let SiteKind::Choice { scope, .. } = &self.program.sites[pause.site.0 as usize].kind else { return Vec::new() };
        scope.iter().filter_map(|variable| self.known(machine, variable, pause, seat)).collect()
    }

    /// A variable's name and value, if the policy may depend on it.
    fn known(&self, machine: &Machine<'r>, variable: &InScope, pause: &PauseStmt, seat: usize) -> Option<Named> {
        let (name, value) = (variable.name.clone(), || machine.value(&variable.value));
        match variable.seen_by {
            _ if !self.program.has_secrets => (variable.seen_by == SeenBy::Unnoticed
                || is_held(self.policy.shape(), pause, &name))
            .then(|| (name, value())),
            SeenBy::Everyone => Some((name, value())),
            SeenBy::Seat(only) => (machine.read(only) as usize == seat).then(|| (name, value())),
            SeenBy::OwnEntry => {
                let Value::Array(mut entries) = value() else { return None };
                Some((format!("{name}[me]"), entries.swap_remove(seat - 1).1))
            }
            SeenBy::Nobody | SeenBy::Unnoticed => None,
        }
    }
}

fn is_held(shape: &Shape, pause: &PauseStmt, name: &str) -> bool {
    shape.sites[pause.site.0 as usize].variables.iter().any(|variable| variable.name == name)
}
