//! Plays by the steps of a saved play for as long as they last, and then by the seed. `run` has no steps at all.

use minmaxer_answers::{Diagnostic, Ending, Failure, Play, Setup, Value, build};
use minmaxer_diagnostics::listing;
use minmaxer_game::{Branch, Branches, Fault, Player};
use minmaxer_ir::SiteKind;
use minmaxer_playtest::{Bots, Company, Dice};
use minmaxer_report::value_json;
use serde_json::Value as Json;

use super::human::Human;
use super::replay::Step;
use super::{Ask, Playing, Replay, matching};
use crate::options::Person;
use crate::policy::BEST_BOT;
use crate::rules::{RANDOM_BOT, Rules, warning};
use crate::seating::HUMAN;

/// A step that does not fit is shown with this many of the options that would.
const MOST_OPTIONS_NAMED: u64 = 12;

pub(crate) struct Followed {
    pub play: Play,
    pub terms: Vec<Value>,
    /// Each choice's and roll's branch.
    pub path: Vec<Branch>,
    /// Whether another seed could have given another play.
    pub used_seed: bool,
    pub warnings: Vec<Diagnostic>,
}

pub(crate) fn follow(rules: &Rules, replay: &Replay, seed: u64, bots: &[&dyn Bots]) -> Result<Followed, Failure> {
    follow_with(rules, replay, seed, bots, None)
}

/// `person` plays the seats of the bot `human`, once the saved steps have run out.
pub(super) fn follow_with(
    rules: &Rules,
    replay: &Replay,
    seed: u64,
    bots: &[&dyn Bots],
    person: Option<&Person>,
) -> Result<Followed, Failure> {
    let (mut follower, mut company) = (Follower::new(rules, replay, seed), Company::new(bots));
    let mut human = person.map(|person| Human::new(person, rules.program.has_secrets));
    company.begin(seed);
    while let Some(ask) = follower.playing.advance()? {
        let (mut replied, mut taken) = (Branches::default(), None);
        if let SiteKind::Choice { .. } = ask.site.kind {
            let bot = rules.setup.bots.iter().cycle().nth(ask.seat - 1).map_or(RANDOM_BOT, String::as_str);
            let is_asked = bot == HUMAN && follower.used == replay.steps.len() && follower.playing.branches.count() > 1;
            if let Some(human) = &mut human {
                if is_asked {
                    let left = || Failure::from(Diagnostic::unplaced("the play was left unfinished")).into_refusal();
                    replied.push(human.choose(&mut follower.playing, &ask).ok_or_else(left)?, 1.0);
                }
                human.watch(&follower.playing, &ask);
            }
            let narrowed = company.narrow(Player(ask.seat as u32 - 1), &follower.playing.branches);
            taken = narrowed.map_err(|fault| rules.failure(stuck(bot, fault, &ask)))?;
        }
        let is_aside = matches!(ask.site.kind, SiteKind::Luck { for_bots: true, .. });
        let branch = follower.settle(ask, taken.or(Some(&replied).filter(|replied| replied.count() > 0)))?;
        if !is_aside {
            company.follow(branch);
        }
    }
    Ok(follower.finish())
}

fn stuck(bot: &str, fault: Fault, ask: &Ask<'_>) -> Diagnostic {
    let (why, hint) = match fault {
        _ if bot == BEST_BOT => ("cannot go on from a plan that is not its own", "add `--bots random`"),
        Fault::Endless => (
            "looks ahead by playing on at random, and from here such a play does not end",
            "end the game after some number of turns",
        ),
        Fault::TooManyBranches => ("looks ahead to a choice with too many options", "split it into smaller choices"),
        _ => ("was stopped before it could choose here", "give it a smaller budget, as in `mcts:100`"),
    };
    Diagnostic::mistake(ask.site.span, format!("the bot `{bot}` {why}")).hint(hint)
}

/// Whether play comes to a choice after the last saved step.
pub(super) fn leaves_a_choice(rules: &Rules, replay: &Replay, seed: u64) -> bool {
    let mut follower = Follower::new(rules, replay, seed);
    while let Ok(Some(ask)) = follower.playing.advance() {
        if follower.used == replay.steps.len() && matches!(ask.site.kind, SiteKind::Choice { .. }) {
            return true;
        }
        if follower.settle(ask, None).is_err() {
            break;
        }
    }
    false
}

struct Follower<'r> {
    rules: &'r Rules,
    replay: &'r Replay,
    playing: Playing<'r>,
    dice: Dice,
    /// A plan without any rolls can still be tried on a model with luck.
    holds_luck: bool,
    /// How many of the saved steps have been taken.
    used: usize,
    path: Vec<Branch>,
    used_seed: bool,
    /// Each is about the first time that it happened.
    went_beyond: Option<Diagnostic>,
    rolled_afresh: Option<Diagnostic>,
    roll_changed: Option<Diagnostic>,
}

impl<'r> Follower<'r> {
    fn new(rules: &'r Rules, replay: &'r Replay, seed: u64) -> Self {
        let bots = if replay.steps.is_empty() { bots(rules) } else { Vec::new() };
        Follower {
            rules,
            replay,
            playing: Playing::new(rules, build!(Setup { bots, seed, ..rules.setup.clone() })),
            dice: Dice::new(seed),
            holds_luck: replay.steps.iter().any(|step| step.is_luck),
            used: 0,
            path: Vec::new(),
            used_seed: false,
            went_beyond: None,
            rolled_afresh: None,
            roll_changed: None,
        }
    }

    /// `narrowed` are the options that a bot from outside the rules takes here.
    fn settle(&mut self, ask: Ask<'r>, narrowed: Option<&Branches>) -> Result<Branch, Failure> {
        // The dice roll even under a saved step, so that a play which is cut short goes on as it first did.
        let (by_seed, is_saved) = match ask.site.kind {
            SiteKind::Choice { .. } => (self.dice.choose(narrowed.unwrap_or(&self.playing.branches)), true),
            SiteKind::Luck { for_bots, .. } => {
                (self.dice.roll(&self.playing.branches, for_bots), self.holds_luck && !for_bots)
            }
        };
        let branch = match self.replay.steps.get(self.used) {
            Some(step) if is_saved => {
                self.used += 1;
                self.branch_of(step, &ask).map_err(|misfit| self.rules.failure(misfit))?
            }
            _ => {
                self.leave_to_seed(&ask);
                by_seed
            }
        };
        self.path.push(branch);
        self.playing.take(ask, branch);
        Ok(branch)
    }

    fn leave_to_seed(&mut self, ask: &Ask<'r>) {
        self.used_seed |= self.playing.branches.count() > 1;
        let (name, setup) = (&self.replay.name, &mut self.playing.play.setup);
        if self.replay.steps.is_empty() || self.went_beyond.is_some() {
            return;
        }
        setup.bots = bots(self.rules);
        match ask.site.kind {
            SiteKind::Luck { for_bots: true, .. } => {}
            SiteKind::Luck { .. } if !self.holds_luck => {
                let message = format!("`{name}` holds no rolls, so the luck comes from seed {}", setup.seed);
                self.rolled_afresh.get_or_insert(warning(message));
            }
            _ => {
                let rest = format!("the rest comes from the bots ({}) and seed {}", setup.bots.join(", "), setup.seed);
                self.went_beyond = Some(warning(format!("`{name}` ends after step {}, so {rest}", self.used)));
            }
        }
    }

    fn branch_of(&mut self, step: &Step, ask: &Ask<'r>) -> Result<Branch, Diagnostic> {
        let this = format!("step {} of `{}`", self.used, self.replay.name);
        let misfit = |why: String| Diagnostic::mistake(ask.site.span, format!("{this} does not fit the model: {why}"));
        let is_luck = matches!(ask.site.kind, SiteKind::Luck { .. });
        let is_renamed = step.name.replace(' ', "") != ask.name.replace(' ', "");
        if step.is_luck != is_luck || (is_renamed && !is_luck) {
            let what = |is_luck, name: &str| format!("the {} `{name}`", if is_luck { "roll" } else { "choice" });
            let (saved, asked) = (what(step.is_luck, &step.name), what(is_luck, &ask.name));
            return Err(misfit(format!("it is for {saved}, but play has come to {asked}")).note(self.legal(ask).0));
        }
        if let Some(seat) = step.seat.filter(|&seat| !is_luck && seat != ask.seat as u64) {
            return Err(misfit(format!("it is for Player {seat}, but Player {} chooses here", ask.seat)));
        }
        if is_renamed && self.roll_changed.is_none() {
            let message = format!("{this} was saved for the roll `{}`, and is used for `{}`", step.name, ask.name);
            self.roll_changed = Some(Diagnostic::warning(ask.site.span, message));
        }
        matching::find(&mut self.playing, ask, &step.value).ok_or_else(|| {
            let (wanted, (legal, names)) = (written(&step.value), self.legal(ask));
            if !is_luck && self.rules.setup.bots.iter().any(|bot| bot != RANDOM_BOT) {
                let why = format!("{this} takes `{wanted}`, where the strategy takes {}", listing(names));
                return Diagnostic::mistake(ask.site.span, why)
                    .note("the saved steps run out, and a strategy can only go on with a play that it would have made")
                    .hint("add `--bots random`, or add the missing steps");
            }
            let noun = if is_luck { "an outcome" } else { "an option" };
            let misfit = misfit(format!("`{wanted}` is not {noun} of `{}` here", ask.name));
            misfit.note(legal).suggest(&wanted, names.iter().map(String::as_str))
        })
    }

    /// A sentence that says what could be taken here, and the names in it.
    fn legal(&mut self, ask: &Ask<'r>) -> (String, Vec<String>) {
        let noun = if matches!(ask.site.kind, SiteKind::Luck { .. }) { "outcome" } else { "option" };
        let (count, is_interval) = (self.playing.branches.count(), self.playing.branches.interval().is_some());
        let indexes = (0..count.min(MOST_OPTIONS_NAMED) - 1).chain([count - 1]);
        let values = indexes.filter_map(|index| self.playing.value_of(ask, self.playing.branches.get(index)));
        let names: Vec<String> = values.map(|value| written(&value_json(&value))).collect();
        let sentence = match names.as_slice() {
            [only] => format!("the only {noun} is `{only}`"),
            [low, high] if is_interval => format!("the {noun}s are all numbers from {low} to {high}"),
            [first @ .., last] if count > MOST_OPTIONS_NAMED => {
                format!("the {count} {noun}s are `{}`, and so on to `{last}`", first.join("`, `"))
            }
            _ => format!("the {noun}s are {}", listing(&names)),
        };
        (sentence, names)
    }

    fn finish(self) -> Followed {
        let Playing { play, terms, .. } = self.playing;
        let (name, all) = (&self.replay.name, self.replay.steps.len());
        let unused = (self.used < all && play.ending == Ending::Finished)
            .then(|| warning(format!("play ended after step {} of the {all} in `{name}`", self.used)));
        let warnings =
            [self.roll_changed, self.rolled_afresh, self.went_beyond, unused].into_iter().flatten().collect();
        Followed { play, terms, path: self.path, used_seed: self.used_seed, warnings }
    }
}

fn bots(rules: &Rules) -> Vec<String> {
    if rules.setup.bots.is_empty() { vec![RANDOM_BOT.to_string()] } else { rules.setup.bots.clone() }
}

/// As it stands in a saved play, but for the quotes.
fn written(json: &Json) -> String {
    json.as_str().map_or_else(|| json.to_string(), String::from)
}
