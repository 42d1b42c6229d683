//! The bots that choose from outside the rules, `best` and `mcts`, built for one question.

use std::sync::atomic::{AtomicBool, Ordering};

use minmaxer_answers::{Diagnostic, Failure, SearchEffort, build};
use minmaxer_game::{Game, Guesses, Playout, Site};
use minmaxer_ir::{Entry, Guessing};
use minmaxer_playtest::{Bots, Record, Searchers, Stepped};

use crate::Options;
use crate::engine::{Roomy, playout};
use crate::files::Files;
use crate::policy::{BEST_BOT, Guide, Steering, with_best_bot};
use crate::rules::{Rules, warning};

pub(crate) const SEARCH_BOT: &str = "mcts";
pub(crate) const HUMAN: &str = "human";
const USUAL_BUDGET: u64 = 1_000;
const MOST_BUDGET: u64 = 100_000_000;

/// How many plays a bot of this name imagines before each choice. `None` if it is not `mcts`.
pub(crate) fn budget(bot: &str) -> Result<Option<u64>, Diagnostic> {
    match bot.split_once(':') {
        Some((SEARCH_BOT, budget)) => match budget.trim().replace('_', "").parse() {
            Ok(budget @ 1..=MOST_BUDGET) => Ok(Some(budget)),
            _ => Err(Diagnostic::unplaced(format!("the bot `{bot}` has no budget that can be used")).hint(format!(
                "write how many plays it may imagine for each choice, from 1 to {MOST_BUDGET}, as in `mcts:2000`"
            ))),
        },
        _ => Ok((bot == SEARCH_BOT).then_some(USUAL_BUDGET)),
    }
}

pub(crate) fn searches(bot: &str) -> bool {
    matches!(budget(bot), Ok(Some(_)))
}

/// Whether the rules leave this bot's options open, for it to choose among from outside.
pub(crate) fn is_outside(bot: &str) -> bool {
    bot == BEST_BOT || bot == HUMAN || searches(bot)
}

/// For a question that goes through every play, or that nobody sits at.
pub(crate) fn refuse_unfit(bots: &[String], can_search: bool) -> Result<(), Failure> {
    let refusal = match bots.iter().find(|bot| *bot == HUMAN || (searches(bot) && !can_search)) {
        None => return Ok(()),
        Some(bot) if bot == HUMAN => Diagnostic::unplaced("a person can play a seat only in one play at a time")
            .hint("use `minmaxer run` with `--bots human,mcts`"),
        Some(bot) => Diagnostic::unplaced(format!("how the bot `{bot}` plays can only be found by playing"))
            .hint("ask `minmaxer playtest`, or use `random`, `best` or a `strategy` of the model"),
    };
    Err(Failure::from(refusal).into_refusal())
}

/// All that the bots need, whichever seats they have.
#[derive(Default)]
pub(crate) struct Seating<'a> {
    steering: Option<&'a Steering<'a>>,
    search: Option<Searchers<'a>>,
}

/// The bots in their seats.
pub(crate) struct Lineup<'a> {
    guide: Option<Guide<'a>>,
    searchers: Option<Searchers<'a>>,
}

/// Builds what `options.bots` need. Once `stop` is raised, a search gives up its game.
pub(crate) fn with_seating<T>(
    files: &Files,
    options: &Options,
    stop: &AtomicBool,
    warnings: &mut Vec<Diagnostic>,
    mut ask: impl FnMut(&Seating<'_>) -> Result<T, Failure>,
) -> Result<T, Failure> {
    if !options.bots.iter().any(|bot| searches(bot)) {
        return with_best_bot(files, options, warnings, |steering| ask(&Seating { steering, search: None }));
    }
    let rules = Rules::without_bots(files, &Options { scopes: true, ..options.clone() })?;
    let (program, first_sight) = (&rules.program, Site(rules.program.sites.len() as u32));
    let seen = if program.has_secrets { program.with_sights() } else { program.clone() };
    let roomy = Roomy::new(&rules, &seen, options.switches, warnings)?;
    let guessing = program.has_secrets.then(|| Guessing::new(roomy.game(), roomy.form(), program));
    let game = guessing.as_ref().map_or(roomy.game(), |guessing| guessing as &dyn Game);
    let (native, stepped) =
        (playout(roomy.form().clone(), Entry::Choices { first_sight }, 0, options), Stepped { game, bots: &[] });
    let own_terms = if program.goal.is_each { program.goal.terms.len() / program.players } else { 0 };
    let scores: Vec<usize> =
        (0..program.players).map(|seat| seat * own_terms).filter(|_| !program.goal.terms.is_empty()).collect();
    let record = Record::default();
    let answer = with_best_bot(files, options, warnings, |steering| {
        let search = Searchers {
            game,
            guesses: guessing.as_ref().map(|guessing| guessing as &dyn Guesses),
            rollouts: native.as_ref().map_or(&stepped, |native| native as &dyn Playout),
            budgets: Vec::new(),
            scores: scores.clone(),
            stop,
            record: &record,
        };
        ask(&Seating { steering, search: Some(search) })
    });
    warnings.extend(search_warnings(&record));
    if scores.is_empty() {
        warnings.push(
            warning("this model has no score, so the bot `mcts` only keeps clear of dead ends")
                .hint("say what the players want, as in `maximize points[p] for p in Player`"),
        );
    }
    answer
}

fn search_warnings(record: &Record) -> Vec<Diagnostic> {
    let [choices, blind, spoiled] =
        [&record.choices, &record.blind, &record.spoiled].map(|count| count.load(Ordering::Relaxed));
    let blind = (blind > 0).then(|| {
        warning(format!(
            "in {blind} of its {choices} choices, the bot `mcts` could imagine no secrets that fit what it had seen, and chose at random"
        ))
    });
    let spoiled = (spoiled > 0).then(|| {
        warning(format!(
            "{spoiled} of the plays that the bot `mcts` imagined met a mistake in the rules, and it kept clear of them"
        ))
        .hint("`minmaxer playtest` with random bots may show the mistake")
    });
    blind.into_iter().chain(spoiled).collect()
}

impl<'a> Seating<'a> {
    /// `bots` are one for all seats, or one each.
    pub fn lineup(&self, bots: &[String], players: usize) -> Lineup<'a> {
        let seats = || bots.iter().cycle().take(players);
        let guide = |steering| Guide { steering, seats: seats().map(|bot| bot == BEST_BOT).collect() };
        let budgets: Vec<Option<u64>> = seats().map(|bot| budget(bot).ok().flatten()).collect();
        let search = self.search.as_ref().filter(|_| budgets.iter().any(Option::is_some));
        Lineup {
            guide: self.steering.map(guide),
            searchers: search.map(|search| Searchers { budgets, scores: search.scores.clone(), ..*search }),
        }
    }

    /// The same bots, with their searches counted apart.
    pub fn recording<'b>(&self, record: &'b Record) -> Seating<'b>
    where
        'a: 'b,
    {
        let search =
            |own: &Searchers<'a>| Searchers { budgets: Vec::new(), scores: own.scores.clone(), record, ..*own };
        Seating { steering: self.steering, search: self.search.as_ref().map(search) }
    }

    pub fn record(&self) -> Option<&'a Record> {
        Some(self.search.as_ref()?.record)
    }

    /// Whether another machine would build the very same bots.
    pub fn is_repeatable(&self) -> bool {
        self.steering.is_none_or(|steering| !steering.is_unproven)
    }

    /// For a worker, whose asker has proven its own best play.
    pub fn require_repeatable(&self) -> Result<(), Failure> {
        let why = "a worker has too little memory to prove best play for the bot `best`";
        if self.is_repeatable() { Ok(()) } else { Err(Diagnostic::unplaced(why).into()) }
    }

    pub fn effort(&self) -> Option<SearchEffort> {
        let Record { choices, simulations, .. } = self.search.as_ref()?.record;
        Some(build!(SearchEffort {
            choices: choices.load(Ordering::Relaxed),
            simulations: simulations.load(Ordering::Relaxed),
        }))
    }
}

impl Lineup<'_> {
    pub fn bots(&self) -> Vec<&dyn Bots> {
        let guide = self.guide.iter().map(|guide| guide as &dyn Bots);
        guide.chain(self.searchers.iter().map(|searchers| searchers as &dyn Bots)).collect()
    }
}
