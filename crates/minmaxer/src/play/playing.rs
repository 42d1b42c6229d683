//! A play under way in the interpreter, which keeps all that happens. The caller settles each choice and roll.

use minmaxer_answers::{Diagnostic, Ending, Event, Failure, Play, Setup, Span, Value, build};
use minmaxer_game::{Branch, Branches, Fault, LONGEST_PLAY};
use minmaxer_ir::{self as ir, Complaint, EventId, Halt, MOST_STEPS, Machine, PauseStmt, SiteInfo, SiteKind};

use super::size::{copies_shown, event_size};
use crate::rules::{Rules, own_fault};

/// The most values in the record of one play, which then takes some hundreds of megabytes.
const MOST_KEPT: usize = 3_000_000;

pub(crate) struct Playing<'r> {
    rules: &'r Rules,
    pub(super) machine: Machine<'r>,
    pub play: Play,
    /// The first player's terms of the goal, once play has finished.
    pub terms: Vec<Value>,
    /// Of the choice or roll that was last asked. There is at least one.
    pub branches: Branches,
    /// Whose value the next `Taken` event gives.
    settled: Option<Ask<'r>>,
    steps: usize,
    kept: usize,
    /// Why a dead end would now be a mistake, if it would.
    no_way_back: Option<&'static str>,
}

/// A choice or roll at which play waits.
#[derive(Clone)]
pub(crate) struct Ask<'r> {
    pub pause: &'r PauseStmt,
    pub site: &'r SiteInfo,
    /// The decision with its keys, or the roll as the model writes it.
    pub name: String,
    pub seat: usize,
}

impl<'r> Playing<'r> {
    pub fn new(rules: &'r Rules, setup: Setup) -> Self {
        let players = rules.program.players;
        Playing {
            rules,
            machine: Machine::new(&rules.program),
            play: build!(Play { setup, players, events: Vec::new(), measures: Vec::new(), ending: Ending::Finished }),
            terms: Vec::new(),
            branches: Branches::default(),
            settled: None,
            steps: 0,
            kept: 0,
            no_way_back: None,
        }
    }

    /// Plays on to the next choice or roll. `None` once play has finished, or has met a dead end.
    pub fn advance(&mut self) -> Result<Option<Ask<'r>>, Failure> {
        let program = &self.rules.program;
        loop {
            match self.machine.run().map_err(|fault| self.fault(fault, None))? {
                Halt::Event(event) => self.record(event)?,
                Halt::Pause(pause) => return self.ask(pause),
                Halt::DeadEnd(complaint) => return self.dead_end(&program.complaints[complaint.0 as usize]),
                Halt::End => return Ok(None),
            }
        }
    }

    pub fn take(&mut self, ask: Ask<'r>, branch: Branch) {
        match ask.site.kind {
            SiteKind::Luck { for_bots: false, .. } => self.no_way_back = Some("after luck"),
            SiteKind::Choice { .. } if self.play.players > 1 => {
                self.no_way_back.get_or_insert("after a choice among several players");
            }
            _ => {}
        }
        self.machine.take(ask.pause, branch);
        self.steps += 1;
        self.settled = Some(ask);
    }

    /// The option or outcome that a branch stands for.
    pub fn value_of(&mut self, ask: &Ask<'r>, branch: Branch) -> Option<Value> {
        match &self.rules.program.events[self.machine.preview(ask.pause, branch)?.0 as usize] {
            ir::Event::Taken(shown) => Some(self.machine.value(shown)),
            _ => None,
        }
    }

    fn ask(&mut self, pause: &'r PauseStmt) -> Result<Option<Ask<'r>>, Failure> {
        let site = &self.rules.program.sites[pause.site.0 as usize];
        if self.steps >= LONGEST_PLAY {
            return Err(self.too_long("this play is still going after 1,000,000 choices and rolls", Some(site.span)));
        }
        self.machine.branches(pause, &mut self.branches).map_err(|fault| self.fault(fault, Some(site.span)))?;
        let name = match (&site.kind, self.branches.count()) {
            (SiteKind::Choice { no_option, .. }, 0) => return self.dead_end(no_option),
            (SiteKind::Luck { .. }, 0) => return Err(self.mistake(own_fault("a roll has no outcome"))),
            (SiteKind::Choice { decision, .. }, _) => self.machine.phrase(decision, |key| key.key()),
            (SiteKind::Luck { roll, .. }, _) => roll.clone(),
        };
        Ok(Some(Ask { pause, site, name, seat: self.machine.read(pause.player) as usize }))
    }

    fn record(&mut self, event: EventId) -> Result<(), Failure> {
        let machine = &self.machine;
        let event = &self.rules.program.events[event.0 as usize];
        if copies_shown(machine, event) > MOST_KEPT {
            let message = "this play would show a bag with more than 3,000,000 things in it";
            return Err(self.mistake(Diagnostic::unplaced(message).hint("show its `len`, or a count such as `b[x]`")));
        }
        let event = match event {
            ir::Event::Taken(shown) => {
                let Some(Ask { site, name, seat, .. }) = self.settled.take() else { return Ok(()) };
                match site.kind {
                    SiteKind::Choice { unit, .. } => {
                        Event::Choice { decision: name, seat, option: machine.value(shown), unit }
                    }
                    SiteKind::Luck { for_bots: false, .. } => {
                        let within = self.rules.brief_text(site.span).map_or_else(|| name.clone(), String::from);
                        Event::Luck { roll: name, within, outcome: machine.value(shown) }
                    }
                    // How a bot made up its mind is no part of the play.
                    SiteKind::Luck { for_bots: true, .. } => return Ok(()),
                }
            }
            ir::Event::Row(columns) => {
                Event::Row(columns.iter().map(|(name, shown)| (name.clone(), machine.value(shown))).collect())
            }
            ir::Event::Note(phrase) => Event::Note(machine.phrase(phrase, |value| value.to_string())),
            ir::Event::Reveal { value, to } => {
                Event::Reveal { value: machine.value(value), seat: to.map(|seat| machine.read(seat) as usize) }
            }
            ir::Event::Measure(name, shown) => {
                self.play.measures.push((name.clone(), machine.value(shown)));
                return Ok(());
            }
            ir::Event::Line(_) => return Ok(()),
            ir::Event::Terms(terms) => {
                self.terms = terms.iter().map(|shown| machine.value(shown)).collect();
                return Ok(());
            }
        };
        self.kept += event_size(&event);
        self.play.events.push(event);
        if self.kept > MOST_KEPT {
            return Err(self.too_long("this play has more than 3,000,000 values in its turn table and story", None));
        }
        Ok(())
    }

    fn dead_end(&mut self, complaint: &Complaint) -> Result<Option<Ask<'r>>, Failure> {
        let diagnostic = self.machine.diagnostic(complaint);
        if let Some(when) = self.no_way_back {
            let why = format!("this is a dead end {when}, so there is no going back to choose again");
            let hint =
                "offer only the options that are allowed, with `where`; give a choice that may have none an `else:`";
            return Err(self.mistake(diagnostic.note(why).hint(hint)));
        }
        self.play.measures.clear();
        self.play.ending = Ending::DeadEnd(diagnostic);
        Ok(None)
    }

    #[warn(clippy::wildcard_enum_match_arm)]
    fn fault(&mut self, fault: Fault, site: Option<Span>) -> Failure {
        let diagnostic = match fault {
            Fault::Mistake(number) => self.machine.diagnostic(&self.rules.program.complaints[number as usize]),
            Fault::Endless if site.is_some() && self.busiest_loop().is_none_or(|own| is_within(own.span, site)) => {
                too_many_to_list(site)
            }
            Fault::Endless => match self.busiest_loop() {
                Some(complaint) => self.machine.diagnostic(complaint),
                None => {
                    return self.too_long(
                        &format!("this play takes more than {} million operations", MOST_STEPS / 1_000_000),
                        site,
                    );
                }
            },
            Fault::TooManyBranches => too_many_to_list(site),
            Fault::Outgrown(_) | Fault::Inexact | Fault::Foreign => own_fault(format!("the interpreter met {fault:?}")),
            _ => unreachable!(),
        };
        self.mistake(diagnostic)
    }

    fn busiest_loop(&self) -> Option<&'r Complaint> {
        self.machine.busiest_loop().map(|complaint| &self.rules.program.complaints[complaint.0 as usize])
    }

    fn too_long(&mut self, message: &str, site: Option<Span>) -> Failure {
        let span = self.busiest_loop().map(|complaint| complaint.span).or(site);
        let hint = "that is the limit for one play; check that the loop can end, or give it fewer rounds";
        self.mistake(Diagnostic::unplaced(message).hint(hint).at(span))
    }

    fn mistake(&mut self, diagnostic: Diagnostic) -> Failure {
        let events = std::mem::take(&mut self.play.events);
        let play = build!(Play { events, measures: Vec::new(), ending: Ending::Mistake, ..self.play.clone() });
        build!(Failure { play: Some(Box::new(play)), ..self.rules.failure(diagnostic) })
    }
}

fn too_many_to_list(site: Option<Span>) -> Diagnostic {
    let message = "there are too many options or outcomes to go through here; the limit is 4,194,304";
    let hint = "narrow the range, or split it into smaller choices; a range with no `step` or `where` has no limit";
    Diagnostic::unplaced(message).hint(hint).at(site)
}

fn is_within(inner: Span, outer: Option<Span>) -> bool {
    outer.is_some_and(|outer| inner.file == outer.file && outer.start <= inner.start && inner.end <= outer.end)
}
