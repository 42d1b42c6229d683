//! A question about a model, from its outline to its answer, with news of a long run on the way.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use minmaxer::editing::Outline;
use minmaxer::{Failure, Model, Options, Progress};
use serde_json::json;

use super::answering::{Reply, reply};
use super::job::Job;
use super::problems::problems;
use super::{keeping, outline, send, send_inputs};
use crate::workers::locked;

const PROGRESS_EVERY: Duration = Duration::from_millis(150);
/// While a run goes on, the same question is put with a time limit, for an answer to look at. These are the
/// milliseconds to wait before each such preview, and its limit.
const PREVIEWS: [(u64, u64); 3] = [(1_200, 400), (4_000, 1_500), (20_000, 5_000)];
const PREVIEW_MEMORY: u64 = 200_000_000;

pub(super) fn ask(job: &Job) -> Result<(), Failure> {
    let model = job.workspace.model(job.text("file"));
    let outlined = model.as_ref().ok().filter(|model| !model.is_workbook()).map(|model| model.outline(&Options::new()));
    send_inputs(&job.workspace);
    let (model, outlined) = (model?, outlined.transpose()?);
    let asked = job.text("question");
    let mut question = if asked == "auto" { "solve" } else { asked };
    if let Some(found) = &outlined {
        let problems = problems(&found.warnings, &found.sources);
        // The values are the model's own, and its shape is that with the values on trial.
        let tried = (!job.pairs("set").is_empty()).then(|| model.outline(&job.options()).ok()).flatten();
        let shape = tried.as_deref().unwrap_or(found);
        let outline = outline::outline(found, shape.players, fitting(shape));
        send(&json!({ "type": "outline", "outline": outline, "problems": problems }));
        question = if asked == "auto" { fitting(shape) } else { asked };
    }
    match answer(job, &model, question) {
        // Whether two players are opposed shows only in play.
        Err(failure) if failure.is_refusal && outlined.is_some() && (asked, question) == ("auto", "solve") => {
            answer(job, &model, "playtest")
        }
        answered => answered,
    }
}

fn fitting(outline: &Outline) -> &'static str {
    match outline {
        Outline { has_choices: false, has_luck: true, measures, .. } if !measures.is_empty() => "odds",
        Outline { has_choices: false, .. } => "run",
        Outline { has_goal: true, players: 1 | 2, .. } | Outline { has_luck: false, players: 1, .. } => "solve",
        Outline { measures, .. } if measures.is_empty() => "run",
        _ => "playtest",
    }
}

fn answer(job: &Job, model: &Model, question: &str) -> Result<(), Failure> {
    send(&json!({ "type": "started", "question": question }));
    let last = Mutex::new(Instant::now());
    let options = job.options().on_progress(move |progress| {
        let mut last = locked(&last);
        if last.elapsed() >= PROGRESS_EVERY {
            *last = Instant::now();
            send_progress(progress);
        }
    });
    let is_over = Arc::new(AtomicBool::new(false));
    std::thread::scope(|scope| {
        let (working, done) = mpsc::channel::<()>();
        let flag = Arc::clone(&is_over);
        if ["odds", "solve", "playtest", "tune"].contains(&question) {
            scope.spawn(move || preview(job, model, question, &done, &flag));
        }
        let reply = reply(job, model, question, &options);
        is_over.store(true, Ordering::SeqCst);
        drop(working);
        reply.map(|reply| deliver(job, &reply))
    })
}

/// What is on the screen goes first, and what only a click needs after it.
fn deliver(job: &Job, reply: &Reply) {
    send(&reply.message("answer"));
    send(&json!({ "type": "document", "html": reply.document() }));
    send(&json!({ "type": "checks", "checks": keeping::lines(job, &reply.claims) }));
}

fn preview(job: &Job, model: &Model, question: &str, done: &mpsc::Receiver<()>, is_over: &Arc<AtomicBool>) {
    for (wait, limit) in PREVIEWS {
        if done.recv_timeout(Duration::from_millis(wait)) != Err(mpsc::RecvTimeoutError::Timeout) {
            return;
        }
        let options = job.options().time(Duration::from_millis(limit)).threads(1).memory(PREVIEW_MEMORY);
        // Any mistake is for the run itself to report.
        let Ok(reply) = reply(job, model, question, &options.stop_on(Arc::clone(is_over))) else { return };
        let message = reply.message("preview");
        let _turn = std::io::stdout().lock();
        // That a moment's search found nothing would read as bad news.
        if reply.has_figures() && !is_over.load(Ordering::SeqCst) {
            send(&message);
        }
    }
}

fn send_progress(progress: &Progress) {
    send(&json!({
        "type": "progress",
        "best": progress.best.as_ref().map(ToString::to_string),
        "steps": progress.effort.steps,
        "games": progress.games,
        "points": progress.points,
    }));
}
