//! Puts each kind of question to the library, and gathers what the page shows of its answer.

use std::sync::Arc;

use minmaxer::report::{self, Page};
use minmaxer::{
    Answer, Basis, CheckStatus, Diagnostic, Ending, Failure, Model, Named, Options, Play, Replay, Solution, Sources,
    Ties, Trust, TuneEnding, Tuning, Value, Verdict,
};
use serde_json::{Value as Json, json};

use super::job::Job;
use super::keeping::{self, Claim, Fact, Term};
use super::problems::{problem, problems};
use super::{plays, send};
use crate::workers::locked;

pub(super) struct Reply {
    page: Page,
    /// What the downloaded page has besides.
    sources: Sources,
    warnings: Vec<Diagnostic>,
    parameters: Vec<Named>,
    /// What could be kept as a check, the likeliest first.
    pub claims: Vec<Claim>,
    /// What a pinned result is compared by.
    facts: Vec<Fact>,
    plays: Vec<Json>,
    /// Values to write into the model.
    recommended: Vec<(String, String)>,
    problems: Json,
}

pub(super) fn reply(job: &Job, model: &Model, question: &str, options: &Options) -> Result<Reply, Failure> {
    let mut reply = match question {
        "run" if !job.text("replay").is_empty() => {
            let replay = Replay::from_json(job.text("replay"), job.workspace.bytes(job.text("replay"))?)?;
            played(&model.replay(&replay, options)?)
        }
        "run" => played(&model.run(options)?),
        "seat" => {
            let replies = Arc::clone(&job.replies);
            played(&model.run(&options.clone().human(move |prompt| {
                send(&plays::prompt(prompt));
                locked(&replies).recv().ok()
            }))?)
        }
        "odds" => {
            let odds = model.odds(options)?;
            let facts = odds.measures.iter().filter_map(|measure| {
                let mean = measure.mean?;
                let stderr =
                    if let Basis::Sampled { stderr, .. } = mean.basis { Some(stderr.unwrap_or(0.0)) } else { None };
                Some(Fact { stderr, ..Fact::new(Term::Mean, &measure.name, Value::Real(mean.value)) })
            });
            Reply::new(&odds, report::odds_page(&odds)).stating(facts.collect())
        }
        "solve" => solved(&model.solve(options)?),
        "playtest" => {
            let playtest = model.playtest(options)?;
            let facts = playtest.measures.iter().zip(&playtest.figures).filter_map(|(measure, figure)| {
                let figure = figure.as_ref()?;
                let fact = Fact::new(Term::Mean, &measure.name, Value::Real(figure.mean));
                Some(Fact { stderr: Some(figure.stderr.unwrap_or(0.0)), ..fact })
            });
            let mut reply = Reply::new(&playtest, report::playtest_page(&playtest)).stating(facts.collect());
            for game in &playtest.dead_end_games {
                let play = model.run(&options.clone().seed(game.seed).bots(&game.bots));
                reply.plays.extend(play.map(|play| plays::play(&format!("The dead end of seed {}", game.seed), &play)));
            }
            reply
        }
        "sweep" => {
            let sweep = model.sweep(&job.over(), options)?;
            Reply { claims: keeping::of_sweep(&sweep), ..Reply::new(&sweep, report::sweep_page(&sweep)) }
        }
        "check" => {
            let checks = model.check(options)?;
            let terms = checks.checks.iter().flat_map(|check| check.terms.iter().map(move |term| (check, term)));
            let plays = terms.filter_map(|(check, term)| {
                Some(plays::play(&format!("{}: a play for {}", check.name, term.text), term.play.as_ref()?))
            });
            Reply {
                plays: plays.collect(),
                ..Reply::new(&checks, report::checks_page(job.text("file"), std::slice::from_ref(&checks.result), &[]))
            }
        }
        "tune" => tuned(&model.tune(options)?),
        _ => return Err(Diagnostic::unplaced(format!("the studio has no question `{question}`")).into()),
    };
    if let Some(words) = job.limited_command(question) {
        reply.page = reply.page.with_command(words);
    }
    Ok(reply)
}

fn played(play: &Answer<Play>) -> Reply {
    let mut reply = Reply::new(play, report::play_page(play));
    if let (Ending::DeadEnd(why), Some(problems)) = (&play.ending, reply.problems.as_array_mut()) {
        problems.insert(0, problem(why, &play.sources));
    }
    reply.plays.push(plays::play("This play", play));
    // One play says nothing that a check could hold others to.
    Reply { facts: scored(play, Term::Unproven, Term::Unproven), ..reply }
}

fn solved(solution: &Answer<Solution>) -> Reply {
    let of_sheet = solution.sheet.as_ref().map(|sheet| report::sheet_page(solution, sheet));
    let reply = Reply::new(solution, of_sheet.unwrap_or_else(|| report::solution_page(solution)));
    let (facts, play) = match &solution.verdict {
        Verdict::Proven(best) => {
            // A check must hold for every plan that ties, and those may differ in all but the score.
            let others = if best.ties == Ties::Unique { Term::Best } else { Term::Unproven };
            (scored(&best.play, Term::Best, others), Some(("The best plan", &best.play)))
        }
        Verdict::BestFound { best, .. } => {
            let score = if best.minimizes { Term::BestAtMost } else { Term::BestAtLeast };
            (scored(&best.play, score, Term::Unproven), Some(("The best plan that was found", &best.play)))
        }
        Verdict::Policy(best) => {
            let term = if best.trust == Trust::Proven { Term::Best } else { Term::Unproven };
            let facts = best
                .means
                .iter()
                .map(|mean| Fact { stderr: mean.stderr, ..Fact::new(term, &mean.name, Value::Real(mean.mean)) });
            (facts.collect(), Some(("A play under this policy", &best.typical)))
        }
        Verdict::Infeasible { example: Some(play) } => (Vec::new(), Some(("A play that meets a dead end", play))),
        _ => (Vec::new(), None),
    };
    let plays = Vec::from_iter(play.filter(|_| solution.sheet.is_none()).map(|(title, play)| plays::play(title, play)));
    Reply { plays, ..reply.stating(facts) }
}

/// As with `tune --write`, only a finished tuning that passes every check has values to offer.
fn tuned(tuning: &Answer<Tuning>) -> Reply {
    let after = tuning.after.as_ref();
    let is_sound =
        tuning.ending != TuneEnding::Interrupted && after.is_some_and(|after| after.status() == CheckStatus::Passed);
    let changes = tuning.changes().filter(|_| is_sound).map(|(varied, value)| match value {
        Value::Real(real) => (varied.path.clone(), real.to_string()),
        other => (varied.path.clone(), other.key()),
    });
    let facts = after.into_iter().flat_map(|after| after.targets.iter().chain(&after.measures));
    let facts =
        facts.map(|own| Fact { stderr: own.stderr, ..Fact::new(Term::Unproven, &own.name, Value::Real(own.value)) });
    Reply { recommended: changes.collect(), ..Reply::new(tuning, report::tune_page(tuning)).stating(facts.collect()) }
}

fn scored(play: &Play, score: Term, others: Term) -> Vec<Fact> {
    let spread = play.measures.iter().flat_map(|(name, value)| value.spread(name));
    spread.map(|(name, value)| Fact::new(if name == "score" { score } else { others }, &name, value.clone())).collect()
}

impl Reply {
    fn new<T>(answer: &Answer<T>, page: Page) -> Reply {
        let problems = problems(&answer.warnings, &answer.sources);
        let (sources, warnings, parameters) =
            (answer.sources.clone(), answer.warnings.clone(), answer.parameters.clone());
        Reply {
            page,
            sources,
            warnings,
            parameters,
            claims: Vec::new(),
            facts: Vec::new(),
            plays: Vec::new(),
            recommended: Vec::new(),
            problems,
        }
    }

    fn stating(self, facts: Vec<Fact>) -> Reply {
        Reply { claims: facts.iter().filter_map(Fact::claim).collect(), facts, ..self }
    }

    pub fn has_figures(&self) -> bool {
        !self.facts.is_empty()
    }

    pub fn document(&self) -> String {
        self.page.clone().with_parameters(&self.parameters).with_sources(&self.sources, &self.warnings).html()
    }

    pub fn message(&self, kind: &str) -> Json {
        let figure = |fact: &Fact| {
            let number = fact.value.number().filter(|_| !matches!(fact.value, Value::Truth(_)));
            json!({ "name": fact.name, "text": fact.value.to_string(), "number": number, "stderr": fact.stderr })
        };
        json!({
            "type": kind,
            "body": self.page.body(),
            "figures": self.facts.iter().map(figure).collect::<Json>(),
            "plays": self.plays,
            "recommended": self.recommended,
            "problems": self.problems,
        })
    }
}
