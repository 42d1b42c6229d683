//! The line on standard error that shows a search's best so far. It is for terminals only, and for long searches.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use minmaxer::{Options, Progress};

use crate::terminal;

/// A quicker answer would only make the line flash.
const DELAY: Duration = Duration::from_millis(300);
const REDRAW: Duration = Duration::from_millis(100);
const BAR_PARTS: u64 = 1_000;

#[derive(Clone, Copy)]
pub struct Limits {
    pub started: Instant,
    pub time: Option<Duration>,
    pub work: Option<u64>,
    pub games: Option<u64>,
}

/// The line is gone again by the time that this returns.
pub fn shown<T>(options: Options, limits: Limits, search: impl FnOnce(&Options) -> T) -> T {
    shown_as("No play yet", options, limits, search)
}

/// `doing` is what the line says while there is no best so far.
pub fn shown_as<T>(doing: &str, options: Options, limits: Limits, search: impl FnOnce(&Options) -> T) -> T {
    if !terminal::is_interactive() {
        return search(&options);
    }
    let latest = Arc::new(Mutex::new(Progress::default()));
    let told = Arc::clone(&latest);
    let options = options.on_progress(move |now| told.lock().unwrap_or_else(PoisonError::into_inner).clone_from(now));
    std::thread::scope(|scope| {
        let (_searching, done) = mpsc::channel();
        scope.spawn(move || draw_until(doing, &done, &latest, limits));
        search(&options)
    })
}

fn draw_until(doing: &str, done: &Receiver<()>, latest: &Mutex<Progress>, limits: Limits) {
    let goes_on = |wait| done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if !goes_on(DELAY) {
        return;
    }
    // With no limit, nothing says how far there is to go.
    let has_end = limits.time.is_some() || limits.work.is_some() || limits.games.is_some();
    let template = if has_end { "[{bar:12}] {wide_msg}" } else { "{spinner} {wide_msg}" };
    let style = ProgressStyle::with_template(template).expect("the template is fixed");
    let bar = ProgressBar::new(BAR_PARTS).with_style(style.progress_chars("=> ").tick_chars(r"|/-\ "));
    loop {
        let progress = latest.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let elapsed = limits.started.elapsed();
        let of_time = limits.time.map_or(0.0, |time| elapsed.div_duration_f64(time));
        let of_work = limits.work.map_or(0.0, |work| progress.effort.steps as f64 / work as f64);
        let of_games = limits.games.map_or(0.0, |games| progress.games as f64 / games as f64);
        bar.set_message(words(doing, &progress, elapsed));
        bar.set_position((of_time.max(of_work).max(of_games).min(1.0) * BAR_PARTS as f64) as u64);
        bar.tick();
        if !goes_on(REDRAW) {
            return bar.finish_and_clear();
        }
    }
}

fn words(doing: &str, progress: &Progress, elapsed: Duration) -> String {
    let best = progress.best.as_ref().map_or(doing.to_string(), |score| format!("Best so far: {score}"));
    let best = progress.points.map_or(best, |(done, asked)| format!("{doing}: {done} of {asked} points"));
    let (count, noun) = if progress.games > 0 { (progress.games, "games") } else { (progress.effort.steps, "steps") };
    format!("{best} ({} s, {} {noun}). Ctrl-C stops here.", elapsed.as_secs(), HumanCount(count))
}
