//! A worker: reads one job from standard input, writes what it finds as lines of JSON, and ends.
//!
//! Its current directory is the studio's folder, and it reads nothing outside that.

mod answering;
mod asking;
mod changes;
mod job;
mod keeping;
mod outline;
mod plays;
mod problems;
mod tiles;

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};

use minmaxer::editing::Workspace;
use minmaxer::{Diagnostic, Failure};
use serde_json::{Value as Json, json};

use job::Job;

/// Answers one question of the server that started this process. It ends at once if that server does.
pub fn work() -> ! {
    std::panic::set_hook(Box::new(|panic| {
        let fault = Diagnostic::unplaced(format!("Minmaxer went wrong, and gives no answer: {panic}"));
        fail(&fault.hint("this is not a mistake in your model; please report it, with the model").into());
        finish()
    }));
    let next = || std::io::stdin().lines().next()?.ok().and_then(|line| serde_json::from_str::<Json>(&line).ok());
    let Some(request) = next() else { std::process::exit(0) };
    let (stop, (replying, replies)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    let raised = Arc::clone(&stop);
    std::thread::spawn(move || {
        while let Some(message) = next() {
            match message["reply"].as_str() {
                Some(reply) => _ = replying.send(reply.to_string()),
                None => raised.store(true, Ordering::SeqCst),
            }
        }
        std::process::exit(0)
    });
    let job = Job::new(request, stop, Arc::new(Mutex::new(replies)));
    let done = job.and_then(|job| match job.text("question") {
        "paint" => tiles::paint(&job),
        "prove" => tiles::prove(&job),
        "review" | "apply" => changes::write(&job),
        _ => asking::ask(&job),
    });
    done.unwrap_or_else(|failure| fail(&failure));
    finish()
}

fn send(message: &Json) {
    let mut output = std::io::stdout().lock();
    if output.write_all(format!("{message}\n").as_bytes()).and_then(|()| output.flush()).is_err() {
        std::process::exit(0);
    }
}

/// The page asks again once one of these has another stamp.
fn send_inputs(workspace: &Workspace) {
    let inputs = workspace.inputs().into_iter().map(|(path, stamp)| (problems::slashed(&path), stamp.to_string()));
    send(&json!({ "type": "inputs", "stamps": inputs.collect::<Json>() }));
}

fn fail(failure: &Failure) {
    let plays = Vec::from_iter(failure.play.iter().map(|play| plays::play("The play up to the mistake", play)));
    let problems = problems::problems(&failure.diagnostics, &failure.sources);
    send(&json!({ "type": "failure", "problems": problems, "isRefusal": failure.is_refusal, "plays": plays }));
}

/// A page that is not told this knows that the worker died. No other thread gets a word in after it.
fn finish() -> ! {
    let _last = std::io::stdout().lock();
    send(&json!({ "type": "done" }));
    std::process::exit(0)
}
